{#-
    A plain `dbt build` makes the demo. It must not do so over a study's warehouse, or over marts built from real data.
    In a host project the demo is built only when asked for by name.
-#}
{% macro protect_warehouse() %}
    {% if execute and project_name == 'littlefox' and target.type == 'duckdb' and not var('littlefox_owns_warehouse', false) %}
        {% if adapter.get_relation(target.database, 'meta', 'stages') %}
            {% do littlefox.raise_error(
                'this warehouse belongs to a study; run `littlefox dbt STUDY.yml ...` instead'
            ) %}
        {% endif %}
        {% for study, table_name in [('noise', 'noise_settings'), ('missingness', 'icu_settings')] %}
            {% set built = adapter.get_relation(target.database, 'marts', table_name) %}
            {% if built and littlefox.is_enabled(study, 'demo') %}
                {% set real %}
                    select 1 from {{ built }} where name = 'littlefox_{{ study }}_source' and value != '"demo"'
                {% endset %}
                {% if run_query(real) | length %}
                    {% do littlefox.raise_error(
                        'this warehouse holds a real ' ~ study ~ ' study, which the demo would overwrite'
                    ) %}
                {% endif %}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}
