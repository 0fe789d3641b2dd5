"""The evidence about recording that the verdicts rest on, and how each odds ratio depends on the sensitivities."""

from itertools import batched, product
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_number, format_percent, format_quantity, join_words, upper_first
from littlefox.reporting.rules import ROW, Band, Minimum
from littlefox.stats.firth import Z_95
from littlefox.stats.misclassification import correct_exposure
from littlefox.studies.noise.sections.common import NoiseData, get_block_names
from littlefox.studies.noise.sections.findings import get_findings, list_evidence, select_featured

_CASE_SENSITIVITIES = (0.2, 0.4, 0.6, 0.8, 1)
_CONTROL_SENSITIVITIES = (0.4, 0.6, 0.8, 1)
_PANELS_PER_FIGURE = 12
_MAX_PANELS = 144
_MAX_TITLE_LENGTH = 32
_HOSPITAL_CONTROLS = (
    "Controls are other patients, and diagnoses come from the same visit as the outcome. Such hospital controls bring "
    "three biases. Each control came for a reason of their own, so reasons for a visit look protective (Berkson's "
    "bias). The outcome and other acute diagnoses displace chronic ones from a limited list of codes. And a "
    "diagnosis may be a consequence of the outcome. The corrected intervals allow for the second only."
)
_EVIDENCE = Query(
    "results.bias_evidence",
    Band("reviewed_members"),
    Band("reviewed_non_members"),
    public="""
        median_visit_count sensitivity_ratio_sd unused_review_blocks negative_controls unused_negative_controls
        outcome_ppv outcome_npv
    """,
)
_VISITS = Query(
    """
    select
        is_case,
        count(distinct person_id) as people,
        avg(visit_count) as mean,
        percentile_cont(0.25) within group (order by visit_count) as lower_quartile,
        percentile_cont(0.5) within group (order by visit_count) as median,
        percentile_cont(0.75) within group (order by visit_count) as upper_quartile
    from marts.finding_cohort group by is_case
    """,
    Minimum("people", ROW),
    public="mean lower_quartile median upper_quartile",
)


def _query_plan(warehouse: Warehouse) -> pd.DataFrame:
    """A sample that is smaller than `review_size` is a count of the cohort's people."""
    rows = warehouse.query("results.chart_review_plan")
    return rows.assign(is_count=rows["charts"] != warehouse.study.correction.review_size)


_PLAN = Query(
    _query_plan,
    Band("charts", scale="is_count"),
    public="current_interval_ratio expected_interval_ratio expected_narrowing robust_probability",
)


def build_section(data: NoiseData) -> Section | None:
    rows = get_findings(data)
    if rows.empty or not list_evidence(rows):
        return None
    [summary] = iter_rows(data.get_table(_EVIDENCE))
    evidence, visits = f"The corrections rest on {describe_evidence(data)}.", data.get_table(_VISITS)
    answers = [Answer("Evidence about recording", evidence)]
    has_hospital_controls = summary.is_single_visit or data.study.cohort.history == "through_index"
    if has_hospital_controls:
        answers.append(Answer("Hospital controls", _HOSPITAL_CONTROLS, "warning"))
    plan = rows.dropna(subset="odds_ratio")[["block_id", "name"]].merge(data.get_table(_PLAN))
    items: Items = [
        f"{evidence} {_describe_unused(summary)}{_describe_negative_controls(data, rows)}".strip(),
        _HOSPITAL_CONTROLS if has_hospital_controls else None,
        _tabulate_refusals(rows),
        _describe_visits(data, visits, summary.is_single_visit),
        _tabulate_visits(visits),
        _describe_plan(plan),
        _tabulate_plan(plan),
        *_plot_sensitivities(select_featured(data, rows)),
    ]
    return Section("bias", "Bias analysis", items, answers)


