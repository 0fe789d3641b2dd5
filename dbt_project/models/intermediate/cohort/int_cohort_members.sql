{{ config(enabled=littlefox.is_enabled('noise')) }}

with with_history as (
    select
        selected.*,
        count(case when selected.is_case then 1 end) over (partition by selected.match_id) as case_count,
        count(case when not selected.is_case then 1 end) over (partition by selected.match_id) as control_count,
        row_number() over (partition by selected.match_id order by selected.control_rank) - 1 as remaining_rank
    from {{ littlefox.get_selection_model() }} as selected
    where selected.member_id in (select history.member_id from {{ ref('littlefox', 'int_history') }} as history)
),

members as (
    select * from with_history
    where match_id is null or (case_count > 0 and control_count > 0)
),

visit_dates as (
    select
        person_id,
        date
    from {{ ref('littlefox', 'int_visits') }}
    where reject_reason is null
    union distinct
    select
        person_id,
        date
    from {{ ref('littlefox', 'int_diagnoses') }}
    -- The other domains are staged only for some feature sets, which must not change the count.
    where reject_reason is null and domain in ('diagnosis', 'observation', 'outcome')
),

visit_counts as (
    select
        members.member_id,
        count(*) as visit_count
    from members
    inner join visit_dates on members.person_id = visit_dates.person_id
    where visit_dates.date between members.history_start and members.history_end
    group by members.member_id
)

select
    members.member_id,
    members.person_id,
    members.is_case,
    members.index_date,
    cast(extract(year from members.index_date) - people.birth_year as int) as age,
    people.sex,
    members.split,
    members.match_id,
    members.history_start,
    members.history_end,
    cast(coalesce(visit_counts.visit_count, 0) as int) as visit_count,
    people.is_single_visit,
    {% if littlefox.is_matched() -%}
        members.match_id is not null
        and members.remaining_rank <= {{ littlefox.get_parameter('control_ratio') | int }} as in_cohort,
        members.match_id is null or not people.is_single_visit as in_finding_cohort
    {%- else -%}
        true as in_cohort,
        true as in_finding_cohort
    {%- endif %}
from members
inner join {{ ref('littlefox', 'int_candidates') }} as people on members.person_id = people.person_id
left join visit_counts on members.member_id = visit_counts.member_id
