"""The simulated prospective evaluation of hourly tasks: the paper's Figure 4, and what the alarms would be worth."""

from typing import Any

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_estimate
from littlefox.reporting.rules import Condition, Guard, Minimum
from littlefox.stats.suppression import select_distant_points
from littlefox.studies.missingness.names import format_slug
from littlefox.studies.missingness.sections import counts
from littlefox.studies.missingness.sections.common import IcuData, get_line_colours, query_results

_LAST_HOUR = 100
_PANELS = {
    "risk_positive": "Mean risk in stays that are ever positive",
    "risk_negative": "Mean risk in the other stays",
    "positive_share": "Share of the stays present that are ever positive",
    "predictive_value": "Predictive value of an alarm",
}
_METRICS = ["false_alarms_per_patient_day", "share_warned", "hours_of_warning", "stays_with_onset"]
_SUFFIXES = {"value": "", "ci_low": "_low", "ci_high": "_high"}


def _list_columns(*metrics: str) -> list[str]:
    return [metric + suffix for metric in metrics for suffix in _SUFFIXES.values()]


def _query_hours(warehouse: Warehouse) -> pd.DataFrame:
    rows, sizes = query_results(warehouse, "by_hour", f"hour <= {_LAST_HOUR}"), counts.get_task_sizes(warehouse, "test")
    rows = rows.assign(negatives=rows["n"] - rows["positives"], missed=rows["positives"] - rows["true_alarms"])
    rows["is_distant"] = False
    # The stays present in two hours differ by those that ended in between.
    for (task, _), hours in rows[rows["is_exact"]].sort_values("hour").groupby(["task", "series"]):
        positives, labelled = sizes[str(task), "positive"].low, sizes[str(task), "labelled"].low
        points, published = iter_rows(hours[["positives", "negatives"]]), [(0, 0), (positives, labelled - positives)]
        rows.loc[hours.index, "is_distant"] = select_distant_points(points, warehouse.limit, published)
    return rows


def _query_alarms(warehouse: Warehouse) -> pd.DataFrame:
    rows = query_results(warehouse, "summary", "scenario = 'observed' and subgroup = 'all'")
    wide = pd.concat(
        [
            rows.pivot(index=["task", "series"], columns="metric", values=column)
            .reindex(columns=_METRICS)
            .add_suffix(suffix)
            for column, suffix in _SUFFIXES.items()
        ],
        axis="columns",
    )
    wide["warned"] = (wide["share_warned"] * wide["stays_with_onset"]).round()
    rows = rows[rows["metric"] == "utility"].join(wide, on=["task", "series"])
    # Two digits determine a small denominator, which could be subtracted from the task's positives.
    onsets, others = rows["stays_with_onset"], rows["positives"] - rows["stays_with_onset"]
    is_hidden = onsets >= counts.MIN_DENOMINATOR
    return rows.assign(is_safe=is_hidden | (rows["is_exact"] & ~others.between(1, warehouse.limit)))


_HOURS = Query(
    _query_hours,
    Minimum("positives", "risk_positive"),
    Minimum("negatives", "risk_negative"),
    Condition("is_distant", "positive_share"),
    Guard("missed", "predictive_value"),
    Guard("true_alarms", "predictive_value", total="alarms"),
    public="hour",
)
_ALARMS = Query(
    _query_alarms,
    Guard("warned", " ".join(_list_columns("share_warned", "hours_of_warning")), total="stays_with_onset"),
    Condition("is_safe", " ".join(_list_columns("share_warned", "hours_of_warning"))),
    public=" ".join([*_SUFFIXES, *_list_columns("false_alarms_per_patient_day")]),
)


def build_section(data: IcuData) -> Section | None:
    hours = data.get_table(_HOURS)
    if hours.empty:
        return None
    text = (
        "An hourly model predicts from the record so far, as it would at the bedside. Its alarm threshold was chosen "
        "on the training site. Where only positive stays last long, late predictions look better than the model is."
    )
    figures = [_plot_hours(data, part) for _, part in hours.groupby("task", sort=False)]
    return Section("hourly", "Hour by hour", [text, *figures, _tabulate_alarms(data)])


def _plot_hours(data: IcuData, hours: pd.DataFrame) -> Figure:
    colours = get_line_colours(data)
    hours = hours[hours["series"].isin(colours)].sort_values("hour", kind="stable")
    # Shares of stays have two digits where counts are suppressed, so that the counts cannot be solved for.
    hours = hours.round(dict.fromkeys(["positive_share", "predictive_value"], 2 if data.limit else 4)).round(4)
    one_model = hours[hours["series"] == hours["series"].iloc[0]].assign(series="All stays")
    marks = pd.DataFrame(
        {"panel": title, "series": series, "x": hour, "y": value, "tip": f"{series}, hour {hour}: {value:.1%}"}
        for column, title in _PANELS.items()
        for rows in [one_model if column == "positive_share" else hours]
        for series, hour, value in iter_rows(rows[["series", "hour", column]].dropna())
    )
    plot = charts.Plot([])
    if len(marks):
        x, y = charts.Axis("Hours since ICU admission", "d", (0, marks["x"].max())), charts.Axis(None, ".3~%", rule=0)
        colours |= {"All stays": charts.GREY}
        plot = charts.plot_lines(marks, x, y, colours=colours, marks="line", independent_scales=True)
    caption = f"Test stays, first seed, up to hour {_LAST_HOUR}. An alarm is right if its stay is ever positive."
    caption += " Hours with a small count are left out." if data.limit else ""
    title = f"{hours['task_name'].iloc[0]}: predictions and alarms by hour"
    return Figure(f"by_hour_{format_slug(hours['task'].iloc[0])}", title, plot, caption)


def _format_metric(row: Any, metric: str, digits: int) -> str:
    value, low, high = (getattr(row, column) for column in _list_columns(metric))
    return format_estimate(value, low, high, digits)


def _tabulate_alarms(data: IcuData) -> Table:
    rows = pd.DataFrame(
        {
            "Task": row.task_name,
            "Model": row.series,
            "Utility": format_estimate(row.value, row.ci_low, row.ci_high, 3),
            "False alarms per patient-day": _format_metric(row, "false_alarms_per_patient_day", 2),
            "Share of positive stays warned": _format_metric(row, "share_warned", 2),
            "Median hours of warning": _format_metric(row, "hours_of_warning", 1),
        }
        for row in iter_rows(data.get_table(_ALARMS))
    )
    note = (
        "With 95% intervals. Utility is the PhysioNet 2019 score: 0 for never alarming and 1 for the best possible "
        "alarms. Stays that are positive from their first hour are left out of the last two columns."
    )
    return Table("alarms", "What the alarms are worth", rows, note, collapsed=False)
