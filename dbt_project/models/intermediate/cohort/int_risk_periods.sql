{{ config(enabled=littlefox.is_enabled('noise') and littlefox.is_matched()) }}

{% set reference_date = "cast('2000-01-01' as date)" %}

with people as (
    select
        *,
        {{ littlefox.assign_split('person_id', 'is_case') }} as split,
        {{ littlefox.compute_keyed_hash('match', ['person_id']) }} as sort_key
    from {{ ref('littlefox', 'int_candidates') }}
    where left_at_step is null
)

select
    people.person_id,
    people.sex,
    people.birth_year,
    people.split,
    people.sort_key,
    periods.observed_from,
    greatest(
        {{ littlefox.add_days('periods.observed_from', littlefox.get_parameter('min_prior_days') | int) }},
        {{ littlefox.add_days('people.first_history', littlefox.get_history_offset_days()) }}
    ) as at_risk_from,
    least(periods.observed_to, people.death_date, {{ littlefox.add_days('people.first_evidence', -1) }}) as at_risk_to,
    case when people.is_case and people.observed_from = periods.observed_from then people.index_date end as case_date
from people
inner join {{ ref('littlefox', 'int_observed_periods') }} as periods on people.person_id = periods.person_id
where not people.is_single_visit
union all
-- Single visits are moved to one date, at the same age, so that they match on sex and age alone.
select
    person_id,
    sex,
    2000 - (extract(year from index_date) - birth_year) as birth_year,
    split,
    sort_key,
    {{ reference_date }} as observed_from,
    {{ reference_date }} as at_risk_from,
    case when not is_case then {{ reference_date }} end as at_risk_to,
    case when is_case then {{ reference_date }} end as case_date
from people
where is_single_visit
