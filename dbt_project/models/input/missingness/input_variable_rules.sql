{{ config(enabled=littlefox.is_enabled('missingness')) }}

with rules as (
    {% if 'variable_rules' in var('littlefox_user_tables') %}
        select * from {{ source('littlefox_raw_icu', 'variable_rules') }}
    {% elif var('littlefox_variable_rules') %}
        {{ littlefox.select_host_model('littlefox_variable_rules', {'name': 'string'}, {
            'low': 'double',
            'high': 'double',
            'hourly': 'string',
            'variable': 'string',
            'is_included': 'boolean',
            'site': 'string',
            'unit': 'string',
            'factor': 'double',
        }) }}
    {% else %}
        select
            cast(null as {{ littlefox.type_string() }}) as name,
            cast(null as {{ littlefox.type_double() }}) as low,
            cast(null as {{ littlefox.type_double() }}) as high,
            cast(null as {{ littlefox.type_string() }}) as hourly,
            cast(null as {{ littlefox.type_string() }}) as variable,
            cast(null as boolean) as is_included,
            cast(null as {{ littlefox.type_string() }}) as site,
            cast(null as {{ littlefox.type_string() }}) as unit,
            cast(null as {{ littlefox.type_double() }}) as factor
        from {{ littlefox.generate_numbers(0) }} as empty_relation
    {% endif %}
)

select
    name,
    low,
    high,
    hourly,
    variable,
    is_included,
    site,
    unit,
    factor
from rules
