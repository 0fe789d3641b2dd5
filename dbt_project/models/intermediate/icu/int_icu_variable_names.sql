{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

select
    resolved_names.name,
    resolved_names.name_key,
    resolved_names.rule_key,
    resolved_names.name_unit,
    resolved_names.bundled_variable,
    resolved_names.bundled_unit,
    resolved_names.description,
    resolved_names.has_own_range,
    resolved_names.low,
    resolved_names.high,
    resolved_names.is_eligible_input,
    resolved_names.is_confirmed,
    positions.variable_key,
    positions.position,
    positions.is_categorical,
    case when positions.is_categorical then 'max' when positions.is_summed then 'sum' else 'mean' end as hourly
from {{ ref('littlefox', 'int_icu_resolved_names') }} as resolved_names
left join {{ ref('littlefox', 'int_icu_variable_groups') }} as positions
    on resolved_names.group_key = positions.group_key and resolved_names.is_included
