{{ config(enabled=littlefox.is_enabled('noise')) }}

-- A person who is a control several times counts once.
with people_words as (
    select
        cohort.is_case,
        words.word_index,
        bit_or(words.bits) as bits
    from {{ ref('littlefox', 'finding_words') }} as words
    inner join {{ ref('littlefox', 'finding_cohort') }} as cohort on words.member_id = cohort.member_id
    group by cohort.person_id, cohort.is_case, words.word_index
)

select
    blocks.block_id,
    blocks.position,
    count(case when people_words.is_case and (people_words.bits & blocks.bits) != 0 then 1 end) as cases,
    count(case when not people_words.is_case and (people_words.bits & blocks.bits) != 0 then 1 end) as controls
from {{ ref('littlefox', 'int_block_words') }} as blocks
left join people_words on blocks.word_index = people_words.word_index
group by blocks.block_id, blocks.position
