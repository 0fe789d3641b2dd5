"""How the models decay when the test site orders fewer tests."""

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_number, format_rate
from littlefox.studies.missingness.names import format_slug
from littlefox.studies.missingness.sections import losses
from littlefox.studies.missingness.sections.common import IcuData, get_line_colours, select_results

_DESCRIPTIONS = {
    "random": "completely at random",
    "by_age": "by age, most from the youngest patients",
    "by_value": "by value, most where the result was typical",
}
_METRICS = {"auroc": "AUROC", "calibration_intercept": "Calibration intercept", "alarm_rate": "Alarm rate"}

_SUMMARY = Query(select_results("summary", "subgroup = 'all' and inputs <> 'none'"), public="value")


def build_section(data: IcuData) -> Section | None:
    summary = data.get_table(_SUMMARY)
    if summary.empty:
        return None
    if summary["scenario"].nunique() < 2:
        text = (
            "What the models would lose if fewer tests were ordered was not measured. Set “shift.rates” to measure it."
        )
        return Section("shift", "Fewer tests ordered", [text])
    scenarios = data.get_table(losses.SCENARIOS)
    starts = scenarios.drop_duplicates("mechanism").assign(scenario="observed", rate=0.0)
    rows = summary.merge(pd.concat([starts, scenarios]))
    parts = [rows[rows["mechanism"] == key].assign(mechanism=label) for key, label in losses.MECHANISMS.items()]
    rows = pd.concat(parts, ignore_index=True)
    items: Items = [
        "Measurements were removed from the test stays, as if that hospital ordered fewer tests: "
        f"{'; '.join(_DESCRIPTIONS[name] for name in losses.MECHANISMS if name in set(scenarios['mechanism']))}. "
        "The models were not retrained.",
        *losses.describe_losses(data),
        *(_plot_shift(data, part, index > 0) for index, (_, part) in enumerate(rows.groupby("task", sort=False))),
        losses.tabulate_losses(data),
        _tabulate_shift(rows),
    ]
    return Section("shift", "Fewer tests ordered", items, losses.build_answers(data))


def _plot_shift(data: IcuData, rows: pd.DataFrame, collapsed: bool) -> Figure:
    colours, rates, plots = get_line_colours(data), sorted(rows["rate"].unique()), []
    x = charts.Axis("Measurements removed", ".3~%", (0, rates[-1]), ticks=rates)
    for metric, name in _METRICS.items():
        # Alarm rates with a third digit would count the few stays whose alarm changed.
        digits = 2 if data.limit and metric == "alarm_rate" else 3
        part = rows[(rows["metric"] == metric) & rows["series"].isin(colours)]
        marks = part[["series"]].assign(
            panel="Removed " + part["mechanism"], x=part["rate"], y=part["value"].round(digits)
        )
        tips = [f"{m.series}, {format_rate(m.x)} removed: {format_number(m.y, digits)}" for m in iter_rows(marks)]
        plots.append(charts.plot_lines(marks.assign(tip=tips), x, charts.Axis(name), colours=colours, size=(220, 140)))
    caption = "A calibration intercept above 0 means that risks are too low. The alarm threshold is not changed."
    title = f"{rows['task_name'].iloc[0]}: discrimination, calibration and alarms as tests are removed"
    return Figure(f"shift_{format_slug(rows['task'].iloc[0])}", title, charts.concat_plots(plots), caption, collapsed)


def _tabulate_shift(rows: pd.DataFrame) -> Table:
    names, table = _METRICS | {"scaled_brier": "Scaled Brier", "calibration_slope": "Calibration slope"}, []
    for (task, series, mechanism, rate), part in rows.groupby(["task_name", "series", "mechanism", "rate"]):
        values = part.set_index("metric")["value"]
        cells = {name: format_number(values.get(key), 2 if key == "alarm_rate" else 3) for key, name in names.items()}
        table.append({"Task": task, "Model": series, "Removed": mechanism, "Rate": format_rate(rate)} | cells)
    return Table("shift", "Every model under every shift", pd.DataFrame(table))
