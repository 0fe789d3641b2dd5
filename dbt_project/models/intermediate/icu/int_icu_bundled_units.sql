{{ config(enabled=littlefox.is_enabled('missingness'), materialized='ephemeral') }}

with units as (
    select
        *,
        {{ littlefox.normalize_unit('unit') }} as unit_key
    from {{ ref('littlefox', 'icu_units') }}
),

listed_units as (
    select
        variable,
        unit,
        1e0 as factor,
        0e0 as addend,
        0 as priority
    from {{ ref('littlefox', 'icu_variable_ranges') }}
    union all
    select
        variable,
        unit,
        factor,
        addend,
        1 as priority
    from {{ ref('littlefox', 'icu_unit_conversions') }}
),

-- A listed unit extends to every unit of its quantity: µmol/L gives mmol/L. One of the same scale is preferred.
conversions as (
    select
        listed_units.variable,
        source_units.unit,
        source_units.unit_key,
        listed_units.factor * (units.scale / source_units.scale) as factor,
        listed_units.addend,
        row_number() over (
            partition by listed_units.variable, source_units.unit_key
            order by case when units.scale = source_units.scale then 0 else 1 end, listed_units.priority
        ) as preference
    from listed_units
    inner join units on {{ littlefox.normalize_unit('listed_units.unit') }} = units.unit_key
    inner join units as source_units on units.quantity = source_units.quantity
)

select
    variable,
    unit,
    unit_key,
    factor,
    addend
from conversions
where preference = 1
