{{ config(enabled=littlefox.is_enabled('missingness')) }}

with units as (
    select
        *,
        {{ littlefox.normalize_unit('unit') }} as unit_key
    from {{ ref('littlefox', 'icu_units') }}
),

bundled_units as (
    select * from {{ ref('littlefox', 'int_icu_bundled_units') }}
),

target_units as (
    select
        source_units.*,
        coalesce(source_units.bundled_unit, trained_units.unit) as target_unit
    from {{ ref('littlefox', 'int_icu_source_units') }} as source_units
    left join {{ ref('littlefox', 'int_icu_target_units') }} as trained_units
        on source_units.position = trained_units.position
),

conversions as (
    select
        series.*,
        case
            when series.rule_factor is not null then 1 / series.rule_factor
            when series.unit_key is null then coalesce(defaults.factor, 1)
            when series.unit_key in ('bundled', {{ littlefox.normalize_unit('series.target_unit') }}) then 1
            when bundled_units.factor is not null then bundled_units.factor
            when units.quantity = targets.quantity then targets.scale / units.scale
        end as factor,
        case when series.rule_factor is null then coalesce(bundled_units.addend, 0) else 0 end as addend
    from target_units as series
    left join {{ ref('littlefox', 'icu_unit_conversions') }} as defaults
        on series.bundled_variable = defaults.variable and defaults.is_default and not series.has_own_range
    left join bundled_units
        on series.bundled_variable = bundled_units.variable and series.unit_key = bundled_units.unit_key
    left join units on series.unit_key = units.unit_key
    left join units as targets on {{ littlefox.normalize_unit('series.target_unit') }} = targets.unit_key
)

select
    site_number,
    site,
    name,
    unit,
    position,
    bundled_variable,
    is_categorical,
    stay_count,
    number_count,
    source_unit,
    target_unit,
    stated_unit is not null as is_unit_stated,
    not has_own_range and coalesce(unit_key != 'bundled', true) as is_range_checked,
    factor,
    addend,
    low,
    high,
    -- A summed variable may have negative entries, such as an irrigant. The limit of 0 applies to the hour's total.
    case when hourly = 'sum' and low = 0 then coalesce(-high, 0) else low end as entry_low,
    -- No value is plausible in both units, so a plausible one is already converted: 37 is °C even if marked °F.
    coalesce(low * factor + addend > high or high * factor + addend < low, false) as has_disjoint_range
from conversions
