{{ config(enabled=littlefox.is_enabled('noise', 'meds'), tags='noise') }}

select
    cast(null as {{ littlefox.type_string() }}) as person_id,
    cast(null as date) as date,
    source_file,
    source_row
from {{ source('littlefox_raw_meds', 'meds_data') }}
where false
