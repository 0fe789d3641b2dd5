"""The verdict on each block."""

from typing import Any

import numpy as np
import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import (
    BLANK,
    format_estimate,
    format_label,
    format_number,
    format_p_value,
    format_quantity,
    format_rate,
    join_words,
    upper_first,
)
from littlefox.reporting.rules import Condition
from littlefox.studies.noise.sections import counts
from littlefox.studies.noise.sections.adjustment import describe_adjustment
from littlefox.studies.noise.sections.common import NoiseData, describe_outcome, get_block_names
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD, FALSE_DISCOVERY_RATE

VERDICTS = ("robust", "fragile", "no_evidence", "not_estimable")
EVIDENCE_LABELS = {
    "chart_review": "chart review",
    "error_rates": "error rates",
    "negative_controls": "negative controls",
    "default": "default spread",
    "given_spread": "given spread",
    "outcome_review": "outcome review",
    "outcome_rates": "outcome error rates",
}

_MAX_FOREST_ROWS = 24
_MAX_DESCRIBED_EXPOSURES = 3
_SAME_DAY = " History includes the index date, so they may be coded with the outcome and not before it."
_ESTIMATES = """
    crude_odds_ratio odds_ratio ci_low ci_high q_value corrected_odds_ratio corrected_ci_low corrected_ci_high
    tipping_ratio control_prevalence share_kept effect_left
"""


def _query_findings(warehouse: Warehouse) -> pd.DataFrame:
    rows = counts.add_finding_size("results.findings")(warehouse)
    approximate = rows["controls"] / rows["all_controls"].map(lambda total: max(total.high, 1))
    rows["control_prevalence"] = rows["control_prevalence"].where(rows["has_crude"], approximate.astype(float))
    near_wholes = counts.find_near_wholes(warehouse, rows) if warehouse.limit else set()
    return rows.assign(is_distinct=~rows["block_id"].isin(near_wholes))


_FINDINGS = Query(
    _query_findings,
    *counts.declare_block_rules(_ESTIMATES),
    Condition("has_crude", "crude_odds_ratio"),
    Condition("is_distinct", "cases controls crude_odds_ratio"),
)
_PLANTED = Query("marts.demo_planted_effects", public="odds_ratio", requires="marts.demo_planted_effects")


def get_findings(data: NoiseData) -> pd.DataFrame:
    """The findings, by verdict and then strongest first."""
    rows = data.get_table(_FINDINGS)
    if rows.empty:
        return rows
    rows = rows.assign(name=rows["block_id"].map(get_block_names(data)), order=rows["verdict"].map(VERDICTS.index))
    # The bound nearest to no effect, so that a rare block with an extreme estimate is not first.
    rows["strength"] = np.maximum(np.log(rows["ci_low"]), -np.log(rows["ci_high"]))
    return rows.sort_values(["order", "strength"], ascending=[True, False], kind="stable")


