{{ config(enabled=littlefox.is_enabled('missingness')) }}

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
    cast(start_hour as {{ littlefox.type_double() }}) as start_hour,
    cast(end_hour as {{ littlefox.type_double() }}) as end_hour,
    admitted_on,
    source_file,
    source_row
from {{ littlefox.select_icu_sources('stays') }}
