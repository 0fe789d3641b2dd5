{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    cast(person_id as {{ littlefox.type_string() }}) as person_id,
    cast(start_date as date) as start_date,
    cast(end_date as date) as end_date,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    cast(source_row as bigint) as source_row
from {{ littlefox.get_staging_model('noise', 'observation_periods') }}
