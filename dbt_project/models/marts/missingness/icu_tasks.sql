{{ config(enabled=littlefox.is_enabled('missingness'), tags=['fitted']) }}

{% set window = littlefox.get_parameter('window_hours') %}
{% if window not in ('auto', 'all') and window | int < 1 %}
    {% do littlefox.raise_error('littlefox_window_hours must be auto, all or a number of hours') %}
{% endif %}

with lengths as (
    select
        last_hour + 1 as hours,
        cume_dist() over (order by last_hour desc) as reaching_share
    from {{ ref('littlefox', 'int_icu_stays') }}
    where split = 'train'
),

-- `auto` is a day if half of the training stays last that long, and otherwise the length that three quarters reach.
windows as (
    select
        cast(
            case
                when {{ 'false' if window == 'auto' else 'true' }} then {{ window | int or 'null' }}
                when max(case when reaching_share >= 0.5 then hours end) >= 24 then 24
                else max(case when reaching_share >= 0.75 then hours end)
            end as int
        ) as hours
    from lengths
),

tasks as (
    select distinct
        task,
        case when hour is null then 'stay' else 'hourly' end as kind
    from {{ ref('littlefox', 'int_icu_labels') }}
    where reason_id is null and split is not null
)

select
    tasks.task,
    tasks.kind,
    case when tasks.kind = 'stay' then windows.hours end as input_hours,
    tasks.task != 'short_stay_paper' as by_default
from tasks
cross join windows
union all
select distinct
    task,
    'landmark' as kind,
    {{ littlefox.get_parameter('landmark_hours') | int }} as input_hours,
    false as by_default
from {{ ref('littlefox', 'int_icu_landmark_labels') }}
