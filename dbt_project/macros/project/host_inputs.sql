{#- The names of a study's optional tables, each of which a var of the same name may point at a host model. -#}
{% macro list_optional_tables(study) %}
    {{ return({
        'noise': [
            'outcome_codes', 'outcome_events', 'excluded_codes', 'feature_codes', 'gem', 'error_rates', 'chart_review',
        ],
        'missingness': ['site_roles', 'variable_rules'],
    }[study]) }}
{% endmacro %}

{#- The row count and a checksum of each host model that a study reads. -#}
{% macro select_host_checksums(study) %}
    {%- set tables = {
        'noise': ['people', 'diagnoses', 'visits', 'observation_periods', 'concept_ancestors'],
        'missingness': ['stays', 'measurements', 'labels'],
    }[study] + littlefox.list_optional_tables(study) %}
    {%- for name in tables if var('littlefox_' ~ name) %}
    select
        '{{ var("littlefox_" ~ name) }}' as model_name,
        count(*) as row_count,
        cast(coalesce(sum(cast({{ littlefox.hash_row('host_rows') }} as decimal(38, 0))), 0) % 1000000000000 as bigint)
            as checksum
    from {{ littlefox.get_host_model('littlefox_' ~ name) }} as host_rows
    union all
    {%- endfor %}
    {{ littlefox.select_no_rows({'model_name': 'string', 'row_count': 'bigint', 'checksum': 'bigint'}) }}
{% endmacro %}
