{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    member_index,
    word_index,
    bit_or(bits) as bits
from {{ ref('littlefox', 'int_member_blocks') }}
group by member_index, word_index
