{{ config(enabled=littlefox.is_enabled('missingness', 'physionet2012'), tags='missingness') }}

with outcomes as (
    select
        recordid as stay_id,
        nullif(length_of_stay, -1) as length_of_stay,
        in_hospital_death as died,
        source_file,
        source_row
    from {{ source('littlefox_raw_icu', 'physionet2012_outcomes') }}
)

select
    stay_id,
    'mortality' as task,
    cast(null as {{ littlefox.type_double() }}) as elapsed,
    case died when 0 then 0 when 1 then 1 end as label,
    source_file,
    source_row
from outcomes
union all
{{ littlefox.select_short_stay_labels('outcomes') }}
