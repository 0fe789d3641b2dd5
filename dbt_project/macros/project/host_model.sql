{#- The host's model that a var names, as `model` or `package.model`. littlefox may have a model of the same name. -#}
{% macro get_host_model(name) %}
    {% set package, _, model_name = var(name).rpartition('.') %}
    {{ return(ref(package or project_name, model_name)) }}
{% endmacro %}

{#- The host project's model that a var names, cast to the given types. An optional column that it lacks is null. -#}
{% macro select_host_model(name, required, optional={}) -%}
    {%- if execute and not var(name) %}
        {%- do littlefox.raise_error('set the var ' ~ name ~ ' to the name of your model') %}
    {%- endif %}
    {%- set relation = littlefox.get_host_model(name) if var(name) else none %}
    {%- set host_columns = [] %}
    {%- if execute and load_relation(relation) %}
        {%- for column in adapter.get_columns_in_relation(relation) %}
            {%- do host_columns.append(column.name | lower) %}
            {%- if host_columns[-1] == 'code' and column.is_number() %}
                {%- do littlefox.raise_error(
                    'code is a number in the model ' ~ var(name) ~ ', so it has lost its leading zeros; keep it as text'
                ) %}
            {%- endif %}
        {%- endfor %}
        {%- for column in required if column not in host_columns %}
            {%- do littlefox.raise_error('the model ' ~ var(name) ~ ' has no column ' ~ column) %}
        {%- endfor %}
    {%- endif %}
    select
        {%- for column, type in dict(dict(required, source_file='string', source_row='bigint'), **optional).items() %}
        {{ littlefox.try_cast(column if column in required or column in host_columns else 'null', type) }} as {{ column }}
        {%- if not loop.last %},{% endif %}
        {%- endfor %}
    from {{ relation }}
{%- endmacro %}
