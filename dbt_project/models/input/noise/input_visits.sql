{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    cast(person_id as {{ littlefox.type_string() }}) as person_id,
    cast(date as date) as date,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    cast(source_row as bigint) as source_row,
    {{ littlefox.get_record_id() }} as record_id
from {{ littlefox.get_staging_model('noise', 'visits') }}
