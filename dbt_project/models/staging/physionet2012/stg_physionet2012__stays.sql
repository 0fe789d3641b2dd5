{{ config(enabled=littlefox.is_enabled('missingness', 'physionet2012'), tags='missingness', materialized='table') }}

with descriptors as (
    select
        site,
        stay_id,
        source_file,
        max(case when parameter = 'Age' then value end) as age,
        max(case when parameter = 'Gender' then value end) as gender,
        max(case when parameter = 'Height' then value end) as height,
        max(case when parameter = 'ICUType' then value end) as icu_type,
        bool_or(not is_descriptor and not is_admission_weight) as has_series
    from {{ ref('littlefox', 'stg_physionet2012__lines') }}
    group by site, stay_id, source_file
),

outcomes as (
    select * from {{ source('littlefox_raw_icu', 'physionet2012_outcomes') }}
)

select
    descriptors.stay_id,
    cast(null as {{ littlefox.type_string() }}) as person_id,
    descriptors.site,
    descriptors.age,
    case descriptors.gender when 0 then 'F' when 1 then 'M' end as sex,
    case descriptors.icu_type
        when 1 then 'coronary'
        when 2 then 'cardiac surgery'
        when 3 then 'medical'
        when 4 then 'surgical'
    end as icu_type,
    descriptors.height,
    cast(null as {{ littlefox.type_double() }}) as prior_hours,
    nullif(outcomes.length_of_stay, -1) as length_of_stay,
    -- A record covers the first 48 hours. One with descriptors only covers none, which leaves it out of the study.
    case when descriptors.has_series then 0e0 end as start_hour,
    case when descriptors.has_series then 48e0 end as end_hour,
    cast(null as date) as admitted_on,
    descriptors.source_file,
    cast(null as bigint) as source_row
from descriptors
left join outcomes on descriptors.stay_id = outcomes.recordid
