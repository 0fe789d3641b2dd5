{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    block_id,
    coalesce(min(name), block_id) as name,
    coalesce(min(chapter), 'Other') as chapter,
    cast(row_number() over (order by min(entry_number), block_id) - 1 as int) as position
from {{ ref('littlefox', 'int_code_list_entries') }}
where list_name = 'feature_codes'
group by block_id
