{{ config(enabled=littlefox.is_enabled('noise'), materialized='view') }}

select
    words.variant_id,
    cohort.person_id,
    blocks.block_id,
    words.member_id
from {{ littlefox.omit_database(ref('littlefox', 'variant_words')) }} as words
inner join {{ littlefox.omit_database(ref('littlefox', 'cohort')) }} as cohort on words.member_id = cohort.member_id
inner join {{ littlefox.omit_database(ref('littlefox', 'int_block_words')) }} as blocks
    on words.word_index = blocks.word_index
where (words.bits & blocks.bits) != 0
