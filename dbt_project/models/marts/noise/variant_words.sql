{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    variants.variant_id,
    members.member_id,
    words.word_index,
    words.bits
from ({{ littlefox.select_noisy_words("mechanism != 'realistic'") }}) as words
inner join {{ ref('littlefox', 'int_variants') }} as variants on words.variant_index = variants.variant_index
inner join {{ ref('littlefox', 'int_members') }} as members on words.member_index = members.member_index
-- Training reads one variant at a time, which is fast when its rows are contiguous.
order by words.variant_index, words.member_index
