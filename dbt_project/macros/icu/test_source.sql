{#-
    The staging model of `table_name`, followed by the rows of the study's `test_source` if it has one. Their ids and sites
    get a prefix, because two sources may use the same ones.
-#}
{% macro select_icu_sources(table_name) -%}
    {%- set staging_model = littlefox.get_staging_model('missingness', table_name) -%}
    {%- if 'test_source' not in var('littlefox_user_tables') -%}
        {{ staging_model }}
    {%- else -%}
        {%- set test_rows = source('littlefox_raw_icu', 'test_' ~ table_name) -%}
        {%- set columns = model.columns | list -%}
        (
            select
                {%- for column in columns %}
                {{ "coalesce(site, 'training source') as site" if column == 'site' else column }}{{ ',' if not loop.last }}
                {%- endfor %}
            from {{ staging_model }}
            union all
            select
                {%- for column in columns %}
                {% if column == 'site' -%}
                    {{ littlefox.get_test_site() }}
                {%- elif column in ('stay_id', 'person_id', 'source_file') -%}
                    'test:' || nullif({{ column }}, '')
                {%- else -%}
                    {{ column }}
                {%- endif %} as {{ column }}{{ ',' if not loop.last }}
                {%- endfor %}
            from {{ test_rows }}
        ) as both_sources
    {%- endif -%}
{%- endmacro %}

{% macro get_test_site() %}coalesce('test source: ' || site, 'test source'){% endmacro %}
