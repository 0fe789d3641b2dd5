{{ config(enabled=littlefox.is_enabled('missingness', 'demo'), tags='missingness') }}

select
    stay_id,
    cast(null as {{ littlefox.type_string() }}) as person_id,
    site,
    cast(age as {{ littlefox.type_double() }}) as age,
    sex,
    icu_type,
    cast(null as {{ littlefox.type_double() }}) as height,
    cast(null as {{ littlefox.type_double() }}) as prior_hours,
    cast(length_of_stay as {{ littlefox.type_double() }}) as length_of_stay,
    0e0 as start_hour,
    cast(hours as {{ littlefox.type_double() }}) as end_hour,
    cast(null as date) as admitted_on,
    source_file,
    source_row
from {{ ref('littlefox', 'demo_patients') }}
