{{ config(enabled=littlefox.is_enabled('missingness', 'omop'), tags='missingness') }}

select
    stay_id,
    person_id,
    site,
    age,
    sex,
    icu_type,
    cast(null as {{ littlefox.type_double() }}) as height,
    prior_hours,
    length_of_stay,
    0e0 as start_hour,
    {{ littlefox.count_hours('admitted_at', 'discharged_at') }} as end_hour,
    cast(admitted_at as date) as admitted_on,
    source_file,
    source_row
from {{ ref('littlefox', 'stg_omop__admissions') }}
