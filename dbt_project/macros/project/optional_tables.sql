{#- One of a user's own lists, from a host model or a raw table, or no rows where the study does not give it. -#}
{% macro select_user_table(name, columns) %}
    {%- if var('littlefox_' ~ name, '') %}
        {%- set defaults = {'location': var('littlefox_' ~ name), 'applies_to': 'all', 'subgroup': '', 'level': ''} %}
        select
            {%- for column in columns %}
            {{ "coalesce(%s, '%s')" | format(column, defaults[column]) if column in defaults else column }}
                as {{ column }}{{ ',' if not loop.last }}
            {%- endfor %}
        from ({{ littlefox.select_host_model('littlefox_' ~ name, {}, columns) }}) as host_rows
    {%- elif name in var('littlefox_user_tables') %}
        select {{ columns | join(', ') }} from {{ source('littlefox_raw_lists', name) }}
    {%- else %}
        {{ littlefox.select_no_rows(columns) }}
    {%- endif %}
{% endmacro %}

{#- A query with no rows, whose columns are given as {name: type}. -#}
{% macro select_no_rows(columns) %}
    select {% for name, type in columns.items() %}cast(null as {{ littlefox.resolve_type(type) }}) as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    from {{ littlefox.generate_numbers(0) }} as no_rows
{% endmacro %}
