"""Who is in the cohort, and how alike its cases and controls are."""

from dataclasses import replace
from typing import Any

import pandas as pd

from littlefox.reporting.attrition import build_attrition
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_count, format_number, upper_first
from littlefox.reporting.rules import Condition, Guard, Subset
from littlefox.studies.noise.sections import common
from littlefox.studies.noise.sections.adjustment import has_single_visits
from littlefox.studies.noise.sections.characteristics import tabulate_characteristics
from littlefox.studies.noise.sections.counts import get_analysed_size

_MAX_DIFFERENCE = 0.1
_PAPER_DESIGN = (
    "This study uses the paper's design, which is known to invent findings. Controls gather history until their last "
    "visit and cases only until diagnosis, and controls are not matched for age. Use it to reproduce the paper, and "
    "the default matched design to draw conclusions."
)


def _query_baseline(warehouse: Warehouse) -> pd.DataFrame:
    rows, cohort = common.add_cohort_size("marts.baseline")(warehouse), warehouse.study.cohort
    is_share = rows["kind"] == "share"
    # Within a stratum of the matching, as in the whole cohort, the two counts give the incomplete matched sets.
    shortfall = (cohort.control_ratio * rows["cases_n"] - rows["controls_n"]).where(is_share).abs()
    is_safe = ~is_share | common.get_cohort_size(warehouse)[1].is_exact
    scale = 0 if cohort.design == "paper" else cohort.control_ratio - 1
    rows[["cases_n", "controls_n"]] = rows[["cases_n", "controls_n"]].where(is_share)
    return rows.assign(shortfall=shortfall, scale=scale, is_safe=is_safe)


_BASELINE = Query(
    _query_baseline,
    # Given one group's share, the standardised difference determines the other's.
    Subset("cases_n", "cases standardised_difference", total="all_cases"),
    Subset("controls_n", "controls standardised_difference", total="all_controls"),
    Guard("shortfall", "controls_n controls standardised_difference", scale="scale"),
    Condition("is_safe", "controls standardised_difference"),
)


def build_section(data: common.NoiseData) -> Section | None:
    steps = data.get_table(common.ATTRITION)
    if steps.empty:
        return None
    empty_steps = [step for step in iter_rows(steps) if not (step.cases.high and step.controls.high)]
    cases, controls = common.get_cohort_size(data)
    analysed = (cases, controls) if empty_steps else get_analysed_size(data)
    is_matched, has_subset = data.study.cohort.design == "matched", analysed != (cases, controls)
    matched = "matched " * (is_matched and not (has_subset and has_single_visits(data)))
    text = f"{analysed[0]} cases of {common.describe_outcome(data.study)} and {analysed[1]} {matched}controls."
    for step in empty_steps[:1]:
        text += f" No {'controls' if step.cases.high else 'cases'} are left after the step “{step.description}”."
    answers = [Answer("Cohort", text, "warning" if empty_steps else "neutral")]
    answers += [] if is_matched else [Answer("Design", _PAPER_DESIGN, "warning")]
    baseline = data.get_table(_BASELINE) if min(cases.low, controls.low) > data.limit else pd.DataFrame()
    rows = pd.DataFrame(map(_format_characteristic, iter_rows(baseline)))
    note = f"Means, or counts with percentages. A standardised difference beyond {_MAX_DIFFERENCE} is an imbalance."
    characteristics, (flow, attrition) = tabulate_characteristics(data), _build_attrition(steps)
    title = "Balance in the matched subset" if has_subset else "Cases and controls at the index date"
    balance = Table("baseline", title, rows, note, collapsed=bool(characteristics))
    items: Items = [f"The cohort has {text} {_describe_balance(baseline)}", flow, characteristics, balance, attrition]
    if has_subset:
        flow, analysed_attrition = _build_attrition(_replace_matching_steps(data, steps))
        items = [
            f"The cohort has {text}",
            flow,
            characteristics,
            replace(analysed_attrition, name="analysed_attrition"),
            f"Classifiers and added noise use a matched subset of {cases} cases and {controls} controls. "
            + _describe_balance(baseline),
            balance,
            replace(attrition, title="Attrition of the matched subset"),
        ]
    return Section("cohort", "Cohort", items, answers)


def _build_attrition(steps: pd.DataFrame) -> tuple[Figure, Table]:
    groups = {"Cases": list(steps["cases"]), "Controls": list(steps["controls"])}
    return build_attrition(list(steps["description"]), groups, "people")


def _replace_matching_steps(data: common.NoiseData, steps: pd.DataFrame) -> pd.DataFrame:
    """The steps that lead to the findings' cohort, which shares those before matching with marts.cohort."""
    cohort, (cases, controls) = data.study.cohort, get_analysed_size(data)
    ratio = max(cohort.finding_control_ratio, cohort.control_ratio)
    members = "everyone eligible" if has_single_visits(data) else f"matched on sex and age, up to 1:{ratio}"
    last_step = pd.DataFrame([{"description": f"Analysed: {members}", "cases": cases, "controls": controls}])
    return pd.concat([steps[~steps["step_id"].isin(["matched", "sampled"]).cummax()], last_step])


def _format_characteristic(row: Any) -> dict[str, str]:
    is_share = row.kind == "share"
    return {
        "Characteristic": upper_first(row.characteristic),
        "Cases": format_count(row.cases_n, row.all_cases) if is_share else f"{row.cases:.1f}",
        "Controls": format_count(row.controls_n, row.all_controls) if is_share else f"{row.controls:.1f}",
        "Standardised difference": format_number(row.standardised_difference),
    }


def _describe_balance(baseline: pd.DataFrame) -> str:
    if baseline.empty:
        return ""
    differences = baseline.set_index("characteristic")["standardised_difference"].fillna(0)
    name = str(differences.abs().idxmax())
    if abs(differences[name]) <= _MAX_DIFFERENCE:
        return "They are balanced on every characteristic that can be shown."
    return f"They differ most in “{upper_first(name)}” (standardised difference {format_number(differences[name])})."
