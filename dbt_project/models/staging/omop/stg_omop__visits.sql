{{ config(enabled=littlefox.is_enabled('noise', 'omop'), tags='noise') }}

select
    person_id,
    visit_start_date as date,
    visit_occurrence_id as record_id,
    source_file,
    source_row
from {{ source('littlefox_raw_omop', 'omop_visit_occurrence') }}
