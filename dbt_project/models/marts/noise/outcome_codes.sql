{{ config(enabled=littlefox.is_enabled('noise')) }}

select distinct
    code_system,
    code
from {{ ref('littlefox', 'int_code_list_entries') }}
where list_name = 'outcome_codes'
