"""Whether each external model reads the patient or the ordering habits."""

from typing import Any

import pandas as pd

from littlefox.reporting.content import Answer, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import format_estimate, format_number
from littlefox.studies.missingness import thresholds
from littlefox.studies.missingness.sections.common import SHOWN_TASKS, IcuData, format_task, select_results

_ORDERING = Query(select_results("ordering"), public="auroc auroc_drop ci_low ci_high log_odds_shift")


def build_section(data: IcuData) -> Section | None:
    if not data.study.external_models or data.get_table(SHOWN_TASKS).empty:
        return None
    rows, shown = data.get_table(_ORDERING), set(data.get_table(SHOWN_TASKS)["task"])
    by_key = {(row.model, row.task): row for row in iter_rows(rows)}
    answers = [
        _build_answer(model.name, model.task, by_key.get((model.name, model.task)))
        for model in data.study.external_models
        if model.task in shown
    ]
    text = (
        "Each external model was scored again as if every variable had been measured in every hour, by repeating the "
        "recorded values. That removes the pattern of ordering and no value, so a model that reads only the patient "
        "gives nearly the same risks."
    )
    table = pd.DataFrame(
        {
            "Task": row.task_name,
            "Model": row.series,
            "Depends on ordering": {True: "Yes", False: "No"}.get(_get_verdict(row), "Unknown"),
            "AUROC": format_number(row.auroc, 3),
            "Fall in AUROC": format_estimate(row.auroc_drop, row.ci_low, row.ci_high, 3),
            "Shift in log odds (SD)": format_number(row.log_odds_shift),
        }
        for row in iter_rows(rows)
    )
    note = (
        f"A model depends on ordering if its mean log odds shift by {thresholds.MIN_LOG_ODDS_SHIFT} standard "
        f"deviations, or if it clearly loses {thresholds.MIN_AUROC_DROP_SHARE:.0%} of its AUROC above 0.5."
    )
    items = [text, *(answer.text for answer in answers)]
    details = Table("external_models", "External models without the pattern of ordering", table, note, collapsed=False)
    return Section("external", "Your models", [*items, details], answers)


def _get_verdict(row: Any) -> Any:
    return None if pd.isna(row.is_dependent_on_ordering) else bool(row.is_dependent_on_ordering)


def _build_answer(name: str, task: str, row: Any) -> Answer:
    subject = f"“{name}” ({format_task(task).lower()})"
    if row is None:
        return Answer("Your model", f"{subject} has no predictions for the scenarios, so its ordering was not tested.")
    if (is_dependent := _get_verdict(row)) is None:
        return Answer("Your model", f"There are too few events to say whether {subject} reads ordering habits.")
    change = f"its AUROC goes from {format_number(row.auroc, 3)} to {format_number(row.auroc - row.auroc_drop, 3)}"
    if not is_dependent:
        return Answer("Your model", f"{subject} reads the values: with the pattern of ordering removed, {change}.")
    effects = [change] if row.auroc_drop >= thresholds.MIN_AUROC_DROP and not row.ci_low <= 0 else []
    if abs(row.log_odds_shift) >= thresholds.MIN_LOG_ODDS_SHIFT:
        effects.append(f"its risks {'rise' if row.log_odds_shift > 0 else 'fall'} markedly")
    text = f"{subject} depends on ordering: with the same values measured every hour, {' and '.join(effects)}."
    return Answer("Your model", text, "warning")
