{{ config(enabled=littlefox.is_enabled('missingness')) }}

with stays as (
    select * from {{ ref('littlefox', 'int_icu_stays') }}
    where split is not null
),

strata as (
    select
        site,
        age_group,
        icu_type,
        count(*) as stays,
        sum(last_hour - first_hour + 1) as hours
    from stays
    group by site, age_group, icu_type
),

stay_counts as (
    select
        stay_number,
        position,
        count(*) as hours
    from {{ ref('littlefox', 'int_icu_observations') }}
    group by stay_number, position
),

observed as (
    select
        stay_counts.position,
        stays.site,
        stays.age_group,
        stays.icu_type,
        count(*) as stays,
        sum(stay_counts.hours) as hours
    from stay_counts
    inner join stays on stay_counts.stay_number = stays.stay_number
    group by stay_counts.position, stays.site, stays.age_group, stays.icu_type
),

groupings as (
    select listed.grouping_name from (values ('all'), ('age_group'), ('icu_type')) as listed (grouping_name)
),

cells as (
    select
        variables.variable,
        strata.site,
        groupings.grouping_name,
        case groupings.grouping_name
            when 'age_group' then strata.age_group
            when 'icu_type' then strata.icu_type
            else 'all'
        end as subgroup,
        strata.stays,
        strata.hours,
        coalesce(observed.stays, 0) as stays_observed,
        coalesce(observed.hours, 0) as hours_observed
    from {{ ref('littlefox', 'icu_variables') }} as variables
    cross join strata
    cross join groupings
    left join observed
        on
            variables.position = observed.position
            and strata.site = observed.site
            and strata.age_group = observed.age_group
            and strata.icu_type = observed.icu_type
)

select
    variable,
    site,
    grouping_name as {{ adapter.quote('grouping') }},
    subgroup,
    cast(sum(stays) as bigint) as stays,
    cast(sum(stays_observed) as bigint) as stays_observed,
    cast(sum(hours) as bigint) as hours,
    cast(sum(hours_observed) as bigint) as hours_observed,
    1 - cast(sum(hours_observed) as {{ littlefox.type_double() }})
    / cast(sum(hours) as {{ littlefox.type_double() }}) as missing_rate
from cells
group by variable, site, grouping_name, subgroup
