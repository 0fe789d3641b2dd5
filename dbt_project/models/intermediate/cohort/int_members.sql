{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    -- Integers replace the ids while cells are drawn, because they group several times faster.
    cast(row_number() over (order by member_id) as int) as member_index,
    member_id,
    is_case,
    {{ littlefox.select_draw_keys('member', ['member_id']) }}
from {{ ref('littlefox', 'cohort') }}
