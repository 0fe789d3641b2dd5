{#- The format that a study is built from, or `none` when the study is not built. -#}
{% macro get_source_format(study) %}
    {% set own_models = var('littlefox_people' if study == 'noise' else 'littlefox_stays') %}
    {% set fallback = 'demo' if project_name == 'littlefox' else 'none' %}
    {{ return(var('littlefox_' ~ study ~ '_source') or ('models' if own_models else fallback)) }}
{% endmacro %}

{#- Whether a model of this study (and, for a staging model, of this format) is part of the build. -#}
{% macro is_enabled(study, format=none) %}
    {% set chosen = littlefox.get_source_format(study) %}
    {% if chosen != 'none' and target.type not in ('duckdb', 'postgres', 'spark') %}
        {% do littlefox.raise_error('the adapter ' ~ target.type ~ ' is not supported; use duckdb, postgres or spark') %}
    {% endif %}
    {{ return(chosen == format if format else chosen != 'none') }}
{% endmacro %}

{#- The staging model that holds `table_name` in the study's source format. -#}
{% macro get_staging_model(study, table_name) %}
    {% set format = littlefox.get_source_format(study) %}
    {% set prefix = 'demo_' if format == 'demo' else 'stg_' ~ format ~ '__' %}
    {{ return(ref('littlefox', prefix ~ table_name)) }}
{% endmacro %}
