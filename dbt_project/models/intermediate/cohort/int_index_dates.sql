{{ config(enabled=littlefox.is_enabled('noise')) }}

with people as (
    select
        *,
        first_outcome is not null as is_case,
        -- Single-visit data, such as a discharge survey, has no time axis on which to match.
        {{ littlefox.get_history_offset_days() }} = 0
        and count(case when first_record = last_record then 1 end) over ()
        >= 0.9 * count(first_record) over () as is_single_visit
    from {{ ref('littlefox', 'int_person_records') }}
),

-- The period that decides eligibility: for a case, the one that holds the index date. For anyone else it is the
-- longest in the paper's design, and in the matched design the last that is long enough, where they are oldest.
observed as (
    select
        people.*,
        periods.observed_from,
        periods.observed_to,
        row_number() over (
            partition by people.person_id
            order by
                case when people.first_outcome between periods.observed_from and periods.observed_to then 0 else 1 end,
                {% if littlefox.is_matched() -%}
                    least(
                        {{ littlefox.count_days('periods.observed_from', 'periods.observed_to') }},
                        {{ littlefox.get_parameter('min_prior_days') | int }}
                    ) desc,
                {%- else -%}
                    periods.period_days desc,
                {%- endif %}
                periods.observed_from desc
        ) as preference
    from people
    inner join {{ ref('littlefox', 'int_observed_periods') }} as periods on people.person_id = periods.person_id
)

select
    *,
    case
        when is_case then first_outcome
        -- A matched control takes their case's date later; until then, this is the last date they could take.
        when {{ littlefox.is_matched() }} and not is_single_visit then observed_to
        else last_visit
    end as index_date
from observed
where preference = 1
