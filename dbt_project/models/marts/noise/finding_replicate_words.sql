{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    variants.replicate,
    members.member_id,
    words.word_index,
    words.bits
from ({{ littlefox.select_noisy_words("mechanism = 'realistic'") }}) as words
inner join {{ ref('littlefox', 'int_variants') }} as variants on words.variant_index = variants.variant_index
inner join {{ ref('littlefox', 'int_members') }} as members on words.member_index = members.member_index
order by variants.replicate, words.member_index
