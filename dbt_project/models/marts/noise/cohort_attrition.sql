{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set matched = littlefox.is_matched() %}
{% set offset_days = littlefox.get_history_offset_days() %}
{% set outcome_dates = littlefox.get_parameter('min_outcome_codes') | int %}
{% set prior_days = littlefox.get_parameter('min_prior_days') | int %}
{% set ratio = littlefox.get_parameter('control_ratio') | int %}
{% set start_date = modules.datetime.date.fromisoformat(littlefox.get_parameter('start_date') | string) %}

{#- The steps in the order of int_candidates.left_at_step. One that the settings disable has no description. -#}
{% set steps = {
    'source': 'People in the source',
    'has_record': 'With a record, and no outcome before ' ~ start_date,
    'confirmed': outcome_dates > 1 and 'Cases with outcome codes on at least ' ~ outcome_dates ~ ' dates',
    'age': 'Aged ' ~ littlefox.get_parameter('min_age') | int ~ ' or more at the index date',
    'observed': (prior_days and 'Observed for ' ~ prior_days ~ ' days before the index date')
        or (matched and 'Under observation at the index date'),
    'history': 'With any history ' ~ ('before' if offset_days else 'up to') ~ ' the index date',
    ('matched' if matched else 'sampled'):
        ('Matched on sex, age and index date, 1:' if matched else 'Controls sampled at 1:') ~ ratio,
    'window_history': matched and 'With history in the look-back of their matched set',
} %}

with steps as (
    {% for step_id, description in steps.items() -%}
        select
            {{ loop.index }} as step,
            '{{ step_id }}' as step_id,
            '{{ description or "" }}' as description
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Up to step 6 the rows are people. After it they are members, and a person can be several.
remaining as (
    select
        steps.step,
        people.is_case
    from {{ ref('littlefox', 'int_candidates') }} as people
    inner join steps on steps.step < coalesce(people.left_at_step, 7)
    union all
    select
        7 as step,
        is_case
    from {{ littlefox.get_selection_model() }}
    where control_rank <= {{ ratio }}
    union all
    select
        8 as step,
        is_case
    from {{ ref('littlefox', 'cohort') }}
),

design as (
    select
        count(case when is_single_visit then 1 end) > 0 as is_single_visit,
        count(case when first_evidence is not null and not is_case then 1 end) > 0 as has_unconfirmed_outcome
    from {{ ref('littlefox', 'int_candidates') }}
)

select
    cast(row_number() over (order by steps.step) as int) as step,
    case
        when design.has_unconfirmed_outcome and steps.step_id = 'has_record'
            then concat(replace(steps.description, ' and', ''), ', and no unconfirmed outcome')
        when design.is_single_visit then replace(steps.description, 'sex, age and index date', 'sex and age')
        else steps.description
    end as description,
    count(case when remaining.is_case then 1 end) as cases,
    count(case when not remaining.is_case then 1 end) as controls,
    steps.step_id
from steps
cross join design
left join remaining on steps.step = remaining.step
where steps.description != ''
group by steps.step, steps.step_id, steps.description, design.is_single_visit, design.has_unconfirmed_outcome
