"""Whether each model is calibrated."""

from typing import Any

import pandas as pd

from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import BLANK, format_estimate, join_words, upper_first
from littlefox.studies.missingness.sections.common import IcuData, select_results
from littlefox.studies.missingness.thresholds import CALIBRATION_SLOPE_RANGE, MAX_CALIBRATION_INTERCEPT

_METRICS = {
    "calibration_slope": "Slope",
    "calibration_intercept": "Intercept",
    "calibration_error": "Calibration error",
}
_CALIBRATED, _UNCERTAIN = "well calibrated", "no clear miscalibration"
_INTERCEPT_RANGE = (-MAX_CALIBRATION_INTERCEPT, MAX_CALIBRATION_INTERCEPT)

_CONDITION = "scenario = 'observed' and subgroup = 'all' and inputs <> 'none' and has_enough_events"
_SUMMARY = Query(
    select_results("summary", f"{_CONDITION} and metric like 'calibration%'"), public="value ci_low ci_high"
)


def build_section(data: IcuData) -> Section | None:
    summary, rows = data.get_table(_SUMMARY), []
    if summary.empty:
        return None
    for (task, series), part in summary.groupby(["task_name", "series"], sort=False):
        metrics = {row.metric: row for row in iter_rows(part)}
        if all(pd.isna(row.value) for row in metrics.values()):
            continue
        verdict = judge_calibration(metrics["calibration_slope"], metrics["calibration_intercept"])
        cells = {name: _format_metric(metrics[metric]) for metric, name in _METRICS.items()}
        rows.append({"Task": task, "Model": series, "Verdict": verdict} | cells)
    if (table := pd.DataFrame(rows)).empty:
        return None
    sentences = [_describe_task(str(task), part) for task, part in table.groupby("Task", sort=False)]
    is_faulty = ~table["Verdict"].isin([_CALIBRATED, _UNCERTAIN])
    advice = " Recalibrate such a model on recent local stays before its risks are shown." * bool(is_faulty.any())
    faults = [_describe_task(str(task), part, False) for task, part in table[is_faulty].groupby("Task", sort=False)]
    others = "" if is_faulty.all() else f"No {'other ' * bool(faults)}model is clearly miscalibrated."
    if (table["Verdict"] == _CALIBRATED).all():
        others = "Every model is well calibrated."
    low, high = CALIBRATION_SLOPE_RANGE
    note = (
        f"With 95% intervals. A model is well calibrated if the whole interval of its slope is within {low} to {high}, "
        f"and that of its intercept within ±{MAX_CALIBRATION_INTERCEPT}. It is miscalibrated if an estimate is outside "
        "and its interval excludes the ideal value. The error is the mean gap between predicted and observed risk."
    )
    table["Verdict"] = table["Verdict"].map(upper_first)
    items: Items = [
        " ".join(sentences) + advice,
        Table("calibration_verdicts", "Calibration", table, note, collapsed=False),
    ]
    answer = Answer("Calibration", " ".join([*faults, others]).strip(), "warning" if is_faulty.any() else "neutral")
    return Section("calibration", "Calibration", items, [answer])


def judge_calibration(slope: Any, intercept: Any) -> str:
    """Each argument has `value`, `ci_low` and `ci_high`."""
    checks = [
        (intercept, 0, _INTERCEPT_RANGE, "too high", "too low"),
        (slope, 1, CALIBRATION_SLOPE_RANGE, "too extreme", "too moderate"),
    ]
    faults = [
        below if row.value < ideal else above
        for row, ideal, (low, high), below, above in checks
        if not low <= row.value <= high and (row.ci_low > ideal or row.ci_high < ideal)
    ]
    if faults:
        return f"miscalibrated, with risks {' and '.join(faults)}"
    is_within = all(low <= row.ci_low and row.ci_high <= high for row, _, (low, high), *_ in checks)
    return _CALIBRATED if is_within else _UNCERTAIN


def _describe_task(task: str, rows: pd.DataFrame, has_every_model: bool = True) -> str:
    clauses = []
    for verdict, series in rows.groupby("Verdict", sort=False)["Model"]:
        is_every_model = has_every_model and len(series) == len(rows) > 1
        subject = "every model" if is_every_model else join_words((f"“{name}”" for name in series), 20)
        is_plural = len(series) > 1 and not is_every_model
        verb = ("show" if is_plural else "shows") if verdict == _UNCERTAIN else "are" if is_plural else "is"
        clauses.append(f"{subject} {verb} {verdict}")
    return f"For {task.lower()}, {'; '.join(clauses)}."


def _format_metric(row: Any) -> str:
    digits = 3 if row.metric == "calibration_error" else 2
    return BLANK if pd.isna(row.value) else format_estimate(row.value, row.ci_low, row.ci_high, digits)
