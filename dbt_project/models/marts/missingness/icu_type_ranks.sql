{{ config(enabled=littlefox.is_enabled('missingness'), tags=['fitted']) }}

select
    icu_type,
    cast(row_number() over (order by count(*) desc, icu_type asc) as bigint) as icu_type_rank
from {{ ref('littlefox', 'icu_stays') }}
where split = 'train'
group by icu_type
