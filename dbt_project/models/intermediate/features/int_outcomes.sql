{{ config(enabled=littlefox.is_enabled('noise'), post_hook='{{ littlefox.raise_errors(this) }}') }}

{% set max_position = littlefox.get_parameter('max_outcome_position') | int %}
{% set visit_types = littlefox.get_choice('outcome_visit_types', ['inpatient', 'emergency', 'outpatient', 'other']) %}
{% set visit_types = [visit_types] if visit_types is string else visit_types %}
{% set interval_days = littlefox.get_parameter('outcome_interval_days') | int %}
{% set spaced_count = littlefox.get_parameter('min_outcome_codes') | int if interval_days > 1 else 1 %}

with evidence as (
    select
        diagnoses.person_id,
        diagnoses.date,
        diagnoses.reject_reason is null as is_kept,
        codes.is_outcome,
        -- Only the first code of a cell has the cell's position.
        diagnoses.position + case when codes.is_first then 0 else 1 end as position,
        {{ littlefox.parse_visit_type('diagnoses.visit_type') }} as visit_type
    from {{ ref('littlefox', 'int_diagnoses') }} as diagnoses
    inner join {{ ref('littlefox', 'int_codes') }} as codes on {{ littlefox.match_source_code('diagnoses', 'codes') }}
    where codes.is_evidence and diagnoses.person_id is not null
),

qualifying_dates as (
    select distinct
        person_id,
        date
    from evidence
    where
        is_kept and is_outcome
        and ({{ max_position }} = 0 or position <= {{ max_position }})
        and (
            {{ visit_types | length }} = 0
            or visit_type in ('{{ visit_types | join("', '") }}')
        )
),

spaced_1 as (
    select
        person_id,
        min(date) as date,
        count(*) as date_count
    from qualifying_dates
    group by person_id
),

{% for number in range(2, spaced_count + 1) %}
    -- Taking the earliest date that is late enough gives the longest sequence.
    spaced_{{ number }} as (
        select
            previous.person_id,
            min(qualifying_dates.date) as date
        from spaced_{{ number - 1 }} as previous
        inner join qualifying_dates on previous.person_id = qualifying_dates.person_id
        where qualifying_dates.date >= {{ littlefox.add_days('previous.date', interval_days) }}
        group by previous.person_id
    ),
{% endfor %}

people as (
    select
        person_id,
        min(case when is_kept then date else cast('1800-01-01' as date) end) as first_evidence,
        count(position) as position_count,
        count(visit_type) as visit_type_count
    from evidence
    group by person_id
)

select
    people.person_id,
    spaced_1.date as first_outcome,
    {% if spaced_count > 1 -%}
        {% for number in range(1, spaced_count + 1) -%}
            case when spaced_{{ number }}.date is null then 0 else 1 end{{ ' +' if not loop.last }}
        {% endfor %}
    {%- else -%}
        coalesce(spaced_1.date_count, 0)
    {%- endif %} as outcome_dates,
    people.first_evidence,
    case
        when {{ max_position > 0 }} and sum(people.position_count) over () = 0
            then 'cohort.max_outcome_position: no outcome record has a position; add the column `position`'
        when {{ visit_types | length > 0 }} and sum(people.visit_type_count) over () = 0
            then 'cohort.outcome_visit_types: no outcome record has a visit type; add the column `visit_type`'
    end as error_message
from people
{% for number in range(1, spaced_count + 1) -%}
    left join spaced_{{ number }} on people.person_id = spaced_{{ number }}.person_id
{% endfor %}
