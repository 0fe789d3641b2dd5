{{ config(enabled=littlefox.is_enabled('noise')) }}

with with_history as (
    select
        selected.*,
        count(case when selected.is_case then 1 end) over (partition by selected.match_id) as cases,
        count(case when not selected.is_case then 1 end) over (partition by selected.match_id) as controls
    from {{ littlefox.get_selection_model() }} as selected
    where selected.person_id in (select history.person_id from {{ ref('littlefox', 'int_history') }} as history)
),

-- What is split is the matched set or, in the paper's design, the person, with cases and controls apart.
members as (
    select
        *,
        coalesce(match_id, person_id) as split_unit,
        match_id is null and is_case as stratum
    from with_history
    where match_id is null or (cases > 0 and controls > 0)
),

ranked as (
    select
        *,
        dense_rank() over (partition by stratum order by {{ littlefox.compute_keyed_hash('split', ['split_unit']) }}, split_unit) as split_rank
    from members
)

select
    ranked.person_id,
    ranked.is_case,
    ranked.index_date,
    cast(year(ranked.index_date) - people.birth_year as int) as age,
    people.sex,
    case
        when
            ranked.split_rank
            <= max(ranked.split_rank) over (partition by ranked.stratum) * {{ littlefox.get_parameter('test_share') | float }} + 0.5
            then 'test'
        else 'train'
    end as split,
    ranked.match_id,
    ranked.history_start,
    ranked.history_end
from ranked
inner join {{ ref('littlefox', 'int_candidates') }} as people on ranked.person_id = people.person_id
