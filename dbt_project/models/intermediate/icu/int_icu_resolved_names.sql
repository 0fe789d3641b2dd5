{{ config(enabled=littlefox.is_enabled('missingness')) }}

{% set keeps_unknown = littlefox.get_choice('unknown_variables', ['keep', 'exclude']) == 'keep' %}

with names as (
    select
        coverage.name,
        {{ littlefox.normalize_key('coverage.name') }} as name_key,
        sum(case when stays.split = 'train' then coverage.number_count else 0 end) as training_number_count,
        sum(case when stays.split = 'train' then coverage.text_count else 0 end) as training_text_count
    from {{ ref('littlefox', 'int_icu_coverage') }} as coverage
    left join {{ ref('littlefox', 'int_icu_stays') }} as stays on coverage.stay_id = stays.stay_id
    group by coverage.name
    having {{ littlefox.normalize_key('coverage.name') }} is not null
),

rules as (
    select
        {{ littlefox.normalize_key('name') }} as rule_key,
        max({{ littlefox.normalize_key('variable') }}) as variable,
        bool_and(is_included) as is_included,
        max(low) as low,
        min(high) as high,
        max(lower(hourly)) as hourly
    from {{ ref('littlefox', 'input_variable_rules') }}
    group by {{ littlefox.normalize_key('name') }}
),

bundled_names as (
    select
        *,
        {{ littlefox.normalize_variable_name('name') }} as alias_key
    from {{ ref('littlefox', 'icu_variable_names') }}
),

-- A name may end in its unit, as `Creatinine (µmol/L)` and `temp_f` do. `hr_min` is a minimum, not a unit.
aliases as (
    select
        alias_key,
        variable,
        column_name,
        '' as name_unit
    from bundled_names
    union all
    select
        concat(bundled_names.alias_key, replace(units.unit_key, '/', '')) as alias_key,
        bundled_names.variable,
        bundled_names.column_name,
        units.unit as name_unit
    from bundled_names
    inner join {{ ref('littlefox', 'int_icu_bundled_units') }} as units on bundled_names.variable = units.variable
    where units.unit_key not in ('/min', '1')
),

matched_names as (
    select
        names.*,
        aliases.variable as bundled_variable,
        coalesce(aliases.column_name, rules.variable, names.name_key) as column_name,
        nullif(aliases.name_unit, '') as name_unit,
        -- A rule names either the source's name or the bundled variable.
        coalesce(rules.rule_key, aliases.variable) as rule_key,
        row_number() over (partition by names.name order by aliases.name_unit, aliases.variable) as preference
    from names
    left join rules on names.name_key = rules.rule_key
    left join aliases
        on {{ littlefox.normalize_variable_name('coalesce(rules.variable, names.name)') }} = aliases.alias_key
)

select
    matched_names.*,
    coalesce(matched_names.bundled_variable, matched_names.column_name) as group_key,
    bundled.description,
    bundled.unit as bundled_unit,
    rules.low is not null or rules.high is not null as has_own_range,
    case when rules.low is not null or rules.high is not null then rules.low else bundled.low end as low,
    case when rules.low is not null or rules.high is not null then rules.high else bundled.high end as high,
    coalesce(rules.hourly, bundled.hourly, 'mean') as hourly,
    rules.rule_key is not null or coalesce(bundled.is_model_input, true) as is_eligible_input,
    coalesce(rules.is_included, false) as is_confirmed,
    coalesce(
        rules.is_included, {{ keeps_unknown }} or rules.rule_key is not null or bundled.variable is not null
    ) as is_included
from matched_names
left join {{ ref('littlefox', 'icu_variable_ranges') }} as bundled
    on matched_names.bundled_variable = bundled.variable
left join rules on matched_names.rule_key = rules.rule_key
where matched_names.preference = 1
