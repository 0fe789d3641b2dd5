{{ config(enabled=littlefox.is_enabled('noise', 'flat'), tags='noise') }}

select
    person_id,
    birth_year,
    sex,
    death_date,
    {{ littlefox.select_attribute_columns(source('littlefox_raw_flat', 'flat_people')) }}
    source_file,
    source_row
from {{ source('littlefox_raw_flat', 'flat_people') }}
