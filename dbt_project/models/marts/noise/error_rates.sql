{{ config(enabled=littlefox.is_enabled('noise')) }}

with applicable as (
    select
        given.*,
        case when given.applies_to = 'all' then strata.total_present_count else strata.present_count end
            as present_count,
        case when given.applies_to = 'all' then strata.total_member_count else strata.member_count end as member_count
    from {{ ref('littlefox', 'error_rate_evidence') }} as given
    inner join {{ ref('littlefox', 'int_block_strata') }} as strata
        on given.block_id = strata.block_id and given.is_case = strata.is_case
    where given.subgroup = ''
)

select
    block_id,
    is_case,
    applies_to,
    sensitivity,
    coalesce(specificity, {{ littlefox.compute_specificity('sensitivity', 'ppv', 'present_count', 'member_count') }})
        as specificity,
    ppv
from applicable
