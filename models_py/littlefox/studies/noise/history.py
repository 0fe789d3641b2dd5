"""The noise study's measures and findings for `history`."""

from littlefox.history.queries import HistoryQueries

# A person's records are correlated, so the standard error comes from the sum of squares over people.
_RECORD_SHARE = """
    select
        '{0}record_share', block_id, '', {0}people, {0}records / nullif(sum({0}records) over (), 0),
        sqrt({0}squared_records) / nullif(sum({0}records) over (), 0), null
    from marts.block_usage
"""

HISTORY = HistoryQueries(
    measures=f"""
        with population as (select rows_kept as size from marts.row_counts where input_table = 'people')
        select
            'population' as measure, 'people' as name, '' as site, size as people, size::double as value,
            sqrt(size) as standard_error, null::double as scale
        from population
        union all
        select 'prevalence', block_id, '', people, people / size, sqrt(people) / size, null
        from marts.block_usage cross join population
        union all {_RECORD_SHARE.format("")}
        union all {_RECORD_SHARE.format("recent_")}
    """,
    findings="select block_id as name, verdict, odds_ratio as estimate, ci_low, ci_high from results.findings",
)
