{{ config(enabled=littlefox.is_enabled('missingness', 'physionet2019'), tags='missingness') }}

select
    stay_id,
    cast(null as {{ littlefox.type_string() }}) as person_id,
    cast(site as {{ littlefox.type_string() }}) as site,
    max(age) as age,
    case max(gender) when 0 then 'F' when 1 then 'M' end as sex,
    case when max(unit1) = 1 then 'medical' when max(unit2) = 1 then 'surgical' end as icu_type,
    cast(null as {{ littlefox.type_double() }}) as height,
    -max(hospadmtime) as prior_hours,
    cast(null as {{ littlefox.type_double() }}) as length_of_stay,
    min(iculos) - 1 as start_hour,
    max(iculos) as end_hour,
    cast(null as date) as admitted_on,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    cast(null as bigint) as source_row
from {{ source('littlefox_raw_icu', 'physionet2019_records') }}
group by stay_id, site, source_file
