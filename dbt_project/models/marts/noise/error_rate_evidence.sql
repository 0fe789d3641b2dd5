{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set rates = ['sensitivity', 'specificity', 'ppv'] %}
{% set distributions = [
    'sensitivity_distribution', 'specificity_distribution', 'ppv_distribution', 'npv_distribution',
] %}

with given as (
    {{ littlefox.select_user_table('error_rates', dict(
        dict.fromkeys(['block_id', 'applies_to', 'subgroup', 'level'] + distributions, 'string'),
        **dict.fromkeys(rates, 'double')
    )) }}
),

by_block as (
    select
        blocks.block_id as target_id,
        given.*
    from given
    inner join {{ ref('littlefox', 'int_evidence_blocks') }} as blocks on given.block_id = blocks.written_id
    union all
    select
        blocks.block_id as target_id,
        given.*
    from given
    cross join {{ ref('littlefox', 'code_blocks') }} as blocks
    where given.block_id is null
),

strata as (
    select true as is_case
    union all
    select false as is_case
),

-- A row that names the block overrides one for every block, and then one that names the group overrides one for all.
applicable as (
    select
        by_block.*,
        strata.is_case,
        row_number() over (
            partition by by_block.subgroup, lower(by_block.level), by_block.target_id, strata.is_case
            order by by_block.block_id is null, by_block.applies_to = 'all', by_block.block_id
        ) as preference
    from by_block
    inner join strata on by_block.applies_to in ('all', case when strata.is_case then 'cases' else 'controls' end)
)

select
    subgroup,
    level,
    target_id as block_id,
    is_case,
    applies_to,
    {{ (rates + distributions) | join(', ') }}
from applicable
where preference = 1
