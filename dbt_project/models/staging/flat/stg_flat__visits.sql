{{ config(enabled=littlefox.is_enabled('noise', 'flat'), tags='noise') }}

select
    person_id,
    date,
    source_file,
    source_row
from {{ source('littlefox_raw_flat', 'flat_visits') }}
