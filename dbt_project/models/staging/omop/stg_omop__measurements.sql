{{ config(enabled=littlefox.is_enabled('missingness', 'omop'), tags='missingness', materialized='table') }}

with measurements as (
    select
        *,
        measurement_datetime as time
    from {{ source('littlefox_raw_omop_icu', 'omop_measurement') }}
),

concepts as (
    select
        concept_id,
        min(vocabulary_id) as vocabulary_id,
        min(concept_code) as concept_code,
        min(concept_name) as concept_name
    from {{ source('littlefox_raw_omop_icu', 'omop_concept') }}
    where
        concept_id != '0'
        and concept_id in (
            select measurements.measurement_concept_id from measurements
            union distinct
            select measurements.unit_concept_id from measurements
        )
    group by concept_id
),

variables as (
    select
        concepts.*,
        concepts.vocabulary_id = 'LOINC' and bundled.name is not null as is_bundled
    from concepts
    left join {{ ref('littlefox', 'icu_variable_names') }} as bundled on concepts.concept_code = bundled.name
)

select
    stays.stay_id,
    {{ littlefox.count_hours('stays.admitted_at', 'measurements.time') }} as elapsed,
    coalesce(
        case
            -- The source value keeps two devices with one LOINC code from counting as duplicates.
            when variables.is_bundled
                then trim(concat(variables.concept_code, ' ', coalesce(measurements.measurement_source_value, '')))
        end,
        variables.concept_name,
        measurements.measurement_source_value,
        'concept ' || measurements.measurement_concept_id
    ) as variable,
    measurements.value_as_number as value,
    case
        when measurements.value_as_number is null
            then coalesce(
                measurements.value_source_value, 'concept ' || nullif(measurements.value_as_concept_id, '0'), 'recorded'
            )
    end as value_text,
    coalesce(case when units.vocabulary_id = 'UCUM' then units.concept_code end, measurements.unit_source_value)
        as unit,
    -- A row without a time may belong to a stay, so it counts as lost.
    stays.stay_id is null and measurements.time is not null as is_outside_stay,
    measurements.source_file,
    measurements.source_row
from measurements
left join variables on measurements.measurement_concept_id = variables.concept_id
left join concepts as units on measurements.unit_concept_id = units.concept_id
left join {{ ref('littlefox', 'stg_omop__admissions') }} as stays
    on {{ littlefox.is_during_stay('measurements', 'stays') }}
