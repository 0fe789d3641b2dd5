{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

select
    tasks.task,
    tasks.kind,
    stays.stay_id,
    cast(least(stays.first_hour + stays.hours, coalesce(tasks.input_hours, 1000000)) - 1 as int) as last_hour,
    coalesce(stays.first_hour + stays.hours >= tasks.input_hours, true) as is_complete
from {{ ref('littlefox', 'icu_stays') }} as stays
cross join {{ ref('littlefox', 'icu_tasks') }} as tasks
where coalesce(stays.first_hour < tasks.input_hours, true)
