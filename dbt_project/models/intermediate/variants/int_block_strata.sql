{{ config(enabled=littlefox.is_enabled('noise'), materialized='view') }}

with strata as (
    select
        is_case,
        count(*) as member_count
    from {{ ref('littlefox', 'cohort') }}
    group by is_case
)

select
    counts.block_id,
    strata.is_case,
    strata.member_count,
    case when strata.is_case then counts.cases else counts.controls end as present_count,
    sum(strata.member_count) over (partition by counts.block_id) as total_member_count,
    counts.cases + counts.controls as total_present_count
from {{ ref('littlefox', 'block_counts') }} as counts
cross join strata
