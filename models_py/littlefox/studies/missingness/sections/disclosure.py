"""Which of a model's figures would determine a small count. Every table of results passes through these rules."""

import numpy as np
import pandas as pd

from littlefox.reporting.data import Warehouse, iter_rows
from littlefox.reporting.rules import Cell, Condition, suppress_table
from littlefox.studies.missingness.sections import counts

MODEL_KEY = ["task", "model", "inputs"]

_ESTIMATES = "value ci_low ci_high seed_low seed_high reason"
_THRESHOLD_METRICS = ["sensitivity", "precision", "event1"]
_PREVALENCE_METRICS = ["scaled_brier", "accuracy", "alarm_rate", "mean_risk"]
_MAX_SOLVABLE_LEVELS = 3
"""With this many distinct risks, a model has fewer unknown cells than it has metrics."""


def query_confusion(warehouse: Warehouse) -> pd.DataFrame:
    """By model and scenario: the predictions in each cell at the threshold, and the wrong ones at a risk of 0.5."""
    sql = """
        select task, model, inputs, scenario, totals.positives, predictions,
            max(case when metric = 'sensitivity' then value end) * totals.positives as true_positives,
            max(case when metric = 'alarm_rate' then value end) * predictions as alarms,
            max(case when metric = 'accuracy' then 1 - value end) * predictions as errors
        from results.missingness_summary
        inner join (
            select task, model, inputs, sum(positive_predictions) as positives, sum(predictions) as predictions
            from results.missingness_curves group by task, model, inputs
        ) as totals using (task, model, inputs)
        where subgroup = 'all'
        group by task, model, inputs, scenario, totals.positives, predictions
    """
    rows = warehouse.query(sql).round()
    return rows.assign(false_positives=rows["alarms"] - rows["true_positives"])


def _query_levels(warehouse: Warehouse) -> pd.DataFrame:
    """By model: whether it gives few distinct risks, and if so whether its metrics determine a small cell."""
    bins = warehouse.query("results.missingness_curves")
    cells = np.c_[bins["positive_predictions"], bins["predictions"] - bins["positive_predictions"]]
    bins["is_small"] = ((cells > 0) & (cells <= warehouse.limit)).any(axis=1)
    rows = bins.groupby(MODEL_KEY, as_index=False).agg(levels=("bin", "size"), is_small=("is_small", "any"))
    is_discrete = rows["levels"] <= _MAX_SOLVABLE_LEVELS
    return rows[MODEL_KEY].assign(is_discrete=is_discrete, is_solvable=is_discrete & rows["is_small"])


def _add_metric_conditions(warehouse: Warehouse, table: str, rows: pd.DataFrame) -> pd.DataFrame:
    metric, is_overall = rows["metric"], pd.Series(rows.get("subgroup", "all"), rows.index) == "all"
    is_count_ratio = metric.isin([*_THRESHOLD_METRICS, "accuracy", "alarm_rate"])
    has_prevalence = metric.isin(_PREVALENCE_METRICS) | (rows["is_discrete"] & (metric != "auroc"))
    is_safe = (rows["is_exact"] | ~has_prevalence) & (rows["has_rates"] | ~is_count_ratio) & ~rows["is_solvable"]
    rows = rows.assign(cell=np.nan, is_safe=is_safe & (~is_count_ratio | (table == "summary")))
    if table == "summary":
        cells = (
            rows[[*MODEL_KEY, "scenario"]]
            .merge(warehouse.compute_once(query_confusion), how="left")
            .set_axis(rows.index)
        )
        hits, false_alarms = cells["true_positives"], cells["false_positives"]
        negatives = cells["predictions"] - cells["positives"]
        smallest = np.min([hits, cells["positives"] - hits, false_alarms, negatives - false_alarms], axis=0)
        count = cells["errors"].where(metric == "accuracy", cells["alarms"].where(metric == "alarm_rate"))
        rows["cell"] = np.minimum(count, cells["predictions"] - count)
        rows["cell"] = rows["cell"].mask(metric.isin(_THRESHOLD_METRICS), smallest)
    if not is_overall.all():
        sizes = counts.get_subgroup_sizes(warehouse, "test")
        names = [(row.grouping, row.subgroup.removesuffix(f" ({row.grouping})")) for row in iter_rows(rows)]
        # That a small subgroup has figures would narrow the range of its size. A site's size is not published.
        large = {name for name, size in sizes.items() if size.is_exact or size.low >= counts.MIN_DENOMINATOR}
        is_published = [name[0] == "site" or name in large for name in names]
        negatives = rows["n"] - rows["positives"]
        # A solved number of positives could be subtracted from the task's, leaving those of a withheld subgroup.
        has_pairs = rows["positives"] * negatives >= counts.MIN_PAIRS
        rows["is_safe"] &= is_overall | (has_pairs & np.array(is_published))
        rows["cell"] = rows["cell"].where(is_overall, np.minimum(rows["positives"], negatives))
    return rows


def suppress_estimates(warehouse: Warehouse, table: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The shown tasks' rows of results.missingness_`table`, with the columns of counts.describe_tasks."""
    tasks = warehouse.compute_once(counts.describe_tasks)
    rows = rows.merge(tasks[tasks["is_shown"]], on="task")
    if not warehouse.limit or not ("metric" in rows or table in ("shortcuts", "ordering")):
        return rows
    key = rows.assign(model=rows["shortcut"], inputs="none") if table == "shortcuts" else rows
    levels = key[MODEL_KEY].merge(warehouse.compute_once(_query_levels), how="left")
    rows = rows.assign(**{name: levels[name].eq(True) for name in ("is_discrete", "is_solvable")})
    if "metric" in rows:
        rows = _add_metric_conditions(warehouse, table, rows)
        derived = " ".join(rows.columns.intersection(_ESTIMATES.split()))
        rules = [Condition("is_safe", derived), Cell("cell", derived)]
    else:
        rows["is_safe"] = ~rows["is_solvable"]
        rules = [Condition("is_safe", "shortcut_auroc" if table == "shortcuts" else "auroc auroc_drop ci_low ci_high")]
    return suppress_table(rows, rules, " ".join(rows.columns), warehouse.limit)
