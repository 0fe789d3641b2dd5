{{ config(enabled=littlefox.is_enabled('noise', 'demo'), tags='noise') }}

select
    person_id,
    start_date,
    {{ littlefox.add_days('start_date', 'days') }} as end_date,
    cast(null as {{ littlefox.type_string() }}) as source_file,
    cast(null as bigint) as source_row
from {{ ref('littlefox', 'demo_people') }}
