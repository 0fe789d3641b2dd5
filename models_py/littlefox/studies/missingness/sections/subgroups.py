"""Performance by age group and ICU type: the paper's Tables 2 to 4 and their bar plots."""

from functools import partial

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import BLANK, format_estimate, upper_first
from littlefox.reporting.rules import ROW, Condition
from littlefox.stats.suppression import Count
from littlefox.studies.missingness.names import format_slug
from littlefox.studies.missingness.sections import common, counts, gain, interactions
from littlefox.studies.missingness.sections.common import GROUPINGS, METRICS, IcuData
from littlefox.studies.missingness.thresholds import MIN_EVENT_COUNT


def _query_subgroups(table: str, warehouse: Warehouse) -> pd.DataFrame:
    rows = common.query_results(warehouse, table, "subgroup <> 'all' and inputs <> 'none'")
    rows = rows[rows["grouping"].isin(GROUPINGS)]
    rows["name"] = pd.Series(
        [row.subgroup.removesuffix(f" ({row.grouping})") for row in iter_rows(rows)], rows.index, str
    )
    published = counts.get_subgroup_sizes(warehouse, "test")
    sizes = [published.get((row.grouping, row.name), Count(0, 0)) for row in iter_rows(rows)]
    # A task's own count could be subtracted from the subgroup's, leaving the few stays that have no label.
    rows["stays"] = list(map(str, sizes)) if warehouse.limit else [f"{size:,}" for size in rows["n"]]
    rows["is_large"] = [size.low > warehouse.limit for size in sizes]
    rows["reason"] = rows["reason"].fillna(rows["value"].isna().map({True: "too few to show", False: ""}))
    rows = rows.assign(task_index=pd.factorize(rows["task"])[0], key=counts.get_subgroup_keys(rows["name"]))
    return rows.sort_values(["task_index", "grouping", "key"], kind="stable")


_SUMMARY = Query(partial(_query_subgroups, "summary"), Condition("is_large", ROW), public="value ci_low ci_high")
_DIFFERENCES = Query(partial(_query_subgroups, "differences"), Condition("is_large", ROW), public=_SUMMARY.public)


def build_section(data: IcuData) -> Section | None:
    rows, gains = data.get_table(_SUMMARY), data.get_table(_DIFFERENCES)
    if rows.empty:
        return None
    rows = rows[rows["metric"].isin(["auroc", "brier"])]
    gains = gains[(gains["inputs"] == common.get_indicator_inputs(data)) & (gains["metric"] == "auroc")]
    text, answers = interactions.describe_gains(data, gains) if len(gains) else ("", [])
    caveat = f"A subgroup has intervals if at least {MIN_EVENT_COUNT} of its patients have each label."
    items: Items = [text, caveat, interactions.tabulate_tests(data)]
    for index, (task, part) in enumerate(rows.groupby("task", sort=False)):
        items += [_plot_auroc(data, part, index > 0), _tabulate_metrics(data, part, gains[gains["task"] == task])]
    return Section("subgroups", "Subgroups", items, answers)


def _plot_auroc(data: IcuData, rows: pd.DataFrame, collapsed: bool) -> Figure | None:
    colours = common.get_line_colours(data)
    rows = rows[(rows["metric"] == "auroc") & rows["series"].isin(colours)].dropna(subset=["value", "ci_low"])
    if rows.empty:
        return None
    panels, labels = rows["grouping"].map(GROUPINGS), rows["name"].map(upper_first)
    marks = gain.build_interval_marks(rows, panel=panels, label=labels, series=rows["series"])
    axis = charts.Axis("AUROC", ".1f", (min(0.5, marks["low"].min()), 1), rule=0.5)
    plot = charts.plot_intervals(marks, axis, colours=colours, bars=True)
    name, title = format_slug(rows["task"].iloc[0]), f"{rows['task_name'].iloc[0]}: AUROC by age and ICU type"
    return Figure(f"subgroups_{name}", title, plot, "Bars start at chance. Whiskers are 95% intervals.", collapsed)


def _tabulate_metrics(data: IcuData, rows: pd.DataFrame, gains: pd.DataFrame) -> Table:
    differences = {(r.subgroup, r.series): format_estimate(r.value, r.ci_low, r.ci_high, 3) for r in iter_rows(gains)}
    table: dict[tuple[str, str], dict[str, str]] = {}
    for row in iter_rows(rows):
        keys = {"Subgroup": f"{GROUPINGS[row.grouping]}: {row.name}", "Stays": row.stays, "Model": row.series}
        cells = table.setdefault((row.subgroup, row.series), keys)
        cells[METRICS[row.metric]] = format_estimate(row.value, row.ci_low, row.ci_high, 3)
        cells["AUROC gain"] = differences.get((row.subgroup, row.series), BLANK)
        cells |= {"Why no AUROC": upper_first(row.reason)} if row.reason else {}
    order = ["Subgroup", "Stays", "Model", "AUROC", "AUROC gain", "Brier", "Why no AUROC"]
    note = "With 95% intervals. The gain is over values alone, and is paired."
    note += " Stays are all the subgroup's test stays, with or without this task's label." if data.limit else ""
    name, title = f"subgroups_{format_slug(rows['task'].iloc[0])}", f"{rows['task_name'].iloc[0]}: subgroups"
    return Table(name, title, pd.DataFrame(table.values()).filter(order).fillna(""), note)
