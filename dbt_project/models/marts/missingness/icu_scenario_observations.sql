{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

with task_stays as (
    select
        examples.task,
        tasks.kind,
        stays.stay_id,
        stays.stay_number,
        stays.first_hour,
        max(examples.hour) as last_hour
    from {{ ref('littlefox', 'icu_examples') }} as examples
    inner join {{ ref('littlefox', 'icu_tasks') }} as tasks on examples.task = tasks.task
    inner join {{ ref('littlefox', 'int_icu_stays') }} as stays on examples.stay_id = stays.stay_id
    group by examples.task, tasks.kind, stays.stay_id, stays.stay_number, stays.first_hour
),

variables as (
    select * from {{ ref('littlefox', 'icu_variables') }}
    where is_model_input
),

recorded as (
    select
        task_stays.task,
        task_stays.stay_id,
        task_stays.last_hour,
        observations.hour,
        variables.variable,
        variables.hourly,
        observations.value
    from {{ ref('littlefox', 'int_icu_observations') }} as observations
    inner join task_stays on observations.stay_number = task_stays.stay_number
    inner join variables on observations.position = variables.position
    where observations.hour <= task_stays.last_hour
),

-- A value lasts until the next one. Repeating a summed variable would change its total.
periods as (
    select
        *,
        case
            when hourly = 'sum' then hour
            else coalesce(lead(hour) over (partition by task, stay_id, variable order by hour) - 1, last_hour)
        end as end_hour,
        row_number() over (partition by task, stay_id, variable order by hour) as period_number
    from recorded
),

-- The hours before a variable's first value take that value, or the training mean where that would look ahead.
initial_periods as (
    select
        task_stays.task,
        task_stays.stay_id,
        variables.variable,
        task_stays.first_hour as hour,
        coalesce(periods.hour - 1, task_stays.last_hour) as end_hour,
        case
            when task_stays.kind != 'hourly' and periods.value is not null then periods.value
            when variables.is_categorical then 0
            else variables.mean
        end as value
    from task_stays
    cross join variables
    left join periods
        on
            task_stays.task = periods.task
            and task_stays.stay_id = periods.stay_id
            and variables.variable = periods.variable
            and periods.period_number = 1
    where variables.hourly != 'sum'
),

filled_periods as (
    {% for scenario, relation in [('repeated', 'periods'), ('complete', 'periods'), ('complete', 'initial_periods')] %}
        select
            task,
            '{{ scenario }}' as scenario,
            stay_id,
            hour as start_hour,
            end_hour,
            variable,
            value
        from {{ relation }}
        where hour <= end_hour
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

filled as (
    select
        *,
        {{ littlefox.explode_range('start_hour', 'end_hour') }} as hour
    from filled_periods
)

select
    task,
    'observed' as scenario,
    stay_id,
    hour,
    variable,
    value
from recorded
union all
select
    task_stays.task,
    scenarios.scenario,
    task_stays.stay_id,
    thinning.hour,
    variables.variable,
    thinning.value
from {{ ref('littlefox', 'int_icu_thinning') }} as thinning
inner join task_stays on thinning.stay_number = task_stays.stay_number
inner join variables on thinning.position = variables.position
cross join {{ ref('littlefox', 'int_icu_shift_scenarios') }} as scenarios
where thinning.hour <= task_stays.last_hour and not {{ littlefox.is_observation_dropped('thinning', 'scenarios') }}
union all
select
    task,
    scenario,
    stay_id,
    cast(hour as int) as hour,
    variable,
    value
from filled
