{{ config(enabled=littlefox.is_enabled('missingness', 'flat'), tags='missingness') }}

select
    stay_id,
    person_id,
    site,
    coalesce(age, {{ littlefox.parse_age('age__text') }}) as age,
    sex,
    icu_type,
    height,
    prior_hours,
    length_of_stay,
    start_hour,
    coalesce(end_hour, {{ littlefox.count_hours('admitted_at', 'discharged_at') }}) as end_hour,
    cast(admitted_at as date) as admitted_on,
    source_file,
    source_row
from {{ source('littlefox_raw_icu', 'flat_stays') }}
