{{ config(enabled=littlefox.is_enabled('missingness'), tags=['variants']) }}

-- Each mechanism drops an observation with probability rate x weight, and its weights average 1. The three share one
-- draw, so an observation dropped at a lower rate is dropped at every higher one.
with stays as (
    select
        stay_number,
        stay_id,
        split,
        case
            when age is null then 1e0
            else {{ littlefox.compute_rank_weight('1', 'age is null', 'coalesce(age, 0)') }}
        end as age_weight
    from {{ ref('littlefox', 'int_icu_stays') }}
    where is_tested
),

variables as (
    select * from {{ ref('littlefox', 'icu_variables') }}
    -- Without a shift rate the table is empty, and no observation is read.
    where is_model_input and {{ littlefox.get_parameter('shift_rates') | length }} > 0
),

distances as (
    select
        counts.position,
        counts.value,
        abs(counts.value - variables.mean) as distance,
        sum(counts.hours) as hours
    from {{ ref('littlefox', 'int_icu_value_counts') }} as counts
    inner join variables on counts.position = variables.position
    where counts.split in (select stays.split from stays) and counts.value is not null
    group by counts.position, counts.value, variables.mean
),

value_weights as (
    select
        position,
        value,
        {{ littlefox.compute_rank_weight('hours', 'position', 'distance') }} as value_weight
    from distances
),

draws as (
    select
        observations.stay_number,
        observations.hour,
        observations.position,
        observations.value,
        stays.age_weight,
        coalesce(value_weights.value_weight, 1) as value_weight,
        {{ littlefox.draw_uniform('icu_thinning', ['stays.stay_id', 'observations.hour', 'variables.variable']) }}
            as draw
    from {{ ref('littlefox', 'int_icu_observations') }} as observations
    inner join stays on observations.stay_number = stays.stay_number
    inner join variables on observations.position = variables.position
    left join value_weights
        on observations.position = value_weights.position and observations.value = value_weights.value
)

select
    stay_number,
    hour,
    position,
    value,
    draw as random_threshold,
    draw / age_weight as by_age_threshold,
    draw / value_weight as by_value_threshold
from draws
