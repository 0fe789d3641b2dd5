{{ config(enabled=littlefox.is_enabled('noise')) }}

with variants as (
    select
        variant_id,
        rate,
        {{ littlefox.select_draw_keys('label', ['replicate']) }}
    from {{ ref('littlefox', 'int_variants') }}
    where mechanism = 'outcome'
)

select
    variants.variant_id,
    members.member_id,
    not members.is_case as is_case
from {{ ref('littlefox', 'int_members') }} as members
cross join variants
where {{ littlefox.draw_cell('members', 'variants') }} < variants.rate
