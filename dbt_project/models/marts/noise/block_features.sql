{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    cohort.person_id,
    code_blocks.block_id,
    min(history.first_date) as first_date,
    max(history.last_date) as last_date,
    cohort.member_id
from {{ ref('littlefox', 'int_history') }} as history
inner join {{ ref('littlefox', 'cohort') }} as cohort on history.member_id = cohort.member_id
inner join {{ ref('littlefox', 'int_chosen_code_blocks') }} as code_blocks
    on history.code_number = code_blocks.code_number
group by cohort.member_id, cohort.person_id, code_blocks.block_id
