{{ config(enabled=littlefox.is_enabled('missingness'), tags=['fitted']) }}

-- A variable that is not bundled is converted to its most frequent unit in training.
select distinct
    position,
    first_value(source_unit) over (
        partition by position
        order by
            case when source_unit is null or rule_factor > 0 then 1 else 0 end, training_count desc, source_unit asc
    ) as unit
from {{ ref('littlefox', 'int_icu_source_units') }}
