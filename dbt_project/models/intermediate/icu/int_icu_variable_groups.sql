{{ config(enabled=littlefox.is_enabled('missingness'), tags=['fitted']) }}

with variables as (
    select
        group_key,
        case when min(column_name) = max(column_name) then min(column_name) else group_key end as variable_key,
        count(bundled_variable) = 0 and sum(training_text_count) > 9 * sum(training_number_count) as is_categorical,
        bool_or(hourly = 'sum') as is_summed
    from {{ ref('littlefox', 'int_icu_resolved_names') }}
    where is_included
    group by group_key
)

select
    *,
    cast(row_number() over (order by variable_key) - 1 as int) as position
from variables
