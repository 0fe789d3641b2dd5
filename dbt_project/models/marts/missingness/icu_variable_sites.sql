{{ config(enabled=littlefox.is_enabled('missingness')) }}

with variables as (
    select * from {{ ref('littlefox', 'icu_variables') }}
),

stays as (
    select * from {{ ref('littlefox', 'int_icu_stays') }}
    where split is not null
),

-- Implausible values count here: many of them at one site indicate another unit.
value_counts as (
    select
        position,
        site,
        split,
        value,
        hours as frequency,
        0 as implausible
    from {{ ref('littlefox', 'int_icu_value_counts') }}
    where value is not null
    union all
    select
        rejected.position,
        stays.site,
        stays.split,
        rejected.value,
        1 as frequency,
        1 as implausible
    from {{ ref('littlefox', 'int_icu_exceptions') }} as rejected
    inner join stays on rejected.stay_number = stays.stay_number
    where rejected.reason_id = 'implausible_value'
),

ranked as (
    select
        *,
        cast(sum(frequency) over (partition by position, site order by value) as {{ littlefox.type_double() }})
        / cast(sum(frequency) over (partition by position, site) as {{ littlefox.type_double() }}) as site_share,
        cast(
            sum(case when split = 'train' then frequency else 0 end) over (partition by position order by value)
            as {{ littlefox.type_double() }}
        )
        / cast(
            sum(case when split = 'train' then frequency end) over (partition by position)
            as {{ littlefox.type_double() }}
        )
            as training_share
    from value_counts
),

training_ranges as (
    select
        position,
        min(case when training_share >= 0.01 then value end) as low,
        min(case when training_share >= 0.99 then value end) as high
    from ranked
    group by position
),

hours_without_value as (
    select
        position,
        site,
        sum(hours) as hours
    from {{ ref('littlefox', 'int_icu_value_counts') }}
    where value is null
    group by position, site
),

quantiles as (
    select
        ranked.position,
        ranked.site,
        min(case when ranked.site_share >= 0.05 then ranked.value end) as p05,
        min(case when ranked.site_share >= 0.25 then ranked.value end) as p25,
        min(case when ranked.site_share >= 0.5 then ranked.value end) as median,
        min(case when ranked.site_share >= 0.75 then ranked.value end) as p75,
        min(case when ranked.site_share >= 0.95 then ranked.value end) as p95,
        sum(ranked.implausible) as implausible,
        cast(sum(
            case
                when ranked.value between training_ranges.low and training_ranges.high then 0
                when training_ranges.low is not null then ranked.frequency
            end
        ) as {{ littlefox.type_double() }})
        / cast(sum(ranked.frequency) as {{ littlefox.type_double() }}) as share_outside_training
    from ranked
    inner join training_ranges on ranked.position = training_ranges.position
    group by ranked.position, ranked.site
)

select
    rates.variable,
    rates.site,
    rates.site in (
        select stays.site from stays
        where stays.split = 'train'
    ) as is_training_site,
    rates.stays,
    rates.stays_observed,
    rates.hours,
    rates.hours_observed,
    cast(rates.hours_observed as {{ littlefox.type_double() }}) / rates.hours as measuring_rate,
    cast(coalesce(quantiles.implausible, 0) as bigint) as implausible,
    quantiles.p05,
    quantiles.p25,
    quantiles.median,
    quantiles.p75,
    quantiles.p95,
    quantiles.share_outside_training,
    cast(coalesce(hours_without_value.hours, 0) as bigint) as hours_without_value
from {{ ref('littlefox', 'icu_missingness_rates') }} as rates
inner join variables on rates.variable = variables.variable
left join quantiles on variables.position = quantiles.position and rates.site = quantiles.site
left join hours_without_value
    on variables.position = hours_without_value.position and rates.site = hours_without_value.site
where rates.{{ adapter.quote('grouping') }} = 'all'
