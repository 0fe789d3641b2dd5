{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

-- The indentation rule cannot follow a list that a loop writes.
-- noqa: disable=LT02
{% set inputs = littlefox.icu_inputs() %}

with scales as (
    select
        {%- for input in inputs %}
            max(case when position = {{ input.position }} then mean end) as mean_{{ input.position }},
            -- A variable that is constant in training keeps its scale.
            max(case when position = {{ input.position }} then coalesce(nullif(sd, 0), 1) end)
                as sd_{{ input.position }},
        {%- endfor %}
        count(*) as variables
    from {{ ref('littlefox', 'icu_variables') }}
)

select
    hourly.scenario,
    hourly.split,
    hourly.stay_id,
    hourly.hour
    {%- for input in inputs %},
        (hourly.{{ input.column }} - scales.mean_{{ input.position }})
        / scales.sd_{{ input.position }} as {{ input.column }},
        hourly.{{ input.name }}_observed
    {%- endfor %}
from {{ ref('littlefox', 'int_icu_scenario_hourly') }} as hourly
cross join scales
