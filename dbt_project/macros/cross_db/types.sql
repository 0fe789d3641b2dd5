{#- The two types that engines name differently, and casts that cannot fail. -#}

{% macro type_string() %}{{ return('text' if target.type == 'postgres' else 'string') }}{% endmacro %}
{% macro type_double() %}{{ return('double precision' if target.type == 'postgres' else 'double') }}{% endmacro %}

{% macro resolve_type(name) -%}
    {{ return({'string': littlefox.type_string(), 'double': littlefox.type_double()}.get(name, name)) }}
{%- endmacro %}

{#- `value` as `type`, or null where it cannot be converted. A failed cast would copy the value into dbt's log. -#}
{% macro try_cast(value, type) %}{{ return(adapter.dispatch('try_cast', 'littlefox')(value, type)) }}{% endmacro %}
{% macro default__try_cast(value, type) %}try_cast({{ value }} as {{ type }}){% endmacro %}
{% macro postgres__try_cast(value, type) -%}
    {%- set text = 'trim(cast(' ~ value ~ ' as text))' -%}
    {%- if type == 'string' -%}
        (cast({{ value }} as text) collate "C")
    {%- elif type == 'date' -%}
        case when {{ text }} ~ '^(?!0000)[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([ T]|$)' then
            case
                when cast(substr({{ text }}, 9, 2) as int)
                    <= extract(day from cast(substr({{ text }}, 1, 8) || '01' as date) + interval '1 month -1 day')
                    then cast(substr({{ text }}, 1, 10) as date)
            end
        end
    {%- elif type == 'boolean' -%}
        case when lower({{ text }}) in ('true', 't', '1') then true when lower({{ text }}) in ('false', 'f', '0') then false end
    {%- else -%}
        {%- set digits = {'int': 9, 'bigint': 18, 'double': 99}[type] -%}
        {%- set exponent = '([eE][-+]?[0-9]{1,2})?' if type == 'double' else '' -%}
        case when {{ text }} ~ '^[-+]?([0-9]{1,{{ digits }}}([.][0-9]{0,99})?|[.][0-9]{1,99}){{ exponent }}$'
            then cast(cast({{ text }} as numeric) as {{ littlefox.resolve_type(type) }})
        end
    {%- endif -%}
{%- endmacro %}
