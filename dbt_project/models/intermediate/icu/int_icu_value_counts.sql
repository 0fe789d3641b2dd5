{{ config(enabled=littlefox.is_enabled('missingness')) }}

with stays as (
    select * from {{ ref('littlefox', 'int_icu_stays') }}
    where split is not null
)

select
    observations.position,
    stays.site,
    stays.split,
    observations.value,
    count(*) as hours
from {{ ref('littlefox', 'int_icu_observations') }} as observations
inner join stays on observations.stay_number = stays.stay_number
group by observations.position, stays.site, stays.split, observations.value
