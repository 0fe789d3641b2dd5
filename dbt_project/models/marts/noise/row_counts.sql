{{ config(enabled=littlefox.is_enabled('noise')) }}

-- The three counts come from separate relations, so that the check rows_add_up can fail.
{% for name in ['people', 'diagnoses', 'visits', 'observation_periods'] %}
    select
        '{{ name }}' as input_table,
        (select count(*) from {{ ref('littlefox', 'input_' ~ name) }}) as rows_in,
        {% if name == 'diagnoses' -%}
            (
                select cast(coalesce(sum(records), 0) as bigint) from {{ ref('littlefox', 'int_source_codes') }}
                where is_kept
            ) as rows_kept,
        {%- elif name == 'visits' -%}
            (select count(*) - count(reject_reason) from {{ ref('littlefox', 'int_visits') }})
            - (select count(*) from {{ ref('littlefox', 'int_duplicate_visits') }}) as rows_kept,
        {%- else -%}
            (select count(*) - count(reject_reason) from {{ ref('littlefox', 'int_' ~ name) }}) as rows_kept,
        {%- endif %}
        (
            select count(*) from {{ ref('littlefox', 'rejected_rows') }}
            where input_table = '{{ name }}'
        ) as rows_rejected,
        (
            select count(*) from {{ ref('littlefox', 'rejected_rows') }}
            where input_table = '{{ name }}' and reason = 'duplicate'
        ) as rows_duplicate
    {{ 'union all' if not loop.last }}
{% endfor %}
