{{ config(enabled=littlefox.is_enabled('missingness') and var('littlefox_icu_features')) }}

select
    stays.stay_id,
    stays.age,
    stays.sex,
    stays.height,
    stays.prior_hours,
    icu_types.icu_type_rank
from {{ ref('littlefox', 'icu_stays') }} as stays
left join {{ ref('littlefox', 'icu_type_ranks') }} as icu_types on stays.icu_type = icu_types.icu_type
