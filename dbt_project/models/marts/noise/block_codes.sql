{{ config(enabled=littlefox.is_enabled('noise')) }}

select distinct
    block_id,
    code_system,
    code,
    is_prefix
from {{ ref('littlefox', 'int_code_list_codes') }}
where list_name = 'feature_codes'
