{{ config(enabled=littlefox.is_enabled('missingness')) }}

select
    stay_id,
    hour,
    task,
    max(label) as label
from {{ ref('littlefox', 'int_icu_labels') }}
where reason_id is null and split is not null and hour is not null
group by stay_id, hour, task
