{{ config(enabled=littlefox.is_enabled('noise', 'demo'), tags='noise', materialized='table') }}

{% set days = littlefox.get_parameter('demo_years') | int * 365 %}

with numbered as (
    select concat('demo-', cast(n + 1 as {{ littlefox.type_string() }})) as person_id
    from {{ littlefox.generate_numbers(littlefox.get_parameter('demo_people')) }} as numbers
),

people as (
    select
        person_id,
        1925 + cast(floor({{ littlefox.draw_uniform('demo_birth', ['person_id']) }} * 30) as int) as birth_year,
        case when {{ littlefox.draw_uniform('demo_sex', ['person_id']) }} < 0.55e0 then 'F' else 'M' end as sex,
        -- Observation starts in the first 40% of the years and ends in the last 30%.
        floor({{ littlefox.draw_uniform('demo_joins', ['person_id']) }} * 0.4e0 * {{ days }}) as entry_day,
        {{ days }} - floor({{ littlefox.draw_uniform('demo_leaves', ['person_id']) }} * 0.3e0 * {{ days }}) as exit_day,
        {{ littlefox.select_draw_keys('demo_person', ['person_id']) }}
    from numbered
)

select
    person_id,
    birth_year,
    sex,
    cast(null as date) as death_date,
    cast(null as {{ littlefox.type_string() }}) as source_file,
    cast(null as bigint) as source_row,
    {{ littlefox.add_days("cast('2022-12-31' as date)", 'entry_day - ' ~ days) }} as start_date,
    cast(exit_day - entry_day as int) as days,
    cast(floor(
        {{ littlefox.get_parameter('demo_diagnoses_per_person') | int }}
        * (0.5e0 + {{ littlefox.draw_uniform('demo_use', ['person_id']) }}) + 0.5e0
    ) as int) as acute_diagnosis_count,
    key_a,
    key_b
from people
