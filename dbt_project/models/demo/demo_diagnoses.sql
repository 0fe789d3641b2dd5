{{ config(enabled=littlefox.is_enabled('noise', 'demo'), tags='noise', materialized='table') }}

with people as (
    select * from {{ ref('littlefox', 'demo_people') }}
),

conditions as (
    select
        *,
        {{ littlefox.select_draw_keys('demo_condition', ['condition']) }},
        sum(case when prevalence is null then 1 else 0 end) over () as acute_condition_count
    from {{ ref('littlefox', 'demo_conditions') }}
),

slots as (
    select n
    from {{ littlefox.generate_numbers(littlefox.get_parameter('demo_diagnoses_per_person') | int * 2) }} as numbers
),

day_slots as (
    select
        n,
        {{ littlefox.select_draw_keys('demo_day', ['n']) }}
    from slots
),

code_slots as (
    select
        n,
        (select max(conditions.acute_condition_count) from conditions) as condition_count,
        {{ littlefox.select_draw_keys('demo_code', ['n']) }}
    from slots
),

-- Acute conditions occur on random days, independently of the outcome. Lower condition numbers are more frequent.
acute_records as (
    select
        people.person_id,
        {{ littlefox.add_days(
            'people.start_date', 'floor(' ~ littlefox.draw_cell('people', 'day_slots') ~ ' * people.days)'
        ) }} as date,
        cast(floor(power({{ littlefox.draw_cell('people', 'code_slots') }}, 2) * code_slots.condition_count) as int)
            as condition
    from people
    inner join day_slots on people.acute_diagnosis_count > day_slots.n
    inner join code_slots on day_slots.n = code_slots.n
),

-- Chronic conditions are the planted risk factors. They are recorded once a year.
chronic as (
    select
        people.person_id,
        people.start_date,
        people.days,
        people.key_a % 365 as first_day,
        conditions.condition,
        {{ 'ln(conditions.odds_ratio)' if littlefox.get_parameter('demo_planted_effects') else '0e0' }} as effect
    from people
    cross join conditions
    where {{ littlefox.draw_cell('people', 'conditions') }} < conditions.prevalence
),

chronic_records as (
    select
        chronic.person_id,
        {{ littlefox.add_days('chronic.start_date', 'chronic.first_day + years.n * 365') }} as date,
        chronic.condition
    from chronic
    inner join {{ littlefox.generate_numbers(littlefox.get_parameter('demo_years')) }} as years
        on chronic.first_day + years.n * 365 <= chronic.days
),

planted_risk as (
    select
        person_id,
        cast(sum(cast(effect as decimal(12, 9))) as {{ littlefox.type_double() }}) as log_odds
    from chronic
    group by person_id
),

onsets as (
    select
        people.person_id,
        {{ littlefox.add_days(
            'people.start_date',
            'floor(' ~ littlefox.draw_uniform('demo_onset', ['people.person_id']) ~ ' * people.days)'
        ) }} as date
    from people
    left join planted_risk on people.person_id = planted_risk.person_id
    where
        {{ littlefox.draw_uniform('demo_outcome', ['people.person_id']) }}
        < 1 / (1 + exp(2.9e0 - 0.05e0 * (1940 - people.birth_year) - coalesce(planted_risk.log_odds, 0)))
),

condition_records as (
    select * from acute_records
    union all
    select * from chronic_records
),

records as (
    select
        condition_records.person_id,
        condition_records.date,
        conditions.icd9_code,
        conditions.icd10_code
    from condition_records
    inner join conditions on condition_records.condition = conditions.condition
    union all
    select
        person_id,
        date,
        '331.0' as icd9_code,
        'G30.9' as icd10_code
    from onsets
)

select
    person_id,
    date,
    case when date < {{ littlefox.get_icd10_start() }} then icd9_code else icd10_code end as code,
    case when date < {{ littlefox.get_icd10_start() }} then 'ICD9CM' else 'ICD10CM' end as code_system,
    cast(null as {{ littlefox.type_string() }}) as concept_id,
    'diagnosis' as domain,
    cast(null as {{ littlefox.type_string() }}) as status,
    cast(null as int) as position,
    cast(null as {{ littlefox.type_string() }}) as visit_type,
    cast(null as {{ littlefox.type_string() }}) as source_file,
    cast(null as bigint) as source_row
from records
