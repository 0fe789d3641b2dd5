{{ config(enabled=littlefox.is_enabled('missingness')) }}

-- Rows in and rows kept are counted on different tables, so that a row lost or duplicated in between is detected.
select
    'measurements' as input_table,
    (
        select cast(coalesce(sum(measurement_count), 0) as bigint) from {{ ref('littlefox', 'int_icu_coverage') }}
    ) as rows_in,
    (
        select cast(coalesce(sum(measurement_count), 0) as bigint) from {{ ref('littlefox', 'int_icu_observations') }}
    ) as rows_kept,
    (select count(reason_id) from {{ ref('littlefox', 'int_icu_exceptions') }}) as rows_rejected
union all
select
    'stays' as input_table,
    (select count(*) from {{ ref('littlefox', 'input_stays') }}) as rows_in,
    count(*) - count(reason_id) as rows_kept,
    count(reason_id) as rows_rejected
from {{ ref('littlefox', 'int_icu_stay_rows') }}
union all
select
    'labels' as input_table,
    (select count(*) from {{ ref('littlefox', 'input_labels') }}) as rows_in,
    count(*) - count(reason_id) as rows_kept,
    count(reason_id) as rows_rejected
from {{ ref('littlefox', 'int_icu_labels') }}
