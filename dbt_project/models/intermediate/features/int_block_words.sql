{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    block_id,
    chapter,
    position,
    cast(floor(position / 60e0) as int) as word_index,
    cast(1 as bigint) << cast(position % 60 as int) as bits
from {{ ref('littlefox', 'code_blocks') }}
