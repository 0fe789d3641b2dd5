"""A forest plot of the test sites."""

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_estimate, format_range
from littlefox.studies.missingness.names import format_slug
from littlefox.studies.missingness.sections import common, design, gain
from littlefox.studies.missingness.sections.common import IcuData
from littlefox.studies.missingness.thresholds import MIN_EVENT_COUNT

_ALL_SITES = "All sites"


def _query_sites(warehouse: Warehouse) -> pd.DataFrame:
    rows = common.query_results(warehouse, "summary", "scenario = 'observed' and metric = 'auroc' and inputs <> 'none'")
    rows = rows.dropna(subset="value")
    rows = rows[
        rows["grouping"].isin(["site", "all"]) & rows["task"].isin(rows.loc[rows["grouping"] == "site", "task"])
    ]
    names = rows["subgroup"].str.removesuffix(" (site)").where(rows["grouping"] == "site", _ALL_SITES)
    return rows.assign(site=names).sort_values("grouping", ascending=False, kind="stable")


_SITES = Query(_query_sites, public="value ci_low ci_high")


def build_section(data: IcuData) -> Section | None:
    rows = data.get_table(_SITES)
    if rows.empty:
        return None
    rows, sentences = rows[rows["has_enough_events"]], []
    opening = "Each site was scored by models that were trained without it. " * (
        design.get_design(data) == "leave_one_site_out"
    )
    limit = max(MIN_EVENT_COUNT - 1, data.limit + 1)
    items: Items = [f"{opening}A site is left out unless over {limit} of its patients have each label."]
    for index, (task, part) in enumerate(rows.groupby("task", sort=False)):
        main = part[(part["grouping"] == "site") & part["inputs"].isin(common.list_main_inputs(data))]
        if len(main := main[main["series"] == main["series"].min()]) > 1:
            extent = format_range(main["value"].min(), main["value"].max(), 3)
            sentences.append(
                f"For {main['task_name'].iloc[0].lower()}, the AUROC of “{main['series'].iloc[0]}” is {extent} over "
                f"{len(main)} sites."
            )
        if (part["grouping"] == "site").any():
            items.append(_plot_sites(data, part, str(task), index > 0))
    table = pd.DataFrame(
        {"Task": row.task_name, "Site": row.site, "Model": row.series}
        | {"AUROC": format_estimate(row.value, row.ci_low, row.ci_high, 3)}
        for row in iter_rows(rows)
    )
    items[1:1] = [" ".join(sentences)]
    answers = [Answer("Sites", sentences[0])] if sentences else []
    return Section("sites", "Site by site", [*items, Table("sites", "AUROC at each site", table)], answers)


def _plot_sites(data: IcuData, rows: pd.DataFrame, task: str, collapsed: bool) -> Figure:
    colours = common.get_line_colours(data)
    rows = rows[rows["series"].isin(colours)]
    marks = gain.build_interval_marks(rows, label=rows["site"], series=rows["series"])
    plot = charts.plot_intervals(marks, charts.Axis("AUROC on the site's test stays", ".2f"), colours=colours)
    caption = f"Lines are 95% intervals. “{_ALL_SITES}” pools the stays of every site, shown or not."
    title = f"{rows['task_name'].iloc[0]}: AUROC by site"
    return Figure(f"sites_{format_slug(task)}", title, plot, caption, collapsed)
