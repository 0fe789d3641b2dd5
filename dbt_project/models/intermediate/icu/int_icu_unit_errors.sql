{{ config(enabled=littlefox.is_enabled('missingness'), materialized='ephemeral') }}

with series as (
    select * from {{ ref('littlefox', 'int_icu_series') }}
    where position is not null and not is_categorical
),

stays as (
    select * from {{ ref('littlefox', 'int_icu_stays') }}
    where split is not null
),

-- Each name is checked over all sites, where `site` is empty, and at each site.
scopes as (
    select listed.is_pooled from (values (true), (false)) as listed (is_pooled)
),

stay_ranges as (
    select
        series.name,
        series.site,
        series.bundled_variable,
        series.target_unit,
        series.is_unit_stated,
        coverage.number_count,
        {{ littlefox.convert_value('coverage.min_value', 'series') }} as min_value,
        {{ littlefox.convert_value('coverage.max_value', 'series') }} as max_value
    from {{ ref('littlefox', 'int_icu_coverage') }} as coverage
    inner join stays on coverage.stay_id = stays.stay_id
    inner join series
        on stays.site_number = series.site_number and coverage.name = series.name and coverage.unit = series.unit
    where series.is_range_checked and series.bundled_variable is not null and coverage.number_count > 0
),

totals as (
    select
        stay_ranges.name,
        case when scopes.is_pooled then '' else stay_ranges.site end as site,
        min(stay_ranges.target_unit) as target_unit,
        bool_and(stay_ranges.is_unit_stated) as is_unit_stated,
        count(*) as stay_count,
        sum(stay_ranges.number_count) as number_count
    from stay_ranges
    cross join scopes
    group by stay_ranges.name, case when scopes.is_pooled then '' else stay_ranges.site end
),

losses as (
    select
        rejected.name,
        case when scopes.is_pooled then '' else stays.site end as site,
        count(*) as lost_count,
        count(distinct rejected.stay_number) as stay_count
    from {{ ref('littlefox', 'int_icu_exceptions') }} as rejected
    inner join stays on rejected.stay_number = stays.stay_number
    cross join scopes
    where rejected.reason_id = 'implausible_value'
    group by rejected.name, case when scopes.is_pooled then '' else stays.site end
),

-- A stay suggests another unit if its lowest or highest value is typical in that unit and not in the bundled one.
suggestions as (
    select
        stay_ranges.name,
        case when scopes.is_pooled then '' else stay_ranges.site end as site,
        conversions.unit,
        conversions.max_share,
        count(*) as stay_count,
        count(case when not stay_ranges.is_unit_stated then 1 end) as unstated_count
    from stay_ranges
    inner join {{ ref('littlefox', 'icu_variable_ranges') }} as bundled
        on stay_ranges.bundled_variable = bundled.variable
    inner join {{ ref('littlefox', 'icu_unit_conversions') }} as conversions on bundled.variable = conversions.variable
    cross join scopes
    where
        conversions.max_share is not null
        and (
            stay_ranges.min_value not between bundled.typical_low and bundled.typical_high
            and (stay_ranges.min_value - conversions.addend) / conversions.factor
            between bundled.typical_low and bundled.typical_high
            or stay_ranges.max_value not between bundled.typical_low and bundled.typical_high
            and (stay_ranges.max_value - conversions.addend) / conversions.factor
            between bundled.typical_low and bundled.typical_high
        )
    group by
        stay_ranges.name,
        case when scopes.is_pooled then '' else stay_ranges.site end,
        conversions.unit,
        conversions.max_share
),

-- A margin of three standard errors keeps chance from stopping a study with many small sites.
findings as (
    select
        totals.*,
        suggestions.unit as likely_unit,
        coalesce(suggestions.stay_count, 0) * 1e0 / totals.stay_count as likely_share,
        coalesce(
            suggestions.unstated_count >= 5
            and suggestions.unstated_count
            > suggestions.max_share * totals.stay_count + 3 * sqrt(suggestions.max_share * totals.stay_count),
            false
        ) as has_other_unit,
        coalesce(
            case
                when totals.site = ''
                    then
                        losses.lost_count > 0.03 * totals.number_count
                        and (losses.lost_count >= 5 or losses.lost_count > greatest(0.5 * totals.number_count, 1))
                else
                    losses.lost_count > 0.03 * totals.number_count + 3 * sqrt(0.03 * totals.number_count)
                    and losses.stay_count >= 5
            end,
            false
        ) as has_losses,
        coalesce(suggestions.stay_count, 0) >= 0.25 * coalesce(losses.stay_count, 1) as explains_losses
    from totals
    left join losses on totals.name = losses.name and totals.site = losses.site
    left join suggestions on totals.name = suggestions.name and totals.site = suggestions.site
),

-- One site is named only if another one differs from it.
compared_findings as (
    select
        *,
        likely_share > greatest(0.5, 2 * min(likely_share) over (partition by name)) as is_site_specific
    from findings
),

ranked_findings as (
    select
        *,
        case when site != '' then concat(' at the site `', site, '`') else '' end as location,
        row_number() over (
            partition by name
            order by
                case when site = '' and likely_share > 0.75 then 0 when is_site_specific then 1 else 2 end,
                site asc,
                likely_share desc,
                likely_unit asc
        ) as preference
    from compared_findings
    where has_other_unit or has_losses
),

unit_shares as (
    select
        name,
        source_unit,
        min(target_unit) as target_unit,
        bool_or(factor is null) as is_unknown,
        sum(stay_count) as stay_count,
        sum(number_count) * 1e0 / nullif(sum(sum(number_count)) over (partition by name), 0) as row_share
    from series
    group by name, source_unit
)

select
    name,
    concat(
        case when has_losses then concat('loses more than 3% of its values to the range in ', target_unit) else '' end,
        case when has_losses and explains_losses then ', and ' else '' end,
        case
            when not explains_losses and has_losses then ''
            when likely_share > 0.7 then concat('looks like ', likely_unit, ', not ', target_unit)
            else concat('looks like ', likely_unit, ' in some stays, and like ', target_unit, ' in others')
        end,
        location,
        case
            when is_unit_stated then '; correct its unit, or'
            when not explains_losses and has_losses then '; give its unit in a column `unit`, or'
            when site = ''
                then concat(
                    '; add a column `unit`, or set `source.variables: {', name, ': {unit: ', likely_unit, '}}`;'
                )
            else concat(
                '; add a column `unit`, or set `source.variables: {', name, ': {site_units: {', site, ': ',
                likely_unit, '}}}`;'
            )
        end,
        ' to accept the values as they are, set `source.variables.', name, '.low` and `.high`'
    ) as cause
from ranked_findings
where preference = 1
union all
select
    name,
    concat(
        -- A unit that only one stay has may be a misplaced value.
        case when stay_count > 1 then concat('has the unit `', source_unit, '`, which') else 'has a unit that' end,
        ' has no conversion to `', target_unit, '`; give the factor in `source.variables.', name, '.conversions`'
    ) as cause
from unit_shares
where is_unknown and row_share > 0.03
