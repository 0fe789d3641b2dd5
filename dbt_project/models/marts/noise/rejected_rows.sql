{{ config(enabled=littlefox.is_enabled('noise')) }}

{% for name in ['people', 'diagnoses', 'visits', 'observation_periods'] %}
    select
        '{{ name }}' as input_table,
        source_file,
        source_row,
        reject_reason as reason
    from {{ ref('littlefox', 'int_' ~ name) }}
    where reject_reason is not null
    union all
{% endfor %}
{% for name in ['diagnoses', 'visits'] %}
    select
        '{{ name }}' as input_table,
        source_file,
        source_row,
        'duplicate' as reason
    from {{ ref('littlefox', 'int_duplicate_' ~ name) }}
    {{ 'union all' if not loop.last }}
{% endfor %}
