"""The missingness study's measures and findings for `history`."""

from littlefox.history.queries import HistoryQueries

# Stays stand for the sample size, since a stay's measurements are correlated. `spread` approximates an interquartile
# range, and is above zero for a variable with few distinct values. The factor 2 allows for skewed values, and for
# stays with unequal numbers of measurements.
_QUANTILES = " union all ".join(
    f"""
    select
        '{name}', variable, site, stays_observed, {name}, 2 * {width} * spread / sqrt(stays_observed), {width} * spread
    from variables where {name} is not null
    """
    for name, width in {"p05": 3, "p25": 1, "median": 1, "p75": 1, "p95": 3}.items()
)

HISTORY = HistoryQueries(
    measures=f"""
        with variables as (
            select *, greatest(p75 - p25, (p95 - p05) / 2.4, abs(median) / 100) as spread
            from marts.icu_variable_sites where stays_observed > 0
        )
        select
            'population' as measure, 'stays' as name, site, count(*) as people, count(*)::double as value,
            sqrt(count(*)) as standard_error, null::double as scale
        from marts.icu_stays group by site
        union all
        select
            'ordering_rate', variable, site, stays_observed, measuring_rate,
            measuring_rate * sqrt(2 / stays_observed), null
        from variables
        union all {_QUANTILES}
    """,
    findings="""
        select
            task || ', ' || model || ', ' || inputs as name,
            case
                when not has_enough_events then 'not_estimable'
                when ci_low > 0 then 'gain'
                when ci_high < 0 then 'loss'
                else 'no_evidence'
            end as verdict,
            value as estimate, ci_low, ci_high
        from results.missingness_differences where subgroup = 'all' and metric = 'auroc'
    """,
)
