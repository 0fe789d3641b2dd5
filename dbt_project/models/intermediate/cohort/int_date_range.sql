{{ config(enabled=littlefox.is_enabled('noise')) }}

-- One day is added for time zones.
{% set tomorrow = littlefox.add_days('current_date', 1) %}

with dates as (
    select
        date,
        count(*) as row_count
    from {{ ref('littlefox', 'input_diagnoses') }}
    where {{ littlefox.is_possible_date('date') }}
    group by date
),

-- Placeholders are few distinct values. De-identified data that is shifted into the future has many, in many rows.
shift as (
    select
        4 * sum(case when date > {{ tomorrow }} then row_count end) > sum(row_count)
        and 4 * count(case when date > {{ tomorrow }} then 1 end) > count(*) as is_shifted
    from dates
)

select case when is_shifted then cast('2899-12-31' as date) else {{ tomorrow }} end as latest_date
from shift
