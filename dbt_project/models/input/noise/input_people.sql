{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    cast(person_id as {{ littlefox.type_string() }}) as person_id,
    cast(birth_year as int) as birth_year,
    cast(sex as {{ littlefox.type_string() }}) as sex,
    cast(death_date as date) as death_date,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    cast(source_row as bigint) as source_row
from {{ littlefox.get_staging_model('noise', 'people') }}
