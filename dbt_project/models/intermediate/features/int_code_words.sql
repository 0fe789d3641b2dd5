{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    code_blocks.gem_policy,
    code_blocks.code_number,
    blocks.word_index,
    bit_or(blocks.bits) as bits
from {{ ref('littlefox', 'int_code_blocks') }} as code_blocks
inner join {{ ref('littlefox', 'int_block_words') }} as blocks on code_blocks.block_id = blocks.block_id
group by code_blocks.gem_policy, code_blocks.code_number, blocks.word_index
