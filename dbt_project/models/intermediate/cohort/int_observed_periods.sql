{{ config(enabled=littlefox.is_enabled('noise')) }}

with people as (
    select * from {{ ref('littlefox', 'int_person_records') }}
),

data_end as (
    select max(last_record) as last_record from people
),

-- An open period ends with the last record of the data.
closed as (
    select
        periods.person_id,
        periods.start_date,
        case when periods.is_open then greatest(periods.start_date, data_end.last_record) else periods.end_date end
            as end_date
    from {{ ref('littlefox', 'int_observation_periods') }} as periods
    cross join data_end
    where periods.reject_reason is null
),

compared as (
    select
        *,
        max(end_date) over (
            partition by person_id order by start_date, end_date rows between unbounded preceding and 1 preceding
        ) as previous_end_date
    from closed
),

-- A period that neither overlaps nor adjoins an earlier one starts a run. Equal rows are peers, and share their number.
numbered as (
    select
        *,
        sum(case when start_date <= {{ littlefox.add_days('previous_end_date', 1) }} then 0 else 1 end)
            over (partition by person_id order by start_date, end_date) as run_number
    from compared
),

merged as (
    select
        person_id,
        min(start_date) as start_date,
        max(end_date) as end_date
    from numbered
    group by person_id, run_number
    having max(end_date) >= {{ littlefox.get_start_date() }}
)

select
    people.person_id,
    greatest(coalesce(merged.start_date, people.first_record), {{ littlefox.get_start_date() }}) as observed_from,
    least(
        coalesce(merged.end_date, people.last_record), case when people.first_outcome is null then people.death_date end
    ) as observed_to,
    {{ littlefox.count_days('merged.start_date', 'merged.end_date') }} as period_days
from people
left join merged on people.person_id = merged.person_id
