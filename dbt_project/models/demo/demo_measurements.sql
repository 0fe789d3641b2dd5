{{ config(enabled=littlefox.is_enabled('missingness', 'demo'), tags='missingness', materialized='table') }}

-- Values depend on acuity. Ordering depends on acuity and on the staff's concern, which affects no value.
with variables as (
    select listed.* from (
        values
        ('HR', 86e0, 14e0, 0.3e0, 0.9e0, 0.85e0, 0.05e0),
        ('MAP', 80e0, 11e0, -0.25e0, 0.85e0, 0.8e0, 0.05e0),
        ('Resp', 19e0, 3.5e0, 0.25e0, 0.8e0, 0.7e0, 0.05e0),
        ('Temp', 37e0, 0.6e0, 0.3e0, 0.3e0, 0.3e0, 0.2e0),
        ('Lactate', 2.6e0, 0.5e0, 0.6e0, 0.08e0, 0.05e0, 0.8e0),
        ('pH', 7.38e0, 0.06e0, -0.4e0, 0.12e0, 0.07e0, 0.7e0),
        ('Creatinine', 1.4e0, 0.28e0, 0.5e0, 0.07e0, 0.07e0, 0.4e0),
        ('WBC', 12e0, 2.4e0, 0.5e0, 0.07e0, 0.06e0, 0.4e0)
    ) as listed (variable, mean, sd, severity_slope, rate_a, rate_b, order_slope)
),

slots as (
    select
        variables.*,
        hours.n as hour
    from variables
    cross join {{ littlefox.generate_numbers(36) }} as hours
),

order_keys as (
    select
        *,
        {{ littlefox.select_draw_keys('icu_order', ['variable', 'hour']) }}
    from slots
),

value_keys as (
    select
        *,
        {{ littlefox.select_draw_keys('icu_value', ['variable', 'hour']) }}
    from slots
),

patients as (
    select
        *,
        {{ littlefox.select_draw_keys('icu_patient', ['stay_id']) }}
    from {{ ref('littlefox', 'demo_patients') }}
),

cells as (
    select
        patients.stay_id,
        patients.concern,
        order_keys.hour,
        order_keys.variable,
        order_keys.mean,
        order_keys.sd,
        order_keys.severity_slope,
        order_keys.order_slope,
        case when patients.site = 'a' then order_keys.rate_a else order_keys.rate_b end as rate,
        -- Acuity rises linearly over the ten hours before the onset of sepsis.
        patients.severity + case
            when patients.onset_hour is null then 0
            else 0.3e0 * least(greatest(order_keys.hour - patients.onset_hour + 10, 0), 10)
        end as acuity,
        {{ littlefox.draw_cell('patients', 'order_keys') }} as order_draw,
        {{ littlefox.draw_cell('patients', 'value_keys') }} as value_draw
    from patients
    inner join order_keys on patients.hours > order_keys.hour
    inner join value_keys on order_keys.variable = value_keys.variable and order_keys.hour = value_keys.hour
)

select
    stay_id,
    hour + 0.5e0 as elapsed,
    variable,
    floor(100 * (mean + sd * (severity_slope * acuity + {{ littlefox.draw_logistic('value_draw') }})))
    / 1e2 as value,
    cast(null as {{ littlefox.type_string() }}) as value_text,
    cast(null as {{ littlefox.type_string() }}) as unit,
    false as is_outside_stay,
    cast(null as {{ littlefox.type_string() }}) as source_file,
    cast(null as bigint) as source_row
from cells
where order_draw < rate * exp(order_slope * (0.4e0 * acuity + concern))
