{{ config(enabled=littlefox.is_enabled('noise')) }}

with diagnoses as (
    select
        *,
        date >= {{ littlefox.get_start_date() }} as in_study
    from {{ ref('littlefox', 'int_coded_diagnoses') }}
),

diagnosed as (
    select
        person_id,
        min(case when in_study and is_history then date end) as first_history,
        min(case when in_study then date end) as first_diagnosis,
        max(case when in_study then date end) as last_diagnosis
    from diagnoses
    group by person_id
),

visited as (
    select
        person_id,
        min(date) as first_visit,
        max(date) as last_visit
    from {{ ref('littlefox', 'int_visits') }}
    where reject_reason is null and date >= {{ littlefox.get_start_date() }}
    group by person_id
)

select
    people.person_id,
    people.birth_year,
    people.sex,
    case when {{ littlefox.is_possible_date('people.death_date') }} then people.death_date end as death_date,
    outcomes.first_outcome,
    outcomes.first_evidence,
    coalesce(outcomes.outcome_dates, 0) as outcome_dates,
    diagnosed.first_history,
    coalesce(visited.last_visit, diagnosed.last_diagnosis) as last_visit,
    least(visited.first_visit, diagnosed.first_diagnosis) as first_record,
    greatest(visited.last_visit, diagnosed.last_diagnosis) as last_record
from {{ ref('littlefox', 'int_people') }} as people
left join diagnosed on people.person_id = diagnosed.person_id
left join {{ ref('littlefox', 'int_outcomes') }} as outcomes on people.person_id = outcomes.person_id
left join visited on people.person_id = visited.person_id
where people.reject_reason is null
