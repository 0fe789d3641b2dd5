{{ config(enabled=littlefox.is_enabled('noise')) }}

with totals as (
    select
        (select count(*) from {{ ref('littlefox', 'code_blocks') }}) as block_count,
        (select count(*) from {{ ref('littlefox', 'int_member_blocks') }}) as present_count,
        count(*) as member_count,
        count(case when is_case then 1 end) as case_count
    from {{ ref('littlefox', 'cohort') }}
),

recorded_words as (
    select * from {{ ref('littlefox', 'variant_words') }}
    where variant_id = 'clean'
),

cell_counts as (
    select
        noisy.variant_id,
        sum({{ littlefox.count_bits('noisy.bits') }}) as positive_count,
        sum({{ littlefox.count_bits('noisy.bits & recorded_words.bits') }}) as true_positive_count
    from {{ ref('littlefox', 'variant_words') }} as noisy
    left join recorded_words
        on noisy.member_id = recorded_words.member_id and noisy.word_index = recorded_words.word_index
    group by noisy.variant_id
),

label_counts as (
    select
        variant_id,
        count(case when is_case then 1 end) as false_case_count,
        count(case when not is_case then 1 end) as missed_case_count
    from {{ ref('littlefox', 'variant_outcomes') }}
    group by variant_id
),

expected_counts as (
    select
        variant_index,
        cast(sum(cells_expected) as {{ littlefox.type_double() }}) as cells_expected
    from {{ ref('littlefox', 'int_variant_rates') }}
    group by variant_index
),

-- A mechanism's errors are counted in what it changes: the members' labels, or their cells.
counts as (
    select
        variants.*,
        mechanisms.eligible,
        mechanisms.is_uniform,
        expected_counts.cells_expected,
        totals.member_count,
        totals.block_count,
        totals.member_count * case when mechanisms.eligible = 'labels' then 1 else totals.block_count end as cell_count,
        case when mechanisms.eligible = 'labels' then totals.case_count else totals.present_count end as present_count,
        case
            when mechanisms.eligible = 'labels' then totals.case_count - coalesce(label_counts.missed_case_count, 0)
            else coalesce(cell_counts.true_positive_count, 0)
        end as true_positive_count,
        case
            when mechanisms.eligible = 'labels' then coalesce(label_counts.false_case_count, 0)
            else coalesce(cell_counts.positive_count, 0) - coalesce(cell_counts.true_positive_count, 0)
        end as false_positive_count
    from {{ ref('littlefox', 'int_variants') }} as variants
    inner join {{ ref('littlefox', 'noise_mechanisms') }} as mechanisms on variants.mechanism = mechanisms.mechanism
    left join cell_counts on variants.variant_id = cell_counts.variant_id
    left join label_counts on variants.variant_id = label_counts.variant_id
    left join expected_counts on variants.variant_index = expected_counts.variant_index
    cross join totals
),

eligible_counts as (
    select
        *,
        case eligible
            when 'nothing' then 0
            when 'half' then member_count * floor(block_count / 2e0)
            when 'zeros' then cell_count - present_count
            when 'ones' then present_count
            else cell_count
        end as cells_eligible
    from counts
)

select
    variant_id,
    mechanism,
    rate,
    replicate,
    cast(cells_eligible as bigint) as cells_eligible,
    cast(
        present_count - true_positive_count + case when eligible = 'ones' then 0 else false_positive_count end as bigint
    ) as cells_changed,
    case when is_uniform then rate * cells_eligible else coalesce(cells_expected, 0) end as cells_expected,
    cast(true_positive_count as {{ littlefox.type_double() }}) / nullif(present_count, 0) as sensitivity,
    1 - cast(false_positive_count as {{ littlefox.type_double() }})
    / nullif(cell_count - present_count, 0) as specificity,
    cast(true_positive_count as {{ littlefox.type_double() }})
    / nullif(true_positive_count + false_positive_count, 0) as ppv
from eligible_counts
