{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    variants.variant_index,
    variants.mechanism,
    variants.rate,
    variants.replicate,
    blocks.block_id,
    blocks.chapter,
    blocks.position,
    blocks.word_index,
    blocks.bits,
    -- The rate is not in the key, so a cell has one draw at every rate and a higher rate only adds changes.
    {{ littlefox.select_draw_keys('block', ['variants.mechanism', 'variants.replicate', 'blocks.block_id']) }}
from {{ ref('littlefox', 'int_variants') }} as variants
cross join {{ ref('littlefox', 'int_block_words') }} as blocks
