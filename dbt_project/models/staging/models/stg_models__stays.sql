{{ config(enabled=littlefox.is_enabled('missingness', 'models'), tags='missingness') }}

with stays as (
    {{ littlefox.select_host_model('littlefox_stays', {'stay_id': 'string'}, {
        'person_id': 'string',
        'site': 'string',
        'age': 'string',
        'sex': 'string',
        'icu_type': 'string',
        'height': 'double',
        'prior_hours': 'double',
        'length_of_stay': 'double',
        'start_hour': 'double',
        'end_hour': 'double',
        'admitted_on': 'date',
    }) }}
)

select
    stay_id,
    person_id,
    site,
    coalesce({{ littlefox.try_cast('age', 'double') }}, {{ littlefox.parse_age('age') }}) as age,
    sex,
    icu_type,
    height,
    prior_hours,
    length_of_stay,
    start_hour,
    end_hour,
    admitted_on,
    source_file,
    source_row
from stays
