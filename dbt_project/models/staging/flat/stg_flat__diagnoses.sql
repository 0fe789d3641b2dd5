{{ config(enabled=littlefox.is_enabled('noise', 'flat'), tags='noise') }}

select
    person_id,
    date,
    code,
    code_system,
    nullif(concept_id, '0') as concept_id,
    'diagnosis' as domain,
    status,
    {{ littlefox.parse_position('position') }} as position,
    visit_type,
    source_file,
    source_row
from {{ source('littlefox_raw_flat', 'flat_diagnoses') }}
{% for name, domain in {'drugs': 'drug', 'procedures': 'procedure', 'labs': 'measurement'}.items() %}
    union all
    select
        person_id,
        date,
        code,
        code_system,
        nullif(concept_id, '0') as concept_id,
        '{{ domain }}' as domain,
        null as status,
        null as position,
        null as visit_type,
        source_file,
        source_row
    from {{ source('littlefox_raw_flat', 'flat_' ~ name) }}
{% endfor %}
