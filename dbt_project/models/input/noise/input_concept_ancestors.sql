{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set columns = {'ancestor_concept_id': 'string', 'descendant_concept_id': 'string'} %}

select {{ columns | join(', ') }}
from (
    {% if var('littlefox_concept_ancestors') -%}
        {{ littlefox.select_host_model('littlefox_concept_ancestors', columns) }}
    {%- elif littlefox.get_source_format('noise') == 'omop' -%}
        select * from {{ source('littlefox_raw_omop', 'omop_concept_ancestor') }}
    {%- else -%}
        {{ littlefox.select_no_rows(columns) }}
    {%- endif %}
) as ancestors
