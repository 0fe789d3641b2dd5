"""Odds ratios within subgroups, and the tests of whether they differ."""

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_estimate, format_label, format_p_value, format_quantity, join_words
from littlefox.reporting.rules import ROW, Band, Guard
from littlefox.studies.noise.sections.common import NoiseData, get_block_names
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD, FALSE_DISCOVERY_RATE

_MAX_PANELS = 4
_MAX_PANEL_ROWS = 30
# Exact counts by level could be subtracted from the whole cohort's, which would reveal those of an omitted level.
_LEVELS = Query(
    "select * from results.subgroup_findings where odds_ratio is not null",
    Guard("cases", ROW, total="level_cases"),
    Guard("controls", ROW, total="level_controls"),
    Band("level_cases"),
    Band("level_controls"),
    public="level_index odds_ratio ci_low ci_high",
)
_INTERACTIONS = Query("results.subgroup_interactions", public="p_value q_value")


def build_section(data: NoiseData) -> Section | None:
    if not (data.study.subgroups and data.with_results and "findings" in data.study.analyses):
        return None
    levels, tests, names = data.get_table(_LEVELS), data.get_table(_INTERACTIONS), get_block_names(data)
    rows = levels.merge(tests, how="left", on=["block_id", "subgroup"])
    rows["name"] = rows["block_id"].map(names)
    rows["strongest"] = rows.groupby("block_id")["p_value"].transform("min")
    rows = rows.sort_values(["strongest", "block_id", "subgroup", "level_index"])
    answer = _describe_interactions(rows.dropna(subset="p_value").drop_duplicates(["block_id", "subgroup"]))
    table = pd.DataFrame(
        {
            "Block": row.block_id,
            "Name": row.name,
            "Subgroup": format_label(row.subgroup),
            "Level": row.level,
            "Odds ratio (95% CI)": format_estimate(row.odds_ratio, row.ci_low, row.ci_high),
            "Verdict": format_label(row.verdict),
            "Interaction p": format_p_value(row.p_value),
            "Interaction q": format_p_value(row.q_value),
            "Cases in level": str(row.level_cases),
            "Controls in level": str(row.level_controls),
        }
        for row in iter_rows(rows)
    )
    note = (
        f"A level is omitted unless more than {max(COUNT_THRESHOLD, data.limit)} of its cases and of its controls have "
        "the block. People without a value are not part of the interaction test."
    )
    items: Items = [
        f"{answer} The model was fitted again within each level. Only the interaction test shows that levels differ: "
        "an association that is significant in one level and not in another may be the same in both.",
        _plot_levels(rows) if len(rows) else None,
        Table("subgroups", "Odds ratios by subgroup", table, note, collapsed=not data.study.exposures),
    ]
    return Section("subgroups", "Subgroups", items, [Answer("Subgroups", answer)])


def _describe_interactions(tests: pd.DataFrame) -> str:
    if tests.empty:
        return "No subgroups could be compared: no block is common enough in two levels."
    significant = tests[tests["q_value"] <= FALSE_DISCOVERY_RATE].sort_values("p_value")
    total = format_quantity(len(tests), "interaction test")
    if significant.empty:
        return f"There is no evidence that an odds ratio differs between subgroups ({total})."
    pairs = (
        f"for “{row.name}” by {row.subgroup.replace('_', ' ')} (q {format_p_value(row.q_value)})"
        for row in iter_rows(significant)
    )
    return f"The odds ratio differs between subgroups in {len(significant):,} of {total}: {join_words(pairs, 3)}."


def _plot_levels(rows: pd.DataFrame) -> Figure:
    block_ids = rows["block_id"].unique()
    shown = rows[rows["block_id"].isin(block_ids[:_MAX_PANELS])].groupby("block_id").head(_MAX_PANEL_ROWS)
    marks = pd.DataFrame(
        {
            "panel": f"{row.name} ({row.block_id})",
            "label": f"{format_label(row.subgroup)}: {row.level}",
            "x": round(row.odds_ratio, 2),
            "low": round(row.ci_low, 2),
            "high": round(row.ci_high, 2),
            "tip": f"{row.level}: odds ratio {format_estimate(row.odds_ratio, row.ci_low, row.ci_high)}",
        }
        for row in iter_rows(shown)
    )
    axis = charts.Axis("Adjusted odds ratio (log scale)", rule=1, log=True, ticks=[0.05, 0.2, 0.5, 1, 1.5, 2, 3, 5, 20])
    caption = "Odds ratios on the recorded data, with 95% confidence intervals."
    if len(shown) < len(rows):
        caption += " The blocks with the smallest interaction p-values are shown; the table has them all."
    plot = charts.plot_forest(marks, axis, "Odds ratio (95% CI)")
    return Figure("subgroups", "Odds ratios within subgroups", plot, caption)
