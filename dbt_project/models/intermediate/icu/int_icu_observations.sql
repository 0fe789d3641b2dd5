{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

with corrections as (
    {{ littlefox.aggregate_hours(ref('littlefox', 'int_icu_exceptions')) }}
)

select
    totals.stay_number,
    totals.hour,
    totals.position,
    coalesce(corrections.measurement_count, totals.measurement_count) as measurement_count,
    case when corrections.measurement_count is null then totals.value else corrections.value end as value
from {{ ref('littlefox', 'int_icu_hourly_totals') }} as totals
left join corrections
    on
        totals.stay_number = corrections.stay_number
        and totals.hour = corrections.hour
        and totals.position = corrections.position
