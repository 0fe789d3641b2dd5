{{ config(enabled=littlefox.is_enabled('missingness')) }}

with deaths as (
    select stay_id from {{ ref('littlefox', 'icu_labels') }}
    where task = 'mortality' and label = 1
)

select
    stays.site,
    stays.split,
    cast(ceil(stays.length_of_stay) as int) as days,
    count(*) as stays,
    count(deaths.stay_id) as deaths
from {{ ref('littlefox', 'icu_stays') }} as stays
left join deaths on stays.stay_id = deaths.stay_id
group by stays.site, stays.split, cast(ceil(stays.length_of_stay) as int)
