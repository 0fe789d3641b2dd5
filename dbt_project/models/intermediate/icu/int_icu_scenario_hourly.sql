{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view', tags=['variants']) }}

-- noqa: disable=LT02
with stays as (
    select * from {{ ref('littlefox', 'int_icu_stays') }}
),

scenarios as (
    select * from {{ ref('littlefox', 'int_icu_shift_scenarios') }}
),

training_scenarios as (
    select * from {{ ref('littlefox', 'icu_training_scenarios') }}
),

test_stays as (
    select
        scenarios.scenario,
        'test' as role,
        stays.*
    from stays
    cross join scenarios
    where stays.is_tested
),

test_observations as (
    select
        scenarios.scenario,
        thinning.*
    from {{ ref('littlefox', 'int_icu_thinning') }} as thinning
    cross join scenarios
    where not {{ littlefox.is_observation_dropped('thinning', 'scenarios') }}
),

training_stays as (
    select
        training_scenarios.scenario,
        training_scenarios.rate,
        'train' as role,
        stays.*
    from stays
    cross join training_scenarios
    where stays.split = 'train'
),

-- Each scenario has its own draws, independent of those that thin the test stays.
training_observations as (
    select
        training_stays.scenario,
        observations.*
    from {{ ref('littlefox', 'int_icu_observations') }} as observations
    inner join training_stays on observations.stay_number = training_stays.stay_number
    where
        {{ littlefox.draw_uniform('icu_training_thinning', [
            'training_stays.scenario', 'training_stays.stay_id', 'observations.hour', 'observations.position'
        ]) }} >= training_stays.rate
)

{% set inputs = littlefox.list_model_inputs() %}
{% for prefix, parameter in [('test', 'shift_rates'), ('training', 'training_rates')] %}
    {% if littlefox.get_parameter(parameter) %}
        {{ littlefox.pivot_observations(
            prefix ~ '_stays', prefix ~ '_observations', inputs, ['scenario', 'role', 'stay_id'], ['scenario', 'stay_number']
        ) }}
        union all
    {% endif %}
{% endfor %}
select
    'observed' as scenario,
    'any' as role,
    hourly.*
from {{ ref('littlefox', 'icu_hourly') }} as hourly
