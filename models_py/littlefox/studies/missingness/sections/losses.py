"""How much each model stands to lose if fewer tests are ordered, in words and with intervals."""

from typing import Any

import pandas as pd

from littlefox.reporting.content import Answer, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import BLANK, format_estimate, format_rate
from littlefox.studies.missingness.estimators import ESTIMATORS
from littlefox.studies.missingness.sections import common
from littlefox.studies.missingness.sections.common import IcuData

MECHANISMS = {"random": "at random", "by_age": "by age", "by_value": "by value"}
SCENARIOS = Query("select * from marts.icu_scenarios where scenario <> 'observed'", public="rate")

_METRICS = {
    "auroc": "AUROC",
    "calibration_error": "Calibration error",
    "calibration_intercept": "Calibration intercept",
}
_CONDITION = "inputs <> 'none' and metric in ('auroc', 'calibration_error', 'calibration_intercept')"
_CHANGES = Query(common.select_results("shifts", f"{_CONDITION} and has_enough_events"), public="value ci_low ci_high")


def describe_losses(data: IcuData) -> list[str]:
    """A paragraph for each task, on the mechanism that costs each model the most AUROC at the highest rate."""
    rows, paragraphs = _read_changes(data), []
    if rows.empty:
        return []
    rows = rows[(rows["rate"] == rows["rate"].max()) & rows["inputs"].isin(common.list_main_inputs(data))]
    for task, part in rows.groupby("task_name", sort=False):
        clauses = [_describe_worst_change(changes) for _, changes in part.groupby("series", sort=False)]
        opening = f"For {str(task).lower()}, with {format_rate(part['rate'].iloc[0])} of the measurements removed,"
        paragraphs.append(f"{opening} {'. '.join(clauses)}.")
    return paragraphs


def build_answers(data: IcuData) -> list[Answer]:
    paragraphs = describe_losses(data)
    if not paragraphs:
        return []
    has_remedy = any(ESTIMATORS[name].trains_on_thinned_stays for name in data.study.models)
    is_miscalibrated = (data.get_table(_CHANGES).query("metric == 'calibration_error'")["ci_low"] > 0).any()
    advice = " Add robust_gru to “models” for a model that is trained to stay calibrated."
    advice *= bool(is_miscalibrated and not has_remedy)
    return [Answer("Fewer tests", paragraphs[0] + advice)]


def tabulate_losses(data: IcuData) -> Table | None:
    rows, table = _read_changes(data), []
    if rows.empty:
        return None
    for (task, rate, mechanism, series), part in rows.groupby(["task_name", "rate", "mechanism", "series"]):
        cells = {_METRICS[row.metric]: _format_change(row) for row in iter_rows(part)}
        removed = f"{format_rate(rate)} {MECHANISMS[str(mechanism)]}"
        table.append({"Task": task, "Removed": removed, "Model": series} | cells)
    note = "Each figure is the shifted value minus the recorded one, with a paired 95% interval."
    return Table("shift_changes", "What each model loses", pd.DataFrame(table).fillna(BLANK), note)


def _read_changes(data: IcuData) -> pd.DataFrame:
    rows = data.get_table(_CHANGES)
    return rows if rows.empty else rows.dropna(subset="value").merge(data.get_table(SCENARIOS))


def _describe_worst_change(rows: pd.DataFrame) -> str:
    auroc = next(iter_rows(rows[rows["metric"] == "auroc"].nsmallest(1, "value")), None)
    error = next(iter_rows(rows[rows["metric"] == "calibration_error"].nlargest(1, "value")), None)
    if auroc is None or error is None:
        return f"“{rows['series'].iloc[0]}” has no result that can be shown"
    text = f"“{auroc.series}” shows no clear loss of AUROC: the worst change is {_format_change(auroc)}"
    if auroc.ci_high < 0:
        loss = format_estimate(-auroc.value, -auroc.ci_high, -auroc.ci_low, 3)
        text = f"“{auroc.series}” loses up to {loss} of AUROC, when they are removed {MECHANISMS[auroc.mechanism]}"
    return text + (f", and its calibration error rises by up to {_format_change(error)}" if error.ci_low > 0 else "")


def _format_change(row: Any) -> str:
    return format_estimate(row.value, row.ci_low, row.ci_high, 3)
