{{ config(enabled=littlefox.is_enabled('noise'), materialized='view') }}

with people as (
    select * from {{ ref('littlefox', 'int_people') }}
    where reject_reason is null
)

select
    periods.*,
    periods.end_date is null or periods.end_date > date_range.latest_date as is_open,
    case
        when people.person_id is null then 'person not in people, or rejected there'
        when periods.start_date is null then 'date missing or unreadable'
        {{ littlefox.reject_placeholder_date('periods.start_date', 'date_range') }}
        when periods.end_date < periods.start_date then 'ends before it starts'
    end as reject_reason
from {{ ref('littlefox', 'input_observation_periods') }} as periods
cross join {{ ref('littlefox', 'int_date_range') }} as date_range
left join people on periods.person_id = people.person_id
