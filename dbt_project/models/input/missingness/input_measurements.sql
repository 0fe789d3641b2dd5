{{ config(enabled=littlefox.is_enabled('missingness')) }}

select
    stay_id,
    cast(elapsed as {{ littlefox.type_double() }}) as elapsed,
    variable,
    value,
    value_text,
    unit,
    is_outside_stay,
    source_file,
    source_row
from {{ littlefox.select_icu_sources('measurements') }}
