{{ config(enabled=littlefox.is_enabled('missingness')) }}

with input_rows as (
    select
        'stays' as input_table,
        source_file,
        source_row,
        stay_id,
        reason_id
    from {{ ref('littlefox', 'int_icu_stay_rows') }}
    union all
    select
        'measurements' as input_table,
        source_file,
        source_row,
        stay_id,
        reason_id
    from {{ ref('littlefox', 'int_icu_exceptions') }}
    union all
    select
        'labels' as input_table,
        source_file,
        source_row,
        stay_id,
        reason_id
    from {{ ref('littlefox', 'int_icu_labels') }}
)

select
    input_rows.input_table,
    input_rows.source_file,
    input_rows.source_row,
    input_rows.stay_id,
    reasons.reason,
    reasons.reason_id
from input_rows
inner join {{ ref('littlefox', 'icu_reject_reasons') }} as reasons on input_rows.reason_id = reasons.reason_id
