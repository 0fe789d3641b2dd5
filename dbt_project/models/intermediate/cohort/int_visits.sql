{{ config(enabled=littlefox.is_enabled('noise'), materialized='view') }}

with people as (
    select * from {{ ref('littlefox', 'int_people') }}
    where reject_reason is null
)

select
    visits.*,
    case
        when people.person_id is null then 'person not in people, or rejected there'
        when visits.date is null then 'date missing or unreadable'
        {{ littlefox.reject_placeholder_date('visits.date', 'date_range') }}
        when extract(year from visits.date) < people.birth_year then 'dated before birth'
    end as reject_reason
from {{ ref('littlefox', 'input_visits') }} as visits
cross join {{ ref('littlefox', 'int_date_range') }} as date_range
left join people on visits.person_id = people.person_id
