{{ config(enabled=littlefox.is_enabled('missingness', 'eicu'), tags='missingness') }}

select
    stay_id,
    person_id,
    site,
    age,
    sex,
    icu_type,
    height,
    prior_hours,
    length_of_stay,
    0e0 as start_hour,
    end_hour,
    cast(null as date) as admitted_on,
    source_file,
    source_row
from {{ ref('littlefox', 'stg_eicu__admissions') }}
