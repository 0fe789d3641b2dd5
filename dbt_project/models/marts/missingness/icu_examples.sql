{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

select
    labels.task,
    labels.stay_id,
    task_stays.last_hour as hour,
    labels.label
from {{ ref('littlefox', 'icu_labels') }} as labels
inner join {{ ref('littlefox', 'icu_task_stays') }} as task_stays
    on labels.task = task_stays.task and labels.stay_id = task_stays.stay_id
-- In a stay that ends within the window, the outcome may lie inside the inputs.
where task_stays.is_complete
union all
select
    task,
    stay_id,
    hour,
    label
from {{ ref('littlefox', 'icu_hourly_labels') }}
