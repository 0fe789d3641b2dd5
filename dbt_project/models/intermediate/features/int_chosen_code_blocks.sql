{{ config(enabled=littlefox.is_enabled('noise'), materialized='view') }}

select
    code_number,
    block_id
from {{ ref('littlefox', 'int_code_blocks') }}
where gem_policy = {{ littlefox.get_gem_policy() }}
