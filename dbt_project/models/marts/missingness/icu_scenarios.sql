{{ config(enabled=littlefox.is_enabled('missingness')) }}

select
    'observed' as scenario,
    'none' as mechanism,
    cast(0 as {{ littlefox.type_double() }}) as rate,
    cast(coalesce(sum(counts.hours), 0) as bigint) as observations,
    cast(0 as bigint) as observations_dropped
from {{ ref('littlefox', 'int_icu_value_counts') }} as counts
inner join {{ ref('littlefox', 'icu_variables') }} as variables on counts.position = variables.position
where
    variables.is_model_input
    and counts.split in (
        select stays.split from {{ ref('littlefox', 'int_icu_stays') }} as stays
        where stays.is_tested
    )
union all
select
    scenarios.scenario,
    scenarios.mechanism,
    scenarios.rate,
    count(*) as observations,
    count(case when {{ littlefox.is_observation_dropped('thinning', 'scenarios') }} then 1 end) as observations_dropped
from {{ ref('littlefox', 'int_icu_thinning') }} as thinning
cross join {{ ref('littlefox', 'int_icu_shift_scenarios') }} as scenarios
group by scenarios.scenario, scenarios.mechanism, scenarios.rate
