{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    person_id,
    is_case,
    index_date,
    age,
    sex,
    split,
    match_id,
    history_start,
    history_end,
    member_id,
    visit_count,
    is_single_visit
from {{ ref('littlefox', 'int_cohort_members') }}
where in_finding_cohort
