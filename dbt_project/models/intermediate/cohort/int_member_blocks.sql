{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    members.member_index,
    members.is_case,
    members.key_a,
    members.key_b,
    blocks.position,
    blocks.word_index,
    blocks.bits
from {{ ref('littlefox', 'block_features') }} as features
inner join {{ ref('littlefox', 'int_members') }} as members on features.member_id = members.member_id
inner join {{ ref('littlefox', 'int_block_words') }} as blocks on features.block_id = blocks.block_id
