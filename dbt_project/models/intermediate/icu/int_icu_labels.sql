{{ config(enabled=littlefox.is_enabled('missingness')) }}

with labels as (
    select
        stay_id,
        {{ littlefox.normalize_key('task') }} as task,
        elapsed,
        label,
        source_file,
        source_row
    from {{ ref('littlefox', 'input_labels') }}
),

hourly_tasks as (
    select distinct task from labels
    where elapsed is not null
),

conflicts as (
    select
        stay_id,
        task
    from labels
    where elapsed is null and label in (0, 1)
    group by stay_id, task
    having min(label) < max(label)
)

select
    labels.stay_id,
    labels.task,
    case when labels.elapsed is not null then {{ littlefox.compute_stay_hour('labels.elapsed', 'stays') }} end as hour,
    labels.label,
    stays.split,
    labels.source_file,
    labels.source_row,
    case
        when stays.stay_id is null then 'unknown_stay'
        when labels.task is null then 'missing_task'
        when not coalesce(labels.label in (0, 1), false) then 'invalid_label'
        when hourly_tasks.task is null then case when conflicts.task is not null then 'conflicting_labels' end
        {{ littlefox.check_stay_time('labels.elapsed', 'stays') }}
    end as reason_id
from labels
left join {{ ref('littlefox', 'int_icu_stays') }} as stays on labels.stay_id = stays.stay_id
left join hourly_tasks on labels.task = hourly_tasks.task
left join conflicts on labels.stay_id = conflicts.stay_id and labels.task = conflicts.task
