{{ config(enabled=littlefox.is_enabled('missingness')) }}

with totals as (
    select * from {{ ref('littlefox', 'int_icu_hourly_totals') }}
),

input_counts as (
    select
        stay_id,
        sum(measurement_count) as measurement_count
    from {{ ref('littlefox', 'int_icu_coverage') }}
    group by stay_id
),

hour_counts as (
    select
        stay_number,
        count(*) as hour_count
    from totals
    group by stay_number
),

-- A stay with as many hourly totals as measurements has no rejected row and no duplicate, so it is not read again.
irregular_stays as (
    select coalesce(input_counts.stay_id, '') as stay_id
    from input_counts
    left join {{ ref('littlefox', 'int_icu_stays') }} as stays on input_counts.stay_id = stays.stay_id
    left join hour_counts on stays.stay_number = hour_counts.stay_number
    where input_counts.measurement_count > coalesce(hour_counts.hour_count, 0)
),

irregular_results as (
    select results.* from {{ ref('littlefox', 'int_icu_results') }} as results
    where coalesce(results.stay_id, '') in (select irregular_stays.stay_id from irregular_stays)
),

measurements as (
    {{ littlefox.select_measurements('irregular_results') }}
),

candidates as (
    select measurements.*
    from measurements
    left join totals
        on
            measurements.stay_number = totals.stay_number
            and measurements.hour = totals.hour
            and measurements.position = totals.position
            and totals.measurement_count > 1
    where measurements.reason_id is not null or totals.stay_number is not null
),

duplicate_groups as (
    select
        stay_number,
        hour,
        position
    from candidates
    where reason_id is null
    group by stay_number, hour, position, name, elapsed, value, value_text
    having count(*) > 1
),

duplicated_hours as (
    select distinct * from duplicate_groups
),

exceptions as (
    select candidates.*
    from candidates
    left join duplicated_hours
        on
            candidates.stay_number = duplicated_hours.stay_number
            and candidates.hour = duplicated_hours.hour
            and candidates.position = duplicated_hours.position
    where candidates.reason_id is not null or duplicated_hours.stay_number is not null
)

select
    stay_id,
    stay_number,
    hour,
    name,
    position,
    value,
    source_file,
    source_row,
    case
        when reason_id is not null then reason_id
        when
            row_number() over (
                partition by stay_number, name, elapsed, value, value_text, reason_id
                order by coalesce(source_file, ''), coalesce(source_row, 0)
            ) > 1
            then 'duplicate_row'
    end as reason_id
from exceptions
