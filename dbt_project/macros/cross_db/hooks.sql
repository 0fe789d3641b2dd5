{#- Hooks around every table of the project. -#}

{% macro prepare_session() %}{{ return(adapter.dispatch('prepare_session', 'littlefox')()) }}{% endmacro %}
{% macro default__prepare_session() %}{% endmacro %}
{#-
    For this transaction only. At PostgreSQL's default of 4 MB, every join would spill to disk. Its planner cannot
    estimate the rows of a CASE filter or of a generated series, so it is given hash joins in the written order.
-#}
{% macro postgres__prepare_session() -%}
    select
        set_config('work_mem', greatest(cast(setting as int), 131072) || 'kB', true),
        set_config('enable_nestloop', 'off', true),
        set_config('enable_mergejoin', 'off', true),
        set_config('join_collapse_limit', '1', true),
        set_config('jit', 'off', true)
    from pg_settings
    where name = 'work_mem'
{%- endmacro %}

{% macro finalize_table() %}{{ return(adapter.dispatch('finalize_table', 'littlefox')()) }}{% endmacro %}
{% macro default__finalize_table() %}{% endmacro %}
{#- Text sorts by its bytes, as on the other engines, and the next model is planned with statistics. -#}
{% macro postgres__finalize_table() %}
    {% if execute and model.config.materialized in ('table', 'seed') %}
        {% for column in adapter.get_columns_in_relation(this) if column.dtype == 'text' %}
            {{ 'alter table ' ~ this if loop.first }} alter {{ column.quoted }} type text collate "C"{{ ';' if loop.last else ',' }}
        {% endfor %}
        analyze {{ this }}
    {% endif %}
{% endmacro %}

{#- For a model that several others scan: a view, unless the engine is quicker to store its rows than to compute them again. -#}
{% macro get_scan_materialization() %}{{ return('table' if target.type == 'postgres' else 'view') }}{% endmacro %}
