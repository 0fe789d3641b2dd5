{{ config(enabled=littlefox.is_enabled('missingness')) }}

with counts as (
    select
        stays.site_number,
        stays.site,
        coverage.name,
        coverage.unit,
        count(*) as stay_count,
        sum(coverage.number_count) as number_count,
        sum(case when stays.split = 'train' then coverage.number_count else 0 end) as training_count
    from {{ ref('littlefox', 'int_icu_coverage') }} as coverage
    inner join {{ ref('littlefox', 'int_icu_stays') }} as stays on coverage.stay_id = stays.stay_id
    group by stays.site_number, stays.site, coverage.name, coverage.unit
),

rules as (
    select
        {{ littlefox.normalize_key('name') }} as rule_key,
        coalesce({{ littlefox.normalize_key('site') }}, '') as site_key,
        {{ littlefox.normalize_unit('unit') }} as unit_key,
        unit,
        factor
    from {{ ref('littlefox', 'input_variable_rules') }}
    where unit is not null
),

unit_rules as (
    select
        rule_key,
        site_key,
        max(unit) as unit
    from rules
    where factor is null
    group by rule_key, site_key
),

conversion_rules as (
    select
        rule_key,
        unit_key,
        max(factor) as factor
    from rules
    where factor > 0
    group by rule_key, unit_key
),

stated_units as (
    select
        names.*,
        counts.site_number,
        counts.site,
        counts.unit,
        counts.stay_count,
        counts.number_count,
        counts.training_count,
        coalesce(
            case
                when
                    {{ littlefox.normalize_unit('counts.unit') }}
                    in ('', 'unk', 'unknown', 'none', 'null', 'na', 'n/a')
                    then null
                -- After a result, L is the flag for a low value, except on a volume.
                when counts.unit = 'l' and names.hourly != 'sum' then null
                else counts.unit
            end,
            site_rules.unit,
            unit_rules.unit,
            names.name_unit
        ) as stated_unit
    from counts
    inner join {{ ref('littlefox', 'int_icu_variable_names') }} as names on counts.name = names.name
    left join unit_rules as site_rules
        on names.rule_key = site_rules.rule_key and lower(counts.site) = site_rules.site_key
    left join unit_rules on names.rule_key = unit_rules.rule_key and unit_rules.site_key = ''
),

-- Rows without a unit take the one that most rows of their name and site have.
assumed_units as (
    select
        *,
        coalesce(
            stated_unit,
            first_value(stated_unit) over (partition by site_number, name order by number_count desc, unit asc)
        ) as source_unit
    from stated_units
),

keyed_units as (
    select
        *,
        {{ littlefox.normalize_unit('source_unit') }} as unit_key
    from assumed_units
)

select
    keyed_units.*,
    conversion_rules.factor as rule_factor
from keyed_units
left join conversion_rules
    on keyed_units.rule_key = conversion_rules.rule_key and keyed_units.unit_key = conversion_rules.unit_key
