{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set characteristics = [
    ('Age, years', 'mean', 'age'),
    ('Female', 'share', "case when sex = 'F' then 1 else 0 end"),
    ('Index year', 'mean', 'extract(year from index_date)'),
    ('Days from the first diagnosis used to the index date', 'mean', 'history_days'),
    ('Visits in the look-back window', 'mean', 'visit_count'),
    ('Blocks recorded', 'mean', 'blocks'),
] %}

with features as (
    select
        member_id,
        count(*) as blocks,
        min(first_date) as first_date
    from {{ ref('littlefox', 'block_features') }}
    group by member_id
),

members as (
    select
        cohort.*,
        coalesce(features.blocks, 0) as blocks,
        coalesce({{ littlefox.count_days('features.first_date', 'cohort.index_date') }}, 0) as history_days
    from {{ ref('littlefox', 'cohort') }} as cohort
    left join features on cohort.member_id = features.member_id
),

-- The values are whole numbers, so their sums are exact.
measured as (
    {% for name, kind, value in characteristics -%}
        select
            '{{ name }}' as characteristic,
            '{{ kind }}' as kind,
            is_case,
            cast({{ value }} as bigint) as value
        from members
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

moments as (
    select
        characteristic,
        kind,
        is_case,
        count(*) as n,
        sum(value) as total,
        cast(sum(value) as {{ littlefox.type_double() }}) / count(*) as mean,
        cast(sum(value * value) as {{ littlefox.type_double() }}) / count(*) as mean_square
    from measured
    group by characteristic, kind, is_case
)

select
    cases.characteristic,
    cases.kind,
    cases.mean as cases,
    controls.mean as controls,
    cast(case when cases.kind = 'share' then cases.total else cases.n end as bigint) as cases_n,
    cast(case when cases.kind = 'share' then controls.total else controls.n end as bigint) as controls_n,
    (cases.mean - controls.mean) / nullif(sqrt(greatest(
        (cases.mean_square - cases.mean * cases.mean + controls.mean_square - controls.mean * controls.mean) / 2, 0
    )), 0) as standardised_difference
from moments as cases
inner join moments as controls on cases.characteristic = controls.characteristic
where cases.is_case and not controls.is_case
