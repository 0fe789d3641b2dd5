{{ config(enabled=littlefox.is_enabled('noise')) }}

with entries as (
    select distinct
        icd9_code,
        icd10_code
    from {{ ref('littlefox', 'gem_mappings') }}
    where not no_map
),

outcomes as (
    select * from {{ ref('littlefox', 'outcome_codes') }}
),

codes as (
    select
        'ICD9CM' as code_system,
        icd9_code as code
    from entries
    union
    select
        'ICD10CM' as code_system,
        icd10_code as code
    from entries
),

listed as (
    select distinct
        codes.code_system,
        codes.code
    from {{ littlefox.join_on_prefix('codes', 'outcomes') }}
),

compared as (
    select
        entries.icd9_code,
        entries.icd10_code,
        icd9.code is not null as icd9_listed,
        icd10.code is not null as icd10_listed,
        -- One listed target is enough: a combination also maps to codes for its other parts.
        count(icd10.code) over (partition by entries.icd9_code) as targets_listed
    from entries
    left join listed as icd9 on entries.icd9_code = icd9.code and icd9.code_system = 'ICD9CM'
    left join listed as icd10 on entries.icd10_code = icd10.code and icd10.code_system = 'ICD10CM'
)

select
    icd9_code,
    icd10_code,
    case when icd9_listed then 'ICD9CM' else 'ICD10CM' end as listed_in
from compared
where (icd9_listed and targets_listed = 0) or (icd10_listed and not icd9_listed)
