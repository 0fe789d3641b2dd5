{{ config(enabled=littlefox.is_enabled('noise', 'flat'), tags='noise') }}

select
    person_id,
    -- A null end_date is an open period, so a row whose end_date is unreadable is rejected through its start_date.
    case when end_date__text is null then start_date end as start_date,
    end_date,
    source_file,
    source_row
from {{ source('littlefox_raw_flat', 'flat_observation_periods') }}
