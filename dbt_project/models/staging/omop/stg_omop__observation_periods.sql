{{ config(enabled=littlefox.is_enabled('noise', 'omop'), tags='noise') }}

select
    person_id,
    observation_period_start_date as start_date,
    observation_period_end_date as end_date,
    source_file,
    source_row
from {{ source('littlefox_raw_omop', 'omop_observation_period') }}
