{{ config(enabled=littlefox.is_enabled('missingness', 'demo'), tags='missingness', materialized='table') }}

with numbered as (
    select
        concat('stay', lpad(cast(n as {{ littlefox.type_string() }}), 9, '0')) as stay_id,
        case when n % 2 = 0 then 'a' else 'b' end as site
    from {{ littlefox.generate_numbers(littlefox.get_parameter('demo_stays')) }} as numbers
),

draws as (
    select
        stay_id,
        site,
        floor(18 + 72 * sqrt({{ littlefox.draw_uniform('icu_age', ['stay_id']) }})) as age,
        {{ littlefox.draw_logistic(littlefox.draw_uniform('icu_severity', ['stay_id'])) }} as severity,
        {{ littlefox.draw_logistic(littlefox.draw_uniform('icu_concern', ['stay_id'])) }} as concern,
        {{ littlefox.draw_logistic(littlefox.draw_uniform('icu_recovery', ['stay_id'])) }} as recovery,
        18 + {{ littlefox.compute_keyed_hash('icu_hours', ['stay_id']) }} % 19 as hours,
        {{ littlefox.compute_keyed_hash('icu_descriptors', ['stay_id']) }} as descriptors,
        {{ littlefox.draw_uniform('icu_death', ['stay_id']) }} as death_draw,
        {{ littlefox.draw_uniform('icu_sepsis', ['stay_id']) }} as sepsis_draw,
        {{ littlefox.draw_uniform('icu_onset', ['stay_id']) }} as onset_draw
    from numbered
)

select
    stay_id,
    site,
    age,
    severity,
    concern,
    hours,
    case when descriptors % 2 = 0 then 'F' else 'M' end as sex,
    case descriptors % 3 when 0 then 'medical' when 1 then 'surgical' else 'coronary' end as icu_type,
    death_draw < 1 / (1 + exp(2.4e0 - 1.1e0 * severity - 1.1e0 * concern - 0.02e0 * (age - 65))) as died,
    case
        when sepsis_draw < 1 / (1 + exp(1.9e0 - 0.6e0 * severity - 0.6e0 * concern))
            then floor(12 + onset_draw * (hours - 12))
    end as onset_hour,
    case
        when descriptors % 53 > 0 then 2 + floor(exp(1.6e0 + 0.35e0 * severity + 0.55e0 * concern + 0.4e0 * recovery))
    end as length_of_stay,
    cast(null as {{ littlefox.type_string() }}) as source_file,
    cast(null as bigint) as source_row
from draws
