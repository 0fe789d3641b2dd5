{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set event_columns = {'person_id': 'string', 'date': 'date'} %}

select
    cast(person_id as {{ littlefox.type_string() }}) as person_id,
    cast(date as date) as date,
    code,
    cast(code_system as {{ littlefox.type_string() }}) as code_system,
    cast(concept_id as {{ littlefox.type_string() }}) as concept_id,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    cast(source_row as bigint) as source_row,
    coalesce(cast(domain as {{ littlefox.type_string() }}), 'diagnosis') as domain,
    cast(status as {{ littlefox.type_string() }}) as status,
    cast(position as int) as position,
    cast(visit_type as {{ littlefox.type_string() }}) as visit_type,
    {{ littlefox.get_record_id() }} as record_id
from {{ littlefox.get_staging_model('noise', 'diagnoses') }}
{% if littlefox.has_user_table('outcome_events') %}
    union all
    select
        person_id,
        date,
        'EVENT' as code,
        null as code_system,
        null as concept_id,
        source_file,
        source_row,
        'outcome' as domain,
        null as status,
        null as position,
        null as visit_type,
        null as record_id
    from (
        {% if var('littlefox_outcome_events') -%}
            {{ littlefox.select_host_model('littlefox_outcome_events', event_columns) }}
        {%- else -%}
            select * from {{ source('littlefox_raw_lists', 'outcome_events') }}
        {%- endif %}
    ) as events
{% endif %}
