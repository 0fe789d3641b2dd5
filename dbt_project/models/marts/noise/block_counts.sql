{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    blocks.block_id,
    blocks.position,
    count(case when cohort.is_case then 1 end) as cases,
    count(case when not cohort.is_case then 1 end) as controls
from {{ ref('littlefox', 'code_blocks') }} as blocks
left join {{ ref('littlefox', 'block_features') }} as features on blocks.block_id = features.block_id
left join {{ ref('littlefox', 'cohort') }} as cohort on features.member_id = cohort.member_id
group by blocks.block_id, blocks.position
