{{ config(enabled=littlefox.is_enabled('noise')) }}

with codes as (
    select * from {{ ref('littlefox', 'int_code_words') }}
    where gem_policy = {{ littlefox.get_gem_policy() }}
),

words as (
    select
        diagnoses.after_switch,
        diagnoses.person_id,
        codes.word_index,
        bit_or(codes.bits) as bits
    from {{ ref('littlefox', 'int_coded_diagnoses') }} as diagnoses
    inner join codes on diagnoses.code_number = codes.code_number
    where
        diagnoses.status = 'recorded'
        and diagnoses.date >= {{ littlefox.add_days(littlefox.get_icd10_start(), -730) }}
        and diagnoses.date < {{ littlefox.add_days(littlefox.get_icd10_start(), 730) }}
    group by diagnoses.after_switch, diagnoses.person_id, codes.word_index
),

periods as (
    select
        after_switch,
        count(distinct person_id) as people_observed
    from words
    group by after_switch
)

select
    blocks.block_id,
    periods.after_switch,
    count(case when (words.bits & blocks.bits) != 0 then 1 end) as people,
    periods.people_observed
from periods
cross join {{ ref('littlefox', 'int_block_words') }} as blocks
left join words on periods.after_switch = words.after_switch and blocks.word_index = words.word_index
group by blocks.block_id, periods.after_switch, periods.people_observed
