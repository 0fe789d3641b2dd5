{{ config(enabled=littlefox.is_enabled('noise')) }}

with people as (
    select
        *,
        {{ littlefox.add_days('index_date', -littlefox.get_history_offset_days()) }} as history_end
    from {{ ref('littlefox', 'int_index_dates') }}
),

with_history as (
    {% if littlefox.get_parameter('lookback_days') | int and not littlefox.is_matched() -%}
        select distinct people.person_id
        from people
        inner join {{ ref('littlefox', 'int_coded_diagnoses') }} as diagnoses on people.person_id = diagnoses.person_id
        where
            diagnoses.is_history
            and diagnoses.date between {{ littlefox.get_earliest_history_date('people.index_date') }} and people.history_end
    {%- else -%}
        select person_id from people
        where first_history <= history_end
    {%- endif %}
)

select
    people.person_id,
    people.is_case,
    people.birth_year,
    people.sex,
    people.death_date,
    people.first_evidence,
    people.index_date,
    people.first_history,
    people.observed_from,
    people.is_single_visit,
    -- The steps are described in cohort_attrition.
    case
        when people.last_record is null or people.first_outcome < {{ littlefox.get_start_date() }} then 2
        when people.first_evidence is not null and not people.is_case then 2
        when people.is_case and people.outcome_dates < {{ littlefox.get_parameter('min_outcome_codes') | int }} then 3
        when extract(year from people.index_date) - people.birth_year < {{ littlefox.get_parameter('min_age') | int }}
            then 4
        when
            {{ littlefox.is_matched() or littlefox.get_parameter('min_prior_days') | int > 0 }}
            and people.index_date not between
            {{ littlefox.add_days('people.observed_from', littlefox.get_parameter('min_prior_days') | int) }}
            and people.observed_to
            then 5
        when with_history.person_id is null then 6
    end as left_at_step
from people
left join with_history on people.person_id = with_history.person_id
