{{ config(enabled=littlefox.is_enabled('missingness', 'models'), tags='missingness') }}

with measurements as (
    {{ littlefox.select_host_model(
        'littlefox_measurements',
        {'stay_id': 'string', 'elapsed': 'double', 'variable': 'string', 'value': 'string'},
        {'unit': 'string'},
    ) }}
)

select
    stay_id,
    elapsed,
    variable,
    {{ littlefox.try_cast('value', 'double') }} as value,
    case when {{ littlefox.try_cast('value', 'double') }} is null then value end as value_text,
    unit,
    false as is_outside_stay,
    source_file,
    source_row
from measurements
