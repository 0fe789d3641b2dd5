{{ config(enabled=littlefox.is_enabled('missingness', 'eicu'), tags='missingness') }}

{% set periodic_columns = [
    'heartrate', 'respiration', 'spo2', 'temperature', 'etco2', 'systemicsystolic', 'systemicdiastolic', 'systemicmean',
] %}
{% set urine_pattern = 'output [(]ml[)].*(urin|ureth|foley|void|nephrostomy|indwelling cath|condom)' %}
{% set non_volume_pattern = 'count|occur|unmeasured|number|incontin|stool|irrig' %}

with vital_signs as (
    select
        patientunitstayid,
        observationoffset,
        variable,
        value,
        source_file,
        source_row
    from {{ source('littlefox_raw_eicu', 'eicu_vitalperiodic') }}
    {{ littlefox.unpivot_columns(periodic_columns) }}
    union all
    select
        patientunitstayid,
        observationoffset,
        variable,
        value,
        source_file,
        source_row
    from {{ source('littlefox_raw_eicu', 'eicu_vitalaperiodic') }}
    {{ littlefox.unpivot_columns(['noninvasivesystolic', 'noninvasivediastolic', 'noninvasivemean']) }}
),

measurements as (
    select
        patientunitstayid,
        observationoffset as minutes,
        variable,
        -- Some monitors report an EtCO2 of 0 when they have no sensor.
        case when variable != 'etco2' or value != 0 then value end as value,
        cast(null as {{ littlefox.type_string() }}) as value_text,
        -- Temperature is in °C or °F, and only the latter is converted.
        case when variable = 'temperature' then '°F' end as unit,
        source_file,
        source_row
    from vital_signs
    union all
    select
        patientunitstayid,
        labresultoffset as minutes,
        case labname
            when 'potassium' then 'K'
            when 'alkaline phos.' then 'ALP'
            when 'magnesium' then 'Mg'
            when 'platelets x 1000' then 'Platelets'
            when 'WBC x 1000' then 'WBC'
            when 'O2 Sat (%)' then 'SaO2'
            -- These two are settings that accompany a blood gas, not vital signs.
            when 'Temperature' then 'blood gas temperature'
            when 'Respiratory Rate' then 'blood gas respiratory rate'
            else labname
        end as variable,
        labresult as value,
        case when labresult is null then labresulttext end as value_text,
        replace(labmeasurenamesystem, '&#176;', '°') as unit,
        source_file,
        source_row
    from {{ source('littlefox_raw_eicu', 'eicu_lab') }}
    union all
    select
        patientunitstayid,
        nursingchartoffset as minutes,
        nursingchartcelltypevalname as variable,
        nursingchartvalue as value,
        nursingchartvalue__text as value_text,
        cast(null as {{ littlefox.type_string() }}) as unit,
        source_file,
        source_row
    from {{ source('littlefox_raw_eicu', 'eicu_nursecharting') }}
    union all
    select
        patientunitstayid,
        intakeoutputoffset as minutes,
        -- Each hospital has its own labels for urine. After its LOINC code, they keep two catheters distinct.
        case
            when
                {{ littlefox.matches_pattern('lower(cellpath)', urine_pattern) }}
                and not {{ littlefox.matches_pattern('lower(celllabel)', non_volume_pattern) }}
                then concat('9187-6 ', celllabel)
            when celllabel like 'Bodyweight%' then celllabel
            -- An infusion of potassium is not the serum level.
            else concat('intake or output: ', celllabel)
        end as variable,
        cellvaluenumeric as value,
        cast(null as {{ littlefox.type_string() }}) as value_text,
        cast(null as {{ littlefox.type_string() }}) as unit,
        source_file,
        source_row
    from {{ source('littlefox_raw_eicu', 'eicu_intakeoutput') }}
    union all
    select
        patientunitstayid,
        0e0 as minutes,
        'Admission weight' as variable,
        admissionweight as value,
        cast(null as {{ littlefox.type_string() }}) as value_text,
        'kg' as unit,
        source_file,
        source_row
    from {{ source('littlefox_raw_eicu', 'eicu_patient') }}
    where admissionweight is not null
)

select
    patientunitstayid as stay_id,
    minutes / 60 as elapsed,
    variable,
    value,
    value_text,
    unit,
    false as is_outside_stay,
    source_file,
    source_row
from measurements
