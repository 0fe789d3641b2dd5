"""The Manhattan plot of a scan, in which each block is tested on its own."""

import numpy as np
import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.charts.manhattan import plot_manhattan
from littlefox.reporting.content import Section
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_estimate, format_p_value, format_quantity, format_rate
from littlefox.reporting.rules import ROW
from littlefox.studies.noise.sections.adjustment import describe_adjustment
from littlefox.studies.noise.sections.common import NoiseData, get_block_names
from littlefox.studies.noise.sections.counts import add_finding_size, declare_block_rules
from littlefox.studies.noise.thresholds import FALSE_DISCOVERY_RATE

_MAX_HEIGHT = 60
_LABEL_COUNT = 15
_TESTS = Query(
    add_finding_size("""
        select findings.*, blocks.position, blocks.chapter from results.findings as findings
        inner join marts.code_blocks as blocks using (block_id) where findings.q_value is not null
    """),
    *declare_block_rules(ROW),
    public="position odds_ratio ci_low ci_high p_value q_value",
)


def build_section(data: NoiseData) -> Section | None:
    if data.study.covariates is None or data.study.exposures or (rows := data.get_table(_TESTS)).empty:
        return None
    rows = rows.assign(chapter_start=rows.groupby("chapter")["position"].transform("min"))
    rows = rows.sort_values(["chapter_start", "position"], ignore_index=True)
    names, is_significant = rows["block_id"].map(get_block_names(data)), rows["q_value"] <= FALSE_DISCOVERY_RATE
    heights = -np.log10(rows["p_value"].clip(lower=10.0**-_MAX_HEIGHT))
    is_labelled = is_significant & (rows["p_value"].rank(method="first") <= _LABEL_COUNT)
    tips = [
        f"{name} ({row.block_id}): odds ratio {format_estimate(row.odds_ratio, row.ci_low, row.ci_high)}, "
        f"q {format_p_value(row.q_value)}"
        for name, row in zip(names, iter_rows(rows), strict=True)
    ]
    marks = pd.DataFrame({"group": rows["chapter"], "y": heights.round(2), "is_positive": rows["odds_ratio"] > 1})
    # Benjamini and Hochberg's critical p-value, or Bonferroni's where nothing is significant.
    threshold = -np.log10(FALSE_DISCOVERY_RATE * max(is_significant.sum(), 1) / len(rows))
    top = 1.05 * max(heights.max(), threshold)
    axis = charts.Axis("\N{MINUS SIGN}log10(p)", domain=(0, top), rule=float(threshold))
    plot = plot_manhattan(marks.assign(tip=tips, label=names.where(is_labelled, "")), axis)
    caption = (
        f"One triangle per block. The dashed line is a false discovery rate of {format_rate(FALSE_DISCOVERY_RATE)}."
        + (f" Heights are capped at {_MAX_HEIGHT}." if heights.max() >= _MAX_HEIGHT else "")
    )
    text = (
        f"{format_quantity(len(rows), 'block')} tested one at a time, adjusted for {describe_adjustment(data)}: "
        f"{is_significant.sum():,} significant. Related blocks are not adjusted for each other, so one association can "
        "appear several times."
    )
    return Section(
        "scan", "Phenome-wide scan", [text, Figure("manhattan", "The evidence for every block", plot, caption)]
    )
