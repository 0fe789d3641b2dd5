"""What noise does to impact scores: the paper's Figures 2, 3 and E-1, Table 1, Appendix D and RM-ANOVA."""

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting import formatting as fmt
from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_estimate, format_label, format_number, format_rate
from littlefox.reporting.rules import Condition
from littlefox.studies.noise.sections import common
from littlefox.studies.noise.sections.common import MECHANISM_COLOURS, NoiseData, build_rate_axis, label_rows
from littlefox.studies.noise.sections.performance import SUMMARY

_BOX = ["whisker_low", "q1", "median", "q3", "whisker_high"]
_BOX_NOTE = "Boxes hold the middle half of the ranked blocks, and dots are medians. Each model has its own scale."
_MAX_MECHANISMS = 3

_DISTRIBUTION = Query("results.impact_distribution", public=f"rate mean {' '.join(_BOX)}")
_TOP = Query("results.top_impacts", public="rate impact rank clean_rank")
_CHANGING = Query("results.changing_impacts", public="rate impact rank")
_SPREAD = Query("results.impact_spread", public="rate sd_ratio ci_low ci_high")
_ANOVA = Query("results.impact_anova", public="blocks f df_rate df_error epsilon p_value")


def _query_claims(warehouse: Warehouse) -> pd.DataFrame:
    """The evidence of `performance_falls` quotes metrics, which may be suppressed."""
    rows, has_metrics = warehouse.query("results.paper_claims"), warehouse.get_table(SUMMARY)["mean"].notna().all()
    is_large = min(size.low for size in common.get_cohort_size(warehouse)) > warehouse.limit
    return rows.assign(is_safe=(rows["claim"] != "performance_falls") | bool(has_metrics and is_large))


_CLAIMS = Query(_query_claims, Condition("is_safe", "evidence"))


def build_section(data: NoiseData) -> Section | None:
    if data.get_table(_DISTRIBUTION).empty:
        return None
    boxes, top, changing, spread = (label_rows(data.get_table(q)) for q in (_DISTRIBUTION, _TOP, _CHANGING, _SPREAD))
    names, first = common.get_block_names(data), next(iter_rows(spread[spread["rate"] > 0]))
    impacts = _plot_boxes(boxes[boxes["measure"] == "impact"], charts.Axis("Impact score", rule=0), 2)
    changes = boxes[(boxes["measure"] == "weight_change_percent") & (boxes["rate"] > 0)]
    weights = _plot_boxes(changes, charts.Axis("Change from recorded (%)", ",d", rule=0), 0)
    weight_note = f"{_BOX_NOTE} A tree model's weight is its share of gain."
    items: Items = [
        "A block's impact score is how far it moves a model's margin in the people who have it; for logistic "
        f"regression it is the coefficient. These are the analyses of Khademi et al. (2025). Under {first.mechanism} "
        f"at {format_rate(first.rate)}, the standard deviation of the {fmt.lower_first(first.model)} scores is "
        f"{format_estimate(first.sd_ratio, first.ci_low, first.ci_high)} times that on the recorded data.",
        Figure("impact_boxes", "Impact scores by noise rate", impacts, _BOX_NOTE),
        _plot_spread(spread),
        Figure("weight_change", "Percentage change of coefficients and weights", weights, weight_note, collapsed=True),
        _plot_blocks("top_impacts", "The ten largest impact scores as noise grows", top, names),
        _plot_blocks("changing_impacts", "The ten impact scores that change most", changing, names),
        _tabulate_top_impacts(top, names),
        _tabulate_anova(label_rows(data.get_table(_ANOVA))),
        _tabulate_claims(label_rows(data.get_table(_CLAIMS))),
    ]
    return Section("impacts", "Impact scores", items)


def _plot_boxes(rows: pd.DataFrame, axis: charts.Axis, digits: int) -> charts.Plot:
    tips = [
        f"{row.mechanism} at {format_rate(row.rate)}: median {format_number(row.median, digits)}, quartiles "
        f"{fmt.format_range(row.q1, row.q3, digits)}, mean {format_number(row.mean, digits)}"
        for row in iter_rows(rows)
    ]
    marks = rows[_BOX].assign(panel=rows["model"], series=rows["mechanism"], label=rows["rate"].map(format_rate))
    return charts.plot_boxes(marks.assign(tip=tips).dropna(), "Noise rate", axis, colours=MECHANISM_COLOURS)


