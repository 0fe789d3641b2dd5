{{ config(enabled=littlefox.is_enabled('missingness')) }}

select
    stay_id,
    person_id,
    site,
    split,
    age,
    sex,
    age_group,
    icu_type,
    height,
    prior_hours,
    length_of_stay,
    first_hour,
    last_hour - first_hour + 1 as hours,
    draw
from {{ ref('littlefox', 'int_icu_stays') }}
where split is not null
