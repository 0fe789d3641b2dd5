{{ config(enabled=littlefox.is_enabled('noise'), materialized='view') }}

with people as (
    select * from {{ ref('littlefox', 'int_people') }}
    where reject_reason is null
)

select
    diagnoses.*,
    case
        when people.person_id is null then 'person not in people, or rejected there'
        when diagnoses.date is null then 'date missing or unreadable'
        {{ littlefox.reject_placeholder_date('diagnoses.date', 'date_range') }}
        when extract(year from diagnoses.date) < people.birth_year then 'dated before birth'
        when coalesce(diagnoses.code, '') = '' and diagnoses.concept_id is null then 'no code'
    end as reject_reason
from {{ ref('littlefox', 'input_diagnoses') }} as diagnoses
cross join {{ ref('littlefox', 'int_date_range') }} as date_range
left join people on diagnoses.person_id = people.person_id
