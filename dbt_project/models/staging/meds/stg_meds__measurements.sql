{{ config(enabled=littlefox.is_enabled('missingness', 'meds'), tags='missingness', materialized='table') }}

with events as (
    select
        *,
        subject_id as person_id
    from {{ source('littlefox_raw_meds', 'meds_data') }}
),

bundled_names as (
    select distinct {{ littlefox.normalize_variable_name('name') }} as name_key
    from {{ ref('littlefox', 'icu_variable_names') }}
),

-- A code of three parts, such as LAB//50912//mg/dL, ends in its unit.
codes as (
    select
        code,
        coalesce({{ littlefox.extract_group('code', '^(.+//.+)//', 1) }}, code) as stem,
        {{ littlefox.extract_group('code', '^.+//.+//(.*)$', 1) }} as unit
    from events
    where {{ littlefox.get_meds_event_kind('code') }} is null
    group by code
),

candidate_names as (
    select
        code,
        stem as name,
        1 as priority
    from codes
    union all
    select
        codes.code,
        concat(metadata.parent_code, ' ', codes.stem) as name,
        2 as priority
    from codes
    inner join {{ source('littlefox_raw_meds', 'meds_codes') }} as metadata on codes.code = metadata.code
    where metadata.parent_code like 'LOINC%'
    union all
    select
        codes.code,
        metadata.description as name,
        3 as priority
    from codes
    inner join {{ source('littlefox_raw_meds', 'meds_codes') }} as metadata on codes.code = metadata.code
    union all
    -- MEDICATION//Albumin is a treatment, so only these domains are named by their second part.
    select
        code,
        split_part(code, '//', 2) as name,
        4 as priority
    from codes
    where {{ littlefox.matches_pattern('upper(code)', '^(LAB|VITAL|MEASUREMENT|OBSERVATION|CHART)[A-Z_]*//') }}
),

ranked_names as (
    select
        code,
        name,
        row_number() over (partition by code order by priority, name) as preference
    from candidate_names
    where
        {{ littlefox.normalize_variable_name('name') }} in (select bundled_names.name_key from bundled_names)
        and not {{ littlefox.matches_pattern('upper(code)', '^(MEDICATION|INFUSION|DRUG|RXNORM|NDC)') }}
),

names as (
    select
        codes.code,
        codes.unit,
        coalesce(ranked_names.name, codes.stem) as name
    from codes
    left join ranked_names on codes.code = ranked_names.code and ranked_names.preference = 1
)

select
    stays.stay_id,
    {{ littlefox.count_hours('stays.admitted_at', 'events.time') }} as elapsed,
    names.name as variable,
    -- MEDS stores 32-bit floats. Through its text, 7.38 is read as 7.38 and not as 7.380000114.
    cast(cast(cast(events.numeric_value as real) as {{ littlefox.type_string() }}) as {{ littlefox.type_double() }})
        as value,
    case when events.numeric_value is null then coalesce(events.text_value, 'recorded') end as value_text,
    coalesce(events.unit, names.unit) as unit,
    stays.stay_id is null as is_outside_stay,
    events.source_file,
    events.source_row
from events
left join names on events.code = names.code
left join {{ ref('littlefox', 'stg_meds__admissions') }} as stays on {{ littlefox.is_during_stay('events', 'stays') }}
where names.code is not null or events.code is null