def _plot_spread(spread: pd.DataFrame) -> Figure:
    marks = spread.rename(columns={"rate": "x", "sd_ratio": "y", "ci_low": "low", "ci_high": "high", "model": "panel"})
    tips = [f"{m.mechanism} at {format_rate(m.x)}: {format_estimate(m.y, m.low, m.high)}" for m in iter_rows(marks)]
    x, y = build_rate_axis(spread), charts.Axis("SD, noisy over recorded", rule=1)
    plot = charts.plot_lines(marks.assign(series=marks["mechanism"], tip=tips), x, y, colours=MECHANISM_COLOURS)
    return Figure("impact_spread", "The spread of impact scores, as a ratio", plot, "Bands are 95% intervals.", True)


def _plot_blocks(name: str, title: str, rows: pd.DataFrame, names: dict[str, str]) -> Figure:
    mechanisms = rows["mechanism"].unique()
    rows = rows[rows["mechanism"].isin(mechanisms[:_MAX_MECHANISMS])]
    marks = rows.rename(columns={"mechanism": "series", "block_id": "name", "rate": "x", "impact": "y"})
    marks["panel"] = marks["model"] + ", " + marks["series"]
    marks["tip"] = [
        f"{row.name} {names[row.name]}: {format_number(row.y)} at {format_rate(row.x)}, rank {row.rank:g}"
        for row in iter_rows(marks)
    ]
    x, y = build_rate_axis(rows), charts.Axis("Impact score", rule=0)
    plot = charts.plot_lines(marks, x, y, colours=MECHANISM_COLOURS, marks="line", independent_scales=True)
    caption = "Each line is a block, averaged over replicates. Each panel has its own scale."
    caption += f" The other mechanisms are in results.{name}." if len(mechanisms) > _MAX_MECHANISMS else ""
    return Figure(name, title, charts.Plot(plot.panels), caption, collapsed=True)


def _tabulate_top_impacts(top: pd.DataFrame, names: dict[str, str]) -> Table:
    rows = top.assign(name=top["block_id"].map(names), group=top.groupby(["model", "mechanism"], sort=False).ngroup())
    rows = rows.sort_values(["group", "clean_rank"], kind="stable")
    keys = {"model": "Model", "mechanism": "Noise", "block_id": "Block", "name": "Diagnoses"}
    table = common.pivot_by_rate(rows, keys, [f"{format_number(row.impact)} ({row.rank:g})" for row in iter_rows(rows)])
    note = "Each cell is the impact score and, in brackets, its rank among the ranked blocks."
    return Table("top_impacts", "The ten largest impact scores, and their ranks", table, note)


def _tabulate_anova(anova: pd.DataFrame) -> Table:
    rows = pd.DataFrame(
        {
            "Model": row.model,
            "Noise": row.mechanism,
            "Blocks": str(row.blocks),
            "F": format_number(row.f),
            "Degrees of freedom": f"{format_number(row.df_rate, 0)}, {format_number(row.df_error, 0)}",
            "Epsilon": format_number(row.epsilon),
            "p": fmt.format_p_value(row.p_value),
        }
        for row in iter_rows(anova)
    )
    note = (
        "Blocks are the subjects and the rate is the within factor; p has the Greenhouse-Geisser correction. It tests "
        "only the mean score, and says nothing of whether any one score is stable."
    )
    return Table("impact_anova", "Repeated-measures ANOVA of impact scores", rows, note)


def _tabulate_claims(claims: pd.DataFrame) -> Table:
    holds = ["Untested" if pd.isna(value) else "Yes" if value else "No" for value in claims["holds"]]
    claims = claims.assign(claim=claims["claim"].map(format_label), holds=holds, noise=claims["mechanism"])
    rows = claims[["claim", "model", "noise", "holds", "evidence"]].fillna(fmt.BLANK).rename(columns=format_label)
    rules = " ".join(f"{claim}: {rule.rstrip('.')}." for claim, rule in claims.groupby("claim")["rule"].first().items())
    return Table("paper_claims", "Whether the paper's claims hold on this data", rows, rules)
