"""Regression calibration at fixed error rates: of the findings, and of the NCAR variants, where the answer is known."""

import numpy as np
import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting import formatting as fmt
from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_estimate, format_number, format_percent, format_rate
from littlefox.reporting.rules import ROW, Guard
from littlefox.studies.noise.sections.common import NoiseData, add_cohort_size, get_block_names, label_rows
from littlefox.studies.noise.sections.counts import add_finding_size, declare_block_rules
from littlefox.studies.noise.thresholds import COMMON_SHARE

_COLOURS = {"Uncorrected": charts.RED, "Corrected": charts.BLUE}

# The width of a block's interval depends on its counts.
_GUARDS = Guard("cases", ROW, total="all_cases"), Guard("controls", ROW, total="all_controls")
_FINDINGS = Query(
    add_finding_size("""
        select * from results.corrected_findings inner join marts.finding_block_counts using (block_id)
        where naive is not null
    """),
    *declare_block_rules(ROW),
    public="naive corrected ci_low ci_high",
)
_EFFECTS = Query(
    add_cohort_size("""
        select effects.*, mechanism, rate, cases, controls from results.corrected_effects as effects
        inner join marts.noise_variants using (variant_id) inner join results.noise_blocks using (block_id)
        where replicate = 1
    """),
    *_GUARDS,
    public="rate clean naive corrected ci_low ci_high",
)
_SUMMARY = Query(
    "results.correction_summary",
    public="rate rate_multiple blocks share_refused naive_slope corrected_slope naive_rmse corrected_rmse coverage",
)


def build_section(data: NoiseData) -> Section | None:
    summary, findings = data.get_table(_SUMMARY), data.get_table(_FINDINGS)
    if summary.empty and findings.empty:
        return None
    items: Items = ["Where the error rates are known, the coefficients of error-free data can be estimated."]
    if len(findings):
        items.append(_tabulate_findings(findings, get_block_names(data)))
    if len(summary):
        summary = label_rows(summary)
        items[0] = f"{items[0]} {_describe_recovery(summary)}"
        items += [_plot_effects(data), _plot_wrong_rates(summary), _tabulate_summary(summary)]
    return Section("correction", "Correction at fixed error rates", items)


def _describe_recovery(summary: pd.DataFrame) -> str:
    return "".join(
        f"Under {row.mechanism} at {format_rate(row.rate)}, the slope of the common blocks' coefficients on their "
        f"recorded values is {format_number(row.naive_slope)} uncorrected and {format_number(row.corrected_slope)} "
        f"corrected, where 1 is exact. Their root mean squared error goes from {format_number(row.naive_rmse)} to "
        f"{format_number(row.corrected_rmse)}."
        for row in iter_rows(summary[summary["rate_multiple"] == 1].dropna(subset="corrected_slope").head(1))
    )


def _plot_effects(data: NoiseData) -> Figure | None:
    rows, names = label_rows(data.get_table(_EFFECTS)), get_block_names(data)
    if rows.empty:
        return None
    rows = rows[rows["variant_id"].isin(rows["variant_id"].unique()[:2])]
    marks = pd.DataFrame(
        {
            "panel": f"{row.mechanism} at {format_rate(row.rate)}" if pd.notna(row.rate) else row.mechanism,
            "series": series,
            "x": row.clean,
            "y": value,
            "tip": f"{row.block_id} {names[row.block_id]}: recorded {format_number(row.clean)}, uncorrected "
            f"{format_number(row.naive)}, corrected {format_estimate(row.corrected, row.ci_low, row.ci_high)}",
        }
        for row in iter_rows(rows)
        for series, value in zip(_COLOURS, (row.naive, row.corrected), strict=True)
    )
    # A rare block's corrected estimate can be an outlier, which would compress every other point.
    bound = float(np.ceil(2.4 * rows["clean"].abs().max()) / 2)
    x, y = (charts.Axis(f"Log odds ratio, {name} data", domain=(-bound, bound)) for name in ("recorded", "noisy"))
    plot = charts.plot_lines(marks, x, y, colours=_COLOURS, marks="points", diagonal=True)
    caption = (
        "Each point is a block in the first replicate; on the dashed line it matches the recorded data. Correction "
        "trades bias for variance, most of all in rare blocks. Points beyond an axis are drawn at its end."
    )
    return Figure("correction", "Coefficients before and after correction", plot, caption)


def _plot_wrong_rates(summary: pd.DataFrame) -> Figure | None:
    rows = summary.dropna(subset="corrected_slope")
    rows = rows[rows.duplicated(["mechanism", "rate"], keep=False)]
    if rows.empty:
        return None
    marks = rows.assign(x=rows["rate_multiple"], y=rows["corrected_slope"])
    marks["series"] = rows["mechanism"] + " at " + rows["rate"].map(format_rate)
    marks["tip"] = [
        f"{row.series}, rates times {row.x:g}: slope {row.y:.2f}, {format_percent(row.share_refused)} of blocks refused"
        for row in iter_rows(marks)
    ]
    x = charts.Axis("Error rates given, over the true ones", rule=1)
    plot = charts.plot_lines(marks, x, charts.Axis("Slope of corrected on recorded", rule=1))
    caption = "A slope under 1 is too little correction, and one over 1 too much. Refused blocks are left out."
    return Figure("wrong_rates", "Correction when the error rates given are wrong", plot, caption, collapsed=True)


def _tabulate_summary(summary: pd.DataFrame) -> Table:
    rows = pd.DataFrame(
        {
            "Noise": row.mechanism,
            "Rate": format_rate(row.rate),
            "Given over true rates": format_number(row.rate_multiple),
            "Blocks": str(row.blocks),
            "Refused": format_percent(row.share_refused),
            "Slope before": format_number(row.naive_slope),
            "Slope after": format_number(row.corrected_slope),
            "RMSE before": format_number(row.naive_rmse, 3),
            "RMSE after": format_number(row.corrected_rmse, 3),
            "Coverage": format_percent(row.coverage),
        }
        for row in iter_rows(summary)
    )
    note = (
        f"Over blocks in {format_rate(COMMON_SHARE)} of the cohort or more. A block is refused when the rates given "
        "make its prevalence impossible. Coverage is the share of 95% intervals that hold the recorded coefficient."
    )
    return Table("correction", "How well correction works, with the right rates and with wrong ones", rows, note)


def _tabulate_findings(findings: pd.DataFrame, names: dict[str, str]) -> Table:
    rows = pd.DataFrame(
        {
            "Block": row.block_id,
            "Diagnoses": names[row.block_id],
            "Error rates": fmt.format_label(row.scenario),
            "As recorded": format_number(np.exp(row.naive)),
            "Corrected (95% CI)": format_estimate(*np.exp([row.corrected, row.ci_low, row.ci_high])),
            "Why refused": row.reason if pd.notna(row.reason) else "",
        }
        for row in iter_rows(findings.sort_values("naive", key=abs, ascending=False, kind="stable"))
    )
    rows = rows if findings["reason"].count() else rows.drop(columns="Why refused")
    note = "These intervals take the rates as exact, so they are narrower than those behind the verdicts."
    return Table("corrected_findings", "Odds ratios at each set of your error rates", rows, note)
