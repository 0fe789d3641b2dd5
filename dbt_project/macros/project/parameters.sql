{#-
    The value of the parameter littlefox_<name>. A study's warehouse holds it in raw.parameters, so a changed value keeps
    dbt's parse cache; a plain `dbt build` takes it from the var. While dbt parses, the value is the var's default: a
    choice that decides a `ref` or `enabled` must therefore read `var`, and have the scope `graph` in the study's settings.
-#}
{% macro get_parameter(name) %}
    {% set key = 'littlefox_' ~ name %}
    {% if execute and var('littlefox_owns_warehouse', false) %}
        {#- `graph` is shared by all the nodes of an invocation. On Spark, each query would be a job. -#}
        {% if 'littlefox_parameters' not in graph %}
            {% set rows = run_query('select name, value from ' ~ var('littlefox_schema_prefix', '') ~ 'raw.parameters') %}
            {% do graph.update({'littlefox_parameters': dict(rows | map('list'))}) %}
        {% endif %}
        {% if key in graph.littlefox_parameters %}
            {{ return(fromjson(graph.littlefox_parameters[key])) }}
        {% endif %}
    {% endif %}
    {{ return(var(key)) }}
{% endmacro %}

{#- A parameter, or each item of it, checked against `options`: a plain `dbt build` has no other validation. -#}
{% macro get_choice(name, options) %}
    {% set value = littlefox.get_parameter(name) %}
    {% for item in ([value] if value is string else value) if item not in options %}
        {% do littlefox.raise_error('littlefox_' ~ name ~ ' must be one of ' ~ options | join(', ')) %}
    {% endfor %}
    {{ return(value) }}
{% endmacro %}

{#- The source format and the named parameters as rows of JSON, so that a warehouse records what it was built with. -#}
{% macro select_settings(study, names) %}
    select
        'littlefox_{{ study }}_source' as name,
        '{{ tojson(littlefox.get_source_format(study)) }}' as value
    {% if project_name != 'littlefox' -%}
        {%- set names = names + littlefox.list_optional_tables(study) -%}
        union all
        select
            'littlefox_version' as name,
            '"{{ var("littlefox_version") }}"' as value
    {% endif -%}
    {% for name in names -%}
        {%- set value = littlefox.get_parameter(name) -%}
        union all
        select
            'littlefox_{{ name }}' as name,
            '{{ tojson(value | string if value.year is defined else value) }}' as value
    {% endfor %}
{% endmacro %}
