{{ config(enabled=littlefox.is_enabled('missingness', 'flat'), tags='missingness') }}

with measurements as (
    {{ littlefox.select_timed_rows('flat_measurements') }}
)

select
    stay_id,
    elapsed,
    variable,
    value,
    case when value is null then coalesce(value__text, value_text) end as value_text,
    unit,
    false as is_outside_stay,
    source_file,
    source_row
from measurements
