{{ config(enabled=littlefox.is_enabled('missingness'), tags=['fitted']) }}

with names as (
    select
        position,
        variable_key,
        case when count(distinct name_key) = 1 then min(trim(name)) else upper(variable_key) end as name,
        min(description) as description,
        min(bundled_variable) as bundled_variable,
        bool_or(is_categorical) as is_categorical,
        bool_or(has_own_range) as has_own_range,
        min(low) as low,
        max(high) as high,
        min(hourly) as hourly,
        bool_or(is_eligible_input) as is_eligible_input,
        substr(trim(both '_' from {{ littlefox.replace_matches('variable_key', '[^a-z0-9]+', '_') }}), 1, 40) as slug
    from {{ ref('littlefox', 'int_icu_variable_names') }}
    where position is not null
    group by position, variable_key
),

units as (
    select
        position,
        min(target_unit) as unit,
        count(source_unit) > 0 as has_source_unit
    from {{ ref('littlefox', 'int_icu_series') }}
    group by position
),

training_values as (
    select
        position,
        hours,
        value,
        min(value) over (partition by position) as min_value,
        max(value) over (partition by position) - min(value) over (partition by position) as value_range
    from {{ ref('littlefox', 'int_icu_value_counts') }}
    where split = 'train'
),

-- Moments are summed as decimals on a scale from 0 to 1, which is exact in any order and for any unit.
scaled as (
    select
        *,
        coalesce((value - min_value) / nullif(value_range, 0), 0) as share,
        case when value is not null then hours end as value_hours
    from training_values
),

moments as (
    select
        position,
        min_value,
        value_range,
        cast(sum(hours) as {{ littlefox.type_double() }}) as hours,
        cast(sum(cast(share * hours as decimal(30, 15))) as {{ littlefox.type_double() }})
        / cast(sum(value_hours) as {{ littlefox.type_double() }}) as mean_share,
        cast(sum(cast(share * share * hours as decimal(30, 15))) as {{ littlefox.type_double() }})
        / cast(sum(value_hours) as {{ littlefox.type_double() }})
            as mean_square
    from scaled
    group by position, min_value, value_range
),

training as (
    select cast(sum(hours) as {{ littlefox.type_double() }}) as hours from {{ ref('littlefox', 'icu_stays') }}
    where split = 'train'
)

select
    -- The wide tables make a column of this, and of this with _observed or __ and a word after it.
    case
        when
            {{ littlefox.matches_pattern('names.slug', '^[a-z]') }}
            and not {{ littlefox.matches_pattern('names.slug', '^(stay_id|hour|scenario|split|v_.*)$|_observed$|_$') }}
            and (names.slug = names.variable_key or count(*) over (partition by names.slug) = 1)
            then names.slug
        else replace(concat('v_', names.slug, '_', substr(md5(names.variable_key), 1, 8)), '__', '_')
    end as variable,
    names.name,
    names.position,
    names.is_eligible_input and moments.position is not null as is_model_input,
    moments.min_value + moments.value_range * moments.mean_share as mean,
    moments.value_range * sqrt(greatest(moments.mean_square - moments.mean_share * moments.mean_share, 0)) as sd,
    coalesce(moments.hours / training.hours, 0) as measuring_rate,
    names.description,
    case when units.has_source_unit or not names.has_own_range then units.unit end as unit,
    names.low,
    names.high,
    names.hourly,
    names.bundled_variable,
    names.is_categorical
from names
left join units on names.position = units.position
left join moments on names.position = moments.position
cross join training
