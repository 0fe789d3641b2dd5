{{ config(enabled=littlefox.is_enabled('missingness', 'demo'), tags='missingness') }}

with patients as (
    select * from {{ ref('littlefox', 'demo_patients') }}
),

patient_hours as (
    select
        *,
        {{ littlefox.explode_range('0', 'hours - 1') }} as hour
    from patients
)

select
    stay_id,
    'sepsis_hourly' as task,
    cast(hour as {{ littlefox.type_double() }}) as elapsed,
    -- As in PhysioNet 2019, the label starts six hours before the onset.
    case when hour >= onset_hour - 6 then 1 else 0 end as label,
    source_file,
    source_row
from patient_hours
union all
select
    stay_id,
    'mortality' as task,
    cast(null as {{ littlefox.type_double() }}) as elapsed,
    case when died then 1 else 0 end as label,
    source_file,
    source_row
from patients
union all
select
    stay_id,
    'sepsis' as task,
    cast(null as {{ littlefox.type_double() }}) as elapsed,
    case when onset_hour is not null then 1 else 0 end as label,
    source_file,
    source_row
from patients
union all
{{ littlefox.select_short_stay_labels('patients') }}
