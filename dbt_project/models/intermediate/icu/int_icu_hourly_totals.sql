{{ config(enabled=littlefox.is_enabled('missingness')) }}

with measurements as (
    {{ littlefox.select_measurements(ref('littlefox', 'int_icu_results')) }}
)

{{ littlefox.aggregate_hours('measurements') }}
-- With each hour's rows adjacent, the pivot to `icu_hourly` spills a tenth as much on a large set.
order by totals.stay_number, totals.hour