def describe_evidence(data: NoiseData) -> str:
    """The evidence that the corrections used, as a list in a sentence."""
    rows, [summary] = get_findings(data), iter_rows(data.get_table(_EVIDENCE))
    ratio = f"cases' sensitivity within a factor of {np.exp(Z_95 * summary.sensitivity_ratio_sd):.2f} of controls'"
    visits = "single visits" if summary.median_visit_count <= 1 else "repeated visits"
    outcome = f"positive predictive value {format_number(summary.outcome_ppv)}"
    outcome += f", negative predictive value {format_number(summary.outcome_npv)}" if summary.outcome_npv < 1 else ""
    descriptions = {
        "chart_review": f"a chart review of {summary.reviewed_members} people, by multiple imputation",
        "error_rates": "the stated error rates, by regression calibration in a probabilistic bias analysis",
        "negative_controls": format_quantity(summary.negative_controls, "negative control"),
        "default": f"a default for {visits}, measured in other data, that puts {ratio} with 95% probability",
        "given_spread": f"the stated assumption that puts {ratio} with 95% probability"
        if summary.sensitivity_ratio_sd
        else "the stated assumption that cases and controls have equal sensitivity",
        "outcome_review": f"a chart review of the outcome ({outcome})",
        "outcome_rates": f"the outcome's stated {outcome}",
    }
    parts = []
    for identifier in list_evidence(rows):
        count = int(rows["evidence"].dropna().str.split("+").map({identifier}.issubset).sum())
        is_partial = count < rows["evidence"].count()
        parts.append(descriptions[identifier] + (f" ({format_quantity(count, 'block')})" if is_partial else ""))
    return "; and on ".join(parts)


def _describe_unused(summary: Any) -> str:
    sentences = {
        f"Reviewed people who are not in the cohort, and so not used: {summary.reviewed_non_members}. ": (
            summary.reviewed_non_members.high
        ),
        f"The review gave no estimate for {format_quantity(summary.unused_review_blocks, 'block')}, which had too few "
        "charts or no odds ratio. ": summary.unused_review_blocks,
        f"{format_quantity(summary.unused_negative_controls, 'negative control')} could not be estimated. ": (
            summary.unused_negative_controls
        ),
    }
    return "".join(sentence for sentence, count in sentences.items() if count)


def _describe_negative_controls(data: NoiseData, rows: pd.DataFrame) -> str:
    names, odds_ratios = get_block_names(data), rows.set_index("block_id")["odds_ratio"].dropna()
    controls = [
        f"“{names[block_id]}”" + (f" ({format_number(odds_ratios[block_id])})" if block_id in odds_ratios else "")
        for block_id in data.study.findings.negative_controls
    ]
    return f"The negative controls, with their odds ratios, are {join_words(controls, 20)}." if controls else ""


def _tabulate_refusals(rows: pd.DataFrame) -> Table:
    table = pd.DataFrame(
        {"Block": row.block_id, "Diagnoses": row.name, "Reason": upper_first(row.refusal_reason)}
        for row in iter_rows(rows.dropna(subset="refusal_reason"))
    )
    note = "These blocks have no corrected odds ratio, so none is robust. Check that the rates fit this cohort."
    return Table("refused_corrections", "Corrections that were refused", table, note, collapsed=len(table) > 10)


def _describe_visits(data: NoiseData, visits: pd.DataFrame, is_single_visit: bool) -> str | None:
    if len(visits) < 2:
        return None
    controls, cases = visits["mean"]
    text = f"Cases had a mean of {cases:.1f} visits in the look-back window, and controls {controls:.1f}."
    if is_single_visit:
        return text
    is_adjusted = data.study.cohort.design == "matched"
    return (
        f"{text} More visits give a condition more chances to be recorded, "
        f"{'so the odds ratios are' if is_adjusted else 'but this design is not'} adjusted for them."
    )


def _tabulate_visits(visits: pd.DataFrame) -> Table:
    table = pd.DataFrame(
        {
            "Group": "Cases" if row.is_case else "Controls",
            "Mean": format_number(row.mean, 1),
            "Lower quartile": format_number(row.lower_quartile, 0),
            "Median": format_number(row.median, 0),
            "Upper quartile": format_number(row.upper_quartile, 0),
        }
        for row in iter_rows(visits[::-1])
    )
    return Table("visit_counts", "Visits in the look-back window", table)


