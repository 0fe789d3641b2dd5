{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    'ICD9CM' as code_system,
    icd9_code as code
from {{ ref('littlefox', 'gem_mappings') }}
union
select
    'ICD10CM' as code_system,
    icd10_code as code
from {{ ref('littlefox', 'gem_mappings') }}
where icd10_code is not null
