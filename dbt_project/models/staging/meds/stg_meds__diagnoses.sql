{{ config(enabled=littlefox.is_enabled('noise', 'meds'), tags='noise') }}

{% set diagnosis_pattern = '^(DIAGNOSIS|CONDITION|ICD(9|10)(CM)?|SNOMED)/' %}

with events as (
    select * from {{ source('littlefox_raw_meds', 'meds_data') }}
),

-- A local code is read through its ICD parent, if the metadata gives one.
parents as (
    select
        code,
        parent_code
    from {{ source('littlefox_raw_meds', 'meds_codes') }}
    where
        {{ littlefox.matches_pattern('upper(parent_code)', '^ICD(9|10)(CM)?/') }}
        and not {{ littlefox.matches_pattern('upper(code)', '^(PROCEDURE|(DIAGNOSIS//)?ICD)') }}
    group by code, parent_code
),

diagnoses as (
    select
        events.*,
        {{ littlefox.replace_matches(
            'upper(coalesce(parents.parent_code, events.code))', '^(DIAGNOSIS|CONDITION)/+', ''
        ) }} as system_and_code
    from events
    left join parents on events.code = parents.code
    where parents.code is not null or {{ littlefox.matches_pattern('upper(events.code)', diagnosis_pattern) }}
)

select
    subject_id as person_id,
    cast(time as date) as date,
    {{ littlefox.extract_group('system_and_code', '([^/]*)$', 1) }} as code,
    replace({{ littlefox.extract_group('system_and_code', '^(.*)/', 1) }}, '/', '') as code_system,
    cast(null as {{ littlefox.type_string() }}) as concept_id,
    'diagnosis' as domain,
    cast(null as {{ littlefox.type_string() }}) as status,
    cast(null as int) as position,
    cast(null as {{ littlefox.type_string() }}) as visit_type,
    source_file,
    source_row
from diagnoses