def _describe_plan(plan: pd.DataFrame) -> str | None:
    if plan.empty:
        return None
    charts_text = f"The table results.chart_review_sample in the warehouse lists {plan['charts'].iloc[0]} charts"
    if (plan["expected_narrowing"] <= 0).all():
        return f"{charts_text}, which are too few to narrow any interval: raise correction.review_size."
    return (
        f"{charts_text} to review for {format_quantity(len(plan), 'fragile finding')}. Add a column `present` and name "
        "the file in correction.chart_review, and the verdicts will rest on this data's own errors."
    )


def _tabulate_plan(plan: pd.DataFrame) -> Table:
    table = pd.DataFrame(
        {
            "Block": row.block_id,
            "Diagnoses": row.name,
            "Upper over lower limit, now": format_number(row.current_interval_ratio, 1),
            "After the review": format_number(row.expected_interval_ratio, 1),
            "Narrowing": format_percent(row.expected_narrowing),
            "Chance of robust": format_percent(row.robust_probability),
        }
        for row in iter_rows(plan)
    )
    note = "Narrowing is on the log scale. The chance of robust assumes that the adjusted odds ratio is right."
    return Table("chart_review_plan", "What the suggested chart review is expected to achieve", table, note)


def _plot_sensitivities(rows: pd.DataFrame) -> list[Figure]:
    x = charts.Axis("Cases' sensitivity", ".1f", (0.2, 1), ticks=_CASE_SENSITIVITIES)
    y = charts.Axis("Corrected odds ratio", rule=1, log=True, ticks=[0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50])
    caption = (
        "The odds ratio that each pair of sensitivities implies, with no false positives. A finding vanishes where a "
        "line crosses 1. A line ends where the block is recorded more often than the sensitivity allows."
    )
    if len(rows) > _MAX_PANELS:
        caption += f" The first {_MAX_PANELS} of {len(rows):,} findings are plotted."
    colours = dict(zip(map(_label_line, _CONTROL_SENSITIVITIES), charts.PALETTE, strict=False))
    figures = []
    for index, blocks in enumerate(batched(iter_rows(rows.head(_MAX_PANELS)), _PANELS_PER_FIGURE, strict=False)):
        marks, first = pd.concat(map(_compute_marks, blocks)), index * _PANELS_PER_FIGURE + 1
        plot = charts.plot_lines(marks, x, y, colours=colours, independent_scales=True)
        title = "Odds ratios over cases' and controls' sensitivity"
        title += f": findings {first} to {first + len(blocks) - 1}" if len(rows) > _PANELS_PER_FIGURE else ""
        figures.append(Figure(f"sensitivity_{index + 1}", title, plot, caption, collapsed=index > 0))
    return figures


def _label_line(control_sensitivity: float) -> str:
    return f"Controls' sensitivity {control_sensitivity:.1f}"


def _compute_marks(block: Any) -> pd.DataFrame:
    """From rounded inputs, so that the coordinates reveal no more than the table of findings."""
    controls, cases = np.array(list(product(_CONTROL_SENSITIVITIES, _CASE_SENSITIVITIES))).T
    odds_ratio, prevalence = (float(f"{value:.2g}") for value in (block.odds_ratio, block.control_prevalence))
    marks = pd.DataFrame({"series": list(map(_label_line, controls)), "x": cases})
    marks["y"] = np.exp(correct_exposure(np.log(odds_ratio), prevalence, controls, cases))
    marks["tip"] = [f"{row.series}, cases' {row.x:.1f}: odds ratio {row.y:.2g}" for row in iter_rows(marks)]
    name = shorten(block.name, max(_MAX_TITLE_LENGTH - len(block.block_id), 2), placeholder="…")
    return marks.assign(panel=block.block_id if block.name == block.block_id else f"{block.block_id} {name}")
