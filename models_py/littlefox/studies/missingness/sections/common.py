"""The labels and colours that the missingness study's sections share, and their access to results."""

from collections.abc import Callable
from itertools import cycle

import pandas as pd

from littlefox.config import MissingnessStudy
from littlefox.reporting import charts
from littlefox.reporting.data import Query, ReportData, Warehouse
from littlefox.reporting.formatting import format_label
from littlefox.reporting.rules import ROW, Condition
from littlefox.studies.missingness.estimators import ESTIMATORS
from littlefox.studies.missingness.sections import counts, disclosure

type IcuData = ReportData[MissingnessStudy]


class _ModelLabels(dict[str, str]):
    def __missing__(self, name: str) -> str:
        """An external model is labelled by its name."""
        return name


_SHORTCUTS = {"record_length": "Record length alone", "elapsed_time": "Elapsed time alone"}
MODELS = _ModelLabels({name: estimator.label for name, estimator in ESTIMATORS.items()} | _SHORTCUTS)
INPUTS = {
    "values": "values",
    "values+mask": "values + indicators",
    "mask": "indicators alone",
    "filled": "filled values",
    "filled+mask": "filled values + indicators",
    "filled+mask+since": "filled values + indicators + time since",
}
METRICS = {"auroc": "AUROC", "average_precision": "Average precision", "brier": "Brier", "scaled_brier": "Scaled Brier"}
GROUPINGS = {"age_group": "Age", "icu_type": "ICU type"}
BLANK_NOTE = "A figure is blank if a small count of stays could be derived from it."

_TASKS = {
    "short_stay_paper": "Short or unknown stay",
    "sepsis": "Whole-stay sepsis",
    "sepsis_hourly": "Hourly sepsis",
    "sepsis_landmark": "Landmark sepsis",
}
_MAX_LINES = 6

TASKS = Query("results.missingness_tasks")
SHOWN_TASKS = Query(counts.describe_tasks, Condition("is_shown", ROW))


def query_results(warehouse: Warehouse, table: str, where: str = "true") -> pd.DataFrame:
    """The shown tasks' rows of results.missingness_`table`, in order, with the labels `task_name` and `series`.

    Estimates that would determine a small count are null.
    """
    rows = warehouse.query(f"select * from results.missingness_{table} where {where}")
    shown = list(warehouse.get_table(SHOWN_TASKS)["task"])
    rows = disclosure.suppress_estimates(warehouse, table, rows)
    models = [*ESTIMATORS, *(model.name for model in warehouse.study.external_models), *_SHORTCUTS]
    orders = {"task": [*warehouse.study.tasks, *shown], "model": models, "inputs": [*INPUTS, "external", "none"]}
    rows = rows.sort_values(list(orders), key=lambda names: names.map(orders[str(names.name)].index), kind="stable")
    series = list(map(format_model, rows["model"], rows["inputs"], strict=True))
    return rows.assign(task_name=rows["task"].map(format_task), series=series)


def select_results(table: str, where: str = "true") -> Callable[[Warehouse], pd.DataFrame]:
    """query_results as the source of a Query."""
    return lambda warehouse: query_results(warehouse, table, where)


def format_task(task: str) -> str:
    return _TASKS.get(task) or format_label(task)


def format_model(model: str, inputs: str) -> str:
    return f"{MODELS[model]}, {INPUTS[inputs]}" if inputs in INPUTS else MODELS[model]


def get_indicator_inputs(data: IcuData) -> str:
    """The inputs that are compared with values alone: the paper's, or else the nearest that the study has."""
    return next((name for name in INPUTS if "+mask" in name and name in data.study.inputs), "values+mask")


def list_main_inputs(data: IcuData) -> list[str]:
    """The one set of inputs for which each model is described in words."""
    return [
        next(name for name in (get_indicator_inputs(data), *data.study.inputs) if name in data.study.inputs),
        "external",
    ]


def get_line_colours(data: IcuData) -> dict[str, str]:
    """The models that fit in one line plot: all of them, or else each with its first two sets of inputs."""
    models, inputs = [m for m in MODELS if m in data.study.models], [i for i in INPUTS if i in data.study.inputs]
    inputs = inputs if len(models) * len(inputs) <= _MAX_LINES else inputs[:2]
    palette = cycle(charts.PALETTE[index] for index in (1, 0, 3, 5, 4, 2, 6))
    series = [format_model(model, name) for model in models for name in inputs]
    return {name: next(palette) for name in dict.fromkeys([*series, *(m.name for m in data.study.external_models)])}
