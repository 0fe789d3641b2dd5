{{ config(enabled=littlefox.is_enabled('noise') and littlefox.is_matched()) }}

with people as (
    select * from {{ ref('littlefox', 'int_candidates') }}
),

-- Single-visit findings adjust for age and sex instead of matching, so they use every eligible person.
selected as (
    select
        matches.person_id,
        matches.match_id,
        matches.control_rank,
        matches.split,
        matches.case_date,
        max(matches.observed_from) over (partition by matches.match_id) as last_entry_date,
        min(matches.observed_from) over (partition by matches.match_id) as first_entry_date
    from {{ ref('littlefox', 'int_matches') }} as matches
    inner join people on matches.person_id = people.person_id
    where not people.is_single_visit or matches.control_rank <= {{ littlefox.get_parameter('control_ratio') | int }}
    union all
    select
        risk_periods.person_id,
        cast(null as {{ littlefox.type_string() }}) as match_id,
        cast(null as bigint) as control_rank,
        risk_periods.split,
        cast(null as date) as case_date,
        cast(null as date) as last_entry_date,
        cast(null as date) as first_entry_date
    from {{ ref('littlefox', 'int_risk_periods') }} as risk_periods
    inner join people on risk_periods.person_id = people.person_id
    where people.is_single_visit
),

dated as (
    select
        selected.*,
        coalesce(selected.control_rank = 0, people.is_case) as is_case,
        case when people.is_single_visit then people.index_date else selected.case_date end as index_date,
        -- A set shares the look-back of its last member to enter, unless all entered within a year. Truncating such a
        -- set would remove the first visit, which often lists every chronic condition, from all but one control.
        case
            when people.is_single_visit then people.index_date
            when selected.last_entry_date <= {{ littlefox.add_days('selected.first_entry_date', 365) }}
                then selected.first_entry_date
            else selected.last_entry_date
        end as entry_date
    from selected
    inner join people on selected.person_id = people.person_id
)

select
    cast(row_number() over (order by person_id, match_id nulls first) as {{ littlefox.type_string() }}) as member_id,
    person_id,
    is_case,
    index_date,
    split,
    match_id,
    control_rank,
    greatest(entry_date, {{ littlefox.get_earliest_history_date('index_date') }}) as history_start,
    {{ littlefox.add_days('index_date', -littlefox.get_history_offset_days()) }} as history_end
from dated
