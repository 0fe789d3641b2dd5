{{ config(enabled=littlefox.is_enabled('missingness')) }}

{% set landmark = littlefox.get_parameter('landmark_hours') | int %}

with outcomes as (
    select
        stay_id,
        concat(regexp_replace(task, '_hourly$', ''), '_landmark') as task,
        max(label) as label
    from {{ ref('littlefox', 'icu_hourly_labels') }}
    group by stay_id, task
    -- Followed from before the landmark until after it, and not positive before it.
    having
        min(hour) < {{ landmark }}
        and max(hour) >= {{ landmark }}
        and max(case when hour < {{ landmark }} then label end) = 0
)

select outcomes.* from outcomes
where outcomes.task not in (
    select source_labels.task from {{ ref('littlefox', 'int_icu_labels') }} as source_labels
    where source_labels.reason_id is null
)
