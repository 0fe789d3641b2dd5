{{ config(enabled=littlefox.is_enabled('missingness')) }}

with results as (
    select
        *,
        case when elapsed between 0 and {{ littlefox.get_max_stay_hours() }} then elapsed end as valid_elapsed
    from {{ ref('littlefox', 'int_icu_results') }}
)

select
    stay_id,
    name,
    unit,
    count(*) as measurement_count,
    count(value) as number_count,
    count(value_text) as text_count,
    min(valid_elapsed) as first_elapsed,
    max(valid_elapsed) as last_elapsed,
    min(value) as min_value,
    max(value) as max_value,
    min(value_text) as min_text,
    max(value_text) as max_text
from results
group by stay_id, name, unit
