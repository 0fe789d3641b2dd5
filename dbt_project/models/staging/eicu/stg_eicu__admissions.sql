{{ config(enabled=littlefox.is_enabled('missingness', 'eicu'), tags='missingness') }}

with regions as (
    select
        hospitalid,
        min(region) as region
    from {{ source('littlefox_raw_eicu', 'eicu_hospital') }}
    group by hospitalid
)

select
    patients.patientunitstayid as stay_id,
    patients.uniquepid as person_id,
    coalesce(regions.region, 'unknown') as site,
    coalesce(patients.age, {{ littlefox.parse_age('patients.age__text') }}) as age,
    patients.gender as sex,
    patients.unittype as icu_type,
    patients.admissionheight as height,
    -patients.hospitaladmitoffset / 60 as prior_hours,
    patients.hospitaldischargeoffset / 1440 as length_of_stay,
    patients.unitdischargeoffset / 60 as end_hour,
    case lower(patients.hospitaldischargestatus) when 'expired' then true when 'alive' then false end as died,
    patients.source_file,
    patients.source_row
from {{ source('littlefox_raw_eicu', 'eicu_patient') }} as patients
left join regions on patients.hospitalid = regions.hospitalid
