"""How long the stays and their records are."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Items, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import DASH, format_number
from littlefox.reporting.rules import ROW, Condition, Guard, Minimum
from littlefox.stats.suppression import merge_sparse_bins
from littlefox.studies.missingness.sections import counts
from littlefox.studies.missingness.sections.common import TASKS, IcuData, format_task
from littlefox.studies.missingness.sections.counts import get_split_labels

# The first bin of days is exactly the short stays, whose count is published.
_DAYS = (3, 7, 14, 21, 30, 60)
_HOURS = (12, 24, 36, 48, 60, 96)
_RECORD_LENGTHS = """
    select task, split, label, hours as length, count(*) as stays
    from marts.icu_stays inner join marts.icu_examples using (stay_id) inner join marts.icu_tasks using (task)
    where kind = 'stay' group by task, split, label, hours
"""


def _compute_histograms(warehouse: Warehouse, rows: pd.DataFrame, edges: Sequence[int], task: str) -> pd.DataFrame:
    """For each `panel`: its merged bins' shares, the moments of its lengths, and the counts that these would reveal."""
    edges, bins = [edge for edge in edges if edge < rows["length"].max()], []
    landmark_tasks = [row.task for row in iter_rows(warehouse.get_table(TASKS)) if row.kind == "landmark"]
    for panel, group in rows.sort_values("split", ascending=False, kind="stable").groupby("panel", sort=False):
        split = group["split"].iloc[0]
        sizes = np.bincount(np.searchsorted(edges, group["length"]), group["stays"], len(edges) + 1).astype(int)
        published = counts.get_task_sizes(warehouse, split)
        # A landmark task's stays are among those beyond some length of record.
        landmarks = [(published[name, "labelled"], published[name, "positive"]) for name in landmark_tasks]
        beyond = [count.low for labelled, positive in landmarks for count in (positive, labelled - positive)]
        known_edges = [(sizes.sum() - count,) for count in beyond if task != "short_stay"]
        merged = np.array(merge_sparse_bins(sizes[:, None], warehouse.limit, known_edges))
        lengths = group["length"].repeat(list(group["stays"]))
        summary = {"panel": panel, "stays": sizes.sum(), "mean": lengths.mean(), "sd": lengths.std()}
        summary["total"] = total = rows.loc[rows["split"] == split, "stays"].sum()
        is_exact = all(count.is_exact for (name, _), count in published.items() if name.startswith(task))
        is_distant = not 0 < counts.get_split_sizes(warehouse)[split].low - total <= warehouse.limit
        summary["is_safe"] = is_exact and (is_distant or sizes.sum() >= counts.MIN_DENOMINATOR)
        for indices in (np.flatnonzero(merged == index).tolist() for index in np.unique(merged)):
            share = round(sizes[indices].sum() / sizes.sum(), 2)
            bins.append(summary | {"label": _format_bin(edges, indices[0], indices[-1]), "y": share})
    return pd.DataFrame(bins)


def _format_bin(edges: Sequence[int], first: int, last: int) -> str:
    if last == len(edges):
        return f">{edges[first - 1]}" if first else "Any"
    return f"{edges[first - 1] + 1}{DASH}{edges[last]}" if first else f"≤{edges[last]}"


def _query_days(warehouse: Warehouse) -> pd.DataFrame:
    rows = warehouse.query("select split, days as length, stays from marts.icu_length_of_stay where days is not null")
    rows["panel"] = rows["split"].map(get_split_labels(warehouse))
    return _compute_histograms(warehouse, rows.dropna(), _DAYS, "short_stay")


def _query_hours(warehouse: Warehouse) -> pd.DataFrame:
    """Record length by the label of one whole-stay task, unless all records have the same length."""
    rows = warehouse.query(_RECORD_LENGTHS)
    if rows["length"].nunique() < 2:
        return pd.DataFrame()
    task = "sepsis" if (rows["task"] == "sepsis").any() else rows["task"].iloc[0]
    rows["panel"] = rows["split"].map(get_split_labels(warehouse)) + rows["label"].map(
        {0: ", negative", 1: ", positive"}
    )
    histograms = _compute_histograms(warehouse, rows[rows["task"] == task].dropna(), _HOURS, task)
    return histograms.assign(task_name=format_task(task))


_DAY_BINS = Query(_query_days, Minimum("stays", ROW), Condition("is_safe", ROW), public="y")
_HOUR_BINS = Query(_query_hours, Guard("stays", ROW, total="total"), Condition("is_safe", ROW), public="y mean sd")


def build_items(data: IcuData) -> Items:
    plot, hours = _plot_bins(data.get_table(_DAY_BINS), "Days in hospital"), data.get_table(_HOUR_BINS)
    items: Items = [Figure("length_of_stay", "Length of stay in hospital", plot, "Stays of known length.", True)]
    if hours.empty:
        return items
    table = pd.DataFrame(
        {"Stays": row.panel, "Mean hours": format_number(row.mean, 1), "Standard deviation": format_number(row.sd, 1)}
        for row in iter_rows(hours.drop_duplicates("panel"))
    )
    title = f"Length of the ICU record, by label: {hours['task_name'].iloc[0].lower()}"
    caption = "Where the lengths differ by label, a model can read the label from the length."
    figure = Figure("record_length", title, _plot_bins(hours, "Hours of record"), caption, collapsed=True)
    return [*items, figure, Table("record_length", title, table)]


def _plot_bins(bins: pd.DataFrame, unit: str) -> charts.Plot:
    if bins.empty:
        return charts.Plot([])
    marks = bins[["panel", "label", "y"]].assign(tip=[f"{unit} {row.label}: {row.y:.0%}" for row in iter_rows(bins)])
    return charts.plot_columns(marks, unit, charts.Axis("Share of stays", ".0%"))
