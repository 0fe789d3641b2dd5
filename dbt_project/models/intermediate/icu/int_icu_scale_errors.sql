{{ config(enabled=littlefox.is_enabled('missingness'), materialized='ephemeral') }}

-- A variable that is not bundled has no typical range, so only two separate scales in its values indicate two units.
with levels as (
    select
        series.name,
        series.site,
        ln(coverage.max_value / series.factor) as level
    from {{ ref('littlefox', 'int_icu_coverage') }} as coverage
    inner join {{ ref('littlefox', 'int_icu_stays') }} as stays on coverage.stay_id = stays.stay_id
    inner join {{ ref('littlefox', 'int_icu_series') }} as series
        on stays.site_number = series.site_number and coverage.name = series.name and coverage.unit = series.unit
    where
        stays.split is not null
        and series.bundled_variable is null
        and series.is_range_checked
        and not series.is_categorical
        and series.factor is not null
        and coverage.max_value between 1e-15 and 1e15
        and series.name in (
            select unstated.name from {{ ref('littlefox', 'int_icu_series') }} as unstated
            where not unstated.is_unit_stated and unstated.number_count > 0
        )
),

gaps as (
    select
        name,
        lead(level) over (partition by name order by level) - level as gap,
        row_number() over (partition by name order by level) as lower_level_count,
        count(*) over (partition by name) as level_count,
        sum(count(*)) over (partition by name order by level) * 1e0 / sum(count(*)) over (partition by name)
            as lower_share
    from levels
    group by name, level
),

site_levels as (
    select
        name,
        avg(level) as mean,
        stddev_pop(level) as sd
    from levels
    group by name, site
    having count(*) >= 20 and count(distinct level) >= 10
),

names as (
    select name from gaps
    where
        gap > ln(4)
        and lower_share between 0.05 and 0.95
        and least(lower_level_count, level_count - lower_level_count) >= 8
    union distinct
    select name from site_levels
    group by name
    having max(mean) - min(mean) > greatest(ln(4), 1.5 * max(sd))
)

select
    name,
    concat(
        'has values on two scales that differ more than fourfold, as two units would; add a column `unit`, or set ',
        '`source.variables.', name, '.site_units`; to accept the values as they are, set `source.variables.', name,
        '.low` and `.high`'
    ) as cause
from names
