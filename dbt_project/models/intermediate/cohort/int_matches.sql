{{ config(enabled=littlefox.is_enabled('noise') and littlefox.is_matched()) }}

{#-
    Incidence-density sampling, at a cost that is linear in the person-years and not in the pairs. A stratum is one sex,
    birth year, split and calendar year, sorted by entry date and then at random. A case looks for controls among its
    `search_radius` neighbours on each side. Only a case that finds too few is compared with its whole risk set.
-#}
{% set control_count = [
    littlefox.get_parameter('control_ratio') | int, littlefox.get_parameter('finding_control_ratio') | int
] | max %}
{% set search_radius = 2 * control_count + 6 %}
{% set is_at_risk = 'cases.case_date between controls.at_risk_from and controls.at_risk_to' %}
{% set pair_columns -%}
    cases.period_index as case_index,
    controls.period_index as control_index,
    case when cases.split = controls.split then 0 else 1 end as split_distance,
    abs(cases.birth_year - controls.birth_year) as age_distance,
    abs({{ littlefox.count_days('cases.observed_from', 'controls.observed_from') }}) as entry_distance,
    {{ littlefox.draw_cell_integer('cases', 'controls') }} as draw
{%- endset %}

with periods as {{ littlefox.materialize_cte() }} (
    select
        *,
        cast(row_number() over (order by observed_from, sort_key, person_id) as int) as period_index,
        sort_key % 2147483647 as key_a,
        sort_key % 2147483629 as key_b,
        greatest(
            cast(extract(year from at_risk_from) as int), birth_year + {{ littlefox.get_parameter('min_age') | int }}
        ) as first_year,
        cast(extract(year from coalesce(case_date, at_risk_to)) as int) as last_year
    from {{ ref('littlefox', 'int_risk_periods') }}
    where at_risk_from <= coalesce(case_date, at_risk_to)
),

period_years as (
    select
        period_index,
        sex,
        birth_year,
        split,
        {{ littlefox.explode_range('first_year', 'last_year') }} as calendar_year
    from periods
    where first_year <= last_year
),

-- Rows are numbered through all strata, so that a neighbour is found by one integer.
positions as {{ littlefox.materialize_cte() }} (
    select
        *,
        row_number() over (order by calendar_year, sex, birth_year, split, period_index) as sort_position
    from period_years
),

cases as {{ littlefox.materialize_cte() }} (
    select
        periods.*,
        positions.sort_position
    from periods
    inner join positions
        on periods.period_index = positions.period_index and periods.last_year = positions.calendar_year
    where periods.case_date is not null
),

neighbours as (
    select
        period_index,
        last_year,
        {{ littlefox.explode_range('sort_position - ' ~ search_radius, 'sort_position + ' ~ search_radius) }}
            as sort_position
    from cases
),

nearby_pairs as {{ littlefox.materialize_cte() }} (
    select {{ pair_columns }}
    from neighbours
    inner join positions
        on neighbours.sort_position = positions.sort_position and neighbours.last_year = positions.calendar_year
    inner join cases on neighbours.period_index = cases.period_index
    inner join periods as controls on positions.period_index = controls.period_index
    where
        {{ is_at_risk }}
        and cases.sex = controls.sex
        and cases.birth_year = controls.birth_year
        and cases.split = controls.split
),

complete_cases as (
    select case_index
    from nearby_pairs
    group by case_index
    having count(*) >= {{ control_count }}
),

incomplete_cases as (
    select
        cases.*,
        {{ littlefox.explode_range('cases.birth_year - 2', 'cases.birth_year + 2') }} as control_birth_year
    from cases
    left join complete_cases on cases.period_index = complete_cases.case_index
    where complete_cases.case_index is null
),

pairs as (
    select nearby_pairs.*
    from nearby_pairs
    inner join complete_cases on nearby_pairs.case_index = complete_cases.case_index
    union all
    select {{ pair_columns }}
    from incomplete_cases as cases
    inner join positions
        on
            cases.last_year = positions.calendar_year
            and cases.sex = positions.sex
            and cases.control_birth_year = positions.birth_year
    inner join periods as controls on positions.period_index = controls.period_index
    where {{ is_at_risk }}
),

ranked as (
    select
        case_index,
        control_index,
        row_number() over (
            partition by case_index order by split_distance, age_distance, entry_distance, draw, control_index
        ) as control_rank
    from pairs
),

-- The case of a set has rank 0.
members as (
    select * from ranked
    where control_rank <= {{ control_count }}
    union all
    select
        case_index,
        case_index as control_index,
        0 as control_rank
    from ranked
    where control_rank = 1
)

select
    periods.person_id,
    cases.person_id as match_id,
    members.control_rank,
    cases.case_date,
    periods.observed_from,
    periods.split
from members
inner join cases on members.case_index = cases.period_index
inner join periods on members.control_index = periods.period_index
