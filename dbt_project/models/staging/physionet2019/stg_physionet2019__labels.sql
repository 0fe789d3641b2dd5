{{ config(enabled=littlefox.is_enabled('missingness', 'physionet2019'), tags='missingness') }}

with hourly as (
    select
        stay_id,
        'sepsis_hourly' as task,
        iculos - 1 as elapsed,
        case sepsislabel when 0 then 0 when 1 then 1 end as label,
        cast(source_file as {{ littlefox.type_string() }}) as source_file,
        source_row
    from {{ source('littlefox_raw_icu', 'physionet2019_records') }}
)

select * from hourly
union all
select
    stay_id,
    'sepsis' as task,
    cast(null as {{ littlefox.type_double() }}) as elapsed,
    max(label) as label,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    cast(null as bigint) as source_row
from hourly
group by stay_id, source_file