def select_featured(data: NoiseData, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that are plotted: every named exposure, or else the significant blocks."""
    return rows[rows["verdict"].isin(VERDICTS[: 3 if data.study.exposures else 2])].dropna(subset="odds_ratio")


def list_evidence(rows: pd.DataFrame) -> list[str]:
    """The identifiers of the evidence that any row rests on."""
    used = set(rows["evidence"].dropna().str.split("+").explode())
    return [identifier for identifier in EVIDENCE_LABELS if identifier in used]


def build_section(data: NoiseData) -> Section | None:
    rows = get_findings(data)
    if rows.empty:
        return None
    estimable, not_estimable = rows[rows["verdict"] != "not_estimable"], rows[rows["verdict"] == "not_estimable"]
    note = (
        "The corrected interval carries sampling error and the uncertainty about recording. Tipping ratio: the ratio "
        "of cases' to controls' sensitivity that would take the adjusted interval's nearer limit to 1. Cases and "
        "controls are the people who have the block."
    )
    note += " A figure is blank if a small count of people could be derived from it." * bool(data.limit)
    table = pd.DataFrame(map(_format_row, iter_rows(estimable)))
    items: Items = [
        "A block is a named group of related codes. It is a finding if it is associated with "
        f"{describe_outcome(data.study)}, adjusted for {describe_adjustment(data)}, at a false discovery rate of "
        f"{format_rate(FALSE_DISCOVERY_RATE)}. Each odds "
        "ratio is then corrected for the errors already in the records. A finding is robust if its corrected 95% "
        "interval excludes 1 in the same direction. Otherwise it is fragile: recording errors could have produced it. "
        "Findings are associations, not causes." + (_SAME_DAY if data.study.cohort.history == "through_index" else ""),
        _plot_forest(select_featured(data, rows), estimable.dropna(subset="odds_ratio")),
        Table("findings", "The verdict on every block that could be estimated", table, note, False),
        _tabulate_not_estimable(not_estimable),
        _tabulate_planted_effects(data, rows),
    ]
    return Section("findings", "Findings", items, [Answer("Findings", _describe_findings(data, rows))])


def _describe_findings(data: NoiseData, rows: pd.DataFrame) -> str:
    outcome = describe_outcome(data.study)
    if 0 < len(data.study.exposures) <= _MAX_DESCRIBED_EXPOSURES:
        return " ".join(_describe_exposure(row, outcome) for row in iter_rows(rows))
    robust, fragile, no_evidence, _ = (int((rows["verdict"] == verdict).sum()) for verdict in VERDICTS)
    if not (tested := robust + fragile + no_evidence):
        return "No block is common enough in this cohort to be tested."
    blocks = f"{format_quantity(tested, 'block')} of related codes"
    if not robust + fragile:
        return f"Of {blocks} tested, none shows evidence of an association with {outcome}."
    numbers = [f"{count or 'none'} {'are' if count > 1 else 'is'}" for count in (robust + fragile, robust, fragile)]
    text = f"Of {blocks} tested, {numbers[0]} associated with {outcome}: {numbers[1]} robust to "
    text += f"recording errors and {numbers[2]} fragile"
    refused = rows.loc[rows["verdict"] == "fragile", "refusal_reason"].count()
    text += f", including {refused} whose correction was refused." if refused else "."
    for top in iter_rows(rows[(rows["verdict"] == "robust") & (rows["odds_ratio"] > 1)].head(1)):
        text += f" The strongest robust positive association is “{top.name}” ({top.block_id}), with corrected odds "
        text += f"ratio {_format_corrected(top)}."
    return text


def _describe_exposure(row: Any, outcome: str) -> str:
    if row.verdict == "not_estimable":
        return f"“{row.name}” is too rare, or too closely tied to a covariate, to be estimated."
    conclusions = {
        "robust": "is associated with {}, and the association is robust to recording errors",
        "fragile": "is associated with {}, but recording errors could have produced the association",
        "no_evidence": "shows no evidence of an association with {}",
    }
    text = f"“{row.name}” {conclusions[row.verdict].format(outcome)}"
    if pd.isna(row.odds_ratio):
        return f"{text}."
    corrected = "correction refused" if pd.notna(row.refusal_reason) else f"corrected {_format_corrected(row)}"
    return f"{text}: adjusted odds ratio {format_estimate(row.odds_ratio, row.ci_low, row.ci_high)}, {corrected}."


def _format_corrected(row: Any) -> str:
    return format_estimate(row.corrected_odds_ratio, row.corrected_ci_low, row.corrected_ci_high)


def _format_row(block: Any) -> dict[str, str]:
    return {
        "Block": block.block_id,
        "Diagnoses": block.name,
        "Verdict": format_label(block.verdict),
        "Odds ratio (95% CI)": format_estimate(block.odds_ratio, block.ci_low, block.ci_high),
        "Corrected (95% CI)": _format_corrected(block),
        "Tipping ratio": format_number(block.tipping_ratio),
        "Crude": format_number(block.crude_odds_ratio),
        "q": format_p_value(block.q_value),
        "Cases": str(block.cases) if block.is_distinct else BLANK,
        "Controls": str(block.controls) if block.is_distinct else BLANK,
        "Evidence": "Correction refused"
        if pd.notna(block.refusal_reason)
        else upper_first(join_words(EVIDENCE_LABELS[identifier] for identifier in block.evidence.split("+"))),
    }


def _tabulate_not_estimable(rows: pd.DataFrame) -> Table:
    table = rows[["block_id", "name", "cases", "controls"]].fillna(BLANK).map(str)
    table.columns = pd.Index(["Block", "Diagnoses", "Cases", "Controls"])
    note = (
        f"A block needs more than {COUNT_THRESHOLD} cases and {COUNT_THRESHOLD} controls, and must not coincide with "
        "other blocks. That it was not estimated says nothing about its association."
    )
    title = f"{format_quantity(len(rows), 'block')} that could not be estimated"
    return Table("not_estimable", title, table, note, is_printed=False)


def _plot_forest(rows: pd.DataFrame, selectable: pd.DataFrame) -> Figure | None:
    if rows.empty:
        return None
    is_robust = rows["verdict"] == "robust"
    robust = rows[is_robust].head(_MAX_FOREST_ROWS - min((~is_robust).sum(), _MAX_FOREST_ROWS // 4))
    shown = pd.concat([robust, rows[~is_robust]]).head(_MAX_FOREST_ROWS).sort_values("odds_ratio", ascending=False)
    marks = pd.DataFrame(
        {
            "key": block.block_id,
            "label": block.name if block.name == block.block_id else f"{block.name} ({block.block_id})",
            "series": series,
            "x": round(estimate[0], 2),
            "low": round(estimate[1], 2),
            "high": round(estimate[2], 2),
            "tip": f"{block.name}, {series.lower()}: odds ratio {format_estimate(*estimate)}",
        }
        for block in iter_rows(selectable)
        for series, estimate in (
            ("As recorded", (block.odds_ratio, block.ci_low, block.ci_high)),
            (
                f"Corrected, {format_label(block.verdict).lower()}",
                (block.corrected_odds_ratio, block.corrected_ci_low, block.corrected_ci_high),
            ),
        )
        if pd.notna(estimate[0])
    )
    ticks = [0.01, 0.05, 0.1, 0.2, 0.5, 1, 1.5, 2, 3, 5, 10, 20, 100]
    axis = charts.Axis("Adjusted odds ratio (log scale)", rule=1, log=True, ticks=ticks)
    caption = "Odds ratios with 95% intervals, as recorded and corrected for recording errors."
    if len(shown) < len(rows):
        caption += f" The strongest of each verdict are shown, {len(shown)} of {len(rows)}; the table has them all."
    colours = {"As recorded": charts.GREY, "Corrected, robust": charts.BLUE, "Corrected, fragile": charts.ORANGE}
    colours["Corrected, no evidence"] = charts.PALETTE[2]
    plot = charts.plot_forest(marks, axis, "Odds ratio (95% CI)", colours=colours, shown=list(shown["block_id"]))
    return Figure("findings", "Odds ratios, and whether recording errors could explain them", plot, caption)


def _tabulate_planted_effects(data: NoiseData, rows: pd.DataFrame) -> Table:
    planted = {effect.block_id: effect.odds_ratio for effect in iter_rows(data.get_table(_PLANTED))}
    table = pd.DataFrame(
        {
            "Block": block.block_id,
            "Diagnoses": block.name,
            "Planted odds ratio": f"{planted[block.block_id]:.2f}",
            "Estimated (95% CI)": format_estimate(block.odds_ratio, block.ci_low, block.ci_high),
            "Verdict": format_label(block.verdict),
        }
        for block in iter_rows(rows[rows["block_id"].isin(planted)])
    )
    return Table("planted_effects", "The effects planted in the synthetic data, and what was found", table)
