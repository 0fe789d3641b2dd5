{{ config(enabled=littlefox.is_enabled('noise')) }}

{% if littlefox.get_source_format('noise') == 'omop' %}
    select
        concept_id,
        name
    from {{ ref('littlefox', 'stg_omop__concepts') }}
{% else %}
    {{ littlefox.select_no_rows({'concept_id': 'string', 'name': 'string'}) }}
{% endif %}
