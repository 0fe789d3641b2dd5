{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    codes.gem_policy,
    history.member_id,
    codes.word_index,
    bit_or(codes.bits) as bits
from {{ ref('littlefox', 'int_history') }} as history
inner join {{ ref('littlefox', 'finding_cohort') }} as cohort on history.member_id = cohort.member_id
inner join {{ ref('littlefox', 'int_code_words') }} as codes on history.code_number = codes.code_number
group by codes.gem_policy, history.member_id, codes.word_index
