{{ config(enabled=littlefox.is_enabled('noise')) }}

-- The indentation rule cannot follow a list that a loop writes.
-- noqa: disable=LT02
with strata as (
    select
        blocks.variant_index,
        blocks.mechanism,
        blocks.rate,
        blocks.chapter,
        blocks.position,
        block_strata.*,
        error_rates.sensitivity,
        error_rates.specificity
    from {{ ref('littlefox', 'int_variant_blocks') }} as blocks
    inner join {{ ref('littlefox', 'int_block_strata') }} as block_strata on blocks.block_id = block_strata.block_id
    left join {{ ref('littlefox', 'error_rates') }} as error_rates
        on block_strata.block_id = error_rates.block_id and block_strata.is_case = error_rates.is_case
),

rates as (
    {% for mechanism, select_rates in littlefox.get_mechanism_macros('select_rates').items() -%}
        select
            variant_index,
            position,
            is_case,
            member_count,
            present_count,
            {{ select_rates() }}
        from strata
        where mechanism = '{{ mechanism }}'
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    variant_index,
    position,
    is_case,
    false_negative_rate,
    false_positive_rate,
    cast(present_count * false_negative_rate + (member_count - present_count) * false_positive_rate as decimal(18, 6))
        as cells_expected
from rates
