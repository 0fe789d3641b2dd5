"""Which indicators a model relies on, and whether their rates differ between the sites."""

import pandas as pd

from littlefox.reporting import charts
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, Warehouse, iter_rows
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import format_number, format_percent, join_words
from littlefox.reporting.rules import ROW, Condition
from littlefox.studies.missingness.sections.common import TASKS, IcuData, query_results
from littlefox.studies.missingness.sections.patterns import VARIABLES, add_rate_cells, declare_rate_rules

_MAX_BARS, _MAX_NAMES, _MAX_RATE_RATIO = 10, 3, 1.5
_COLOURS = {"Measured as often in training and test": charts.BLUE, "Measured much more often in one": charts.ORANGE}

_SPLITS = """
    select variable, split, stays, hours, count(distinct stay_id) as stays_observed, count(*) as hours_observed
    from marts.icu_observations inner join (select stay_id, split from marts.icu_stays) as splits using (stay_id)
    inner join (select split, count(*) as stays, sum(hours) as hours from marts.icu_stays group by split) as totals
        using (split)
    group by variable, split, stays, hours
"""
_RATES = Query(lambda warehouse: add_rate_cells(warehouse.query(_SPLITS)), *declare_rate_rules("split", by="variable"))


def _query_indicators(warehouse: Warehouse) -> pd.DataFrame:
    rows = query_results(warehouse, "indicators", "auroc_drop is not null").merge(warehouse.get_table(VARIABLES))
    if rows.empty or not warehouse.limit:
        return rows.assign(is_safe=True)
    rates = warehouse.get_table(_RATES)
    return rows.assign(is_safe=~rows["variable"].isin(rates.loc[rates["split"].isna(), "variable"]))


_INDICATORS = Query(
    _query_indicators,
    Condition("has_fine_auroc", ROW),
    Condition("is_safe", "train_rate test_rate"),
    public="auroc_drop log_odds_change",
)


def build_section(data: IcuData) -> Section | None:
    rows = data.get_table(_INDICATORS)
    if rows.empty or (rows := rows.merge(data.get_table(TASKS).query("has_enough_events")[["task"]])).empty:
        return None
    rates = rows[["train_rate", "test_rate"]]
    rows["differs"] = rates.max(axis="columns") > _MAX_RATE_RATIO * rates.min(axis="columns")
    rows["group"] = rows.groupby(["task", "series"], sort=False).ngroup()
    rows = rows.sort_values(["group", "auroc_drop"], ascending=[True, False], kind="stable")
    leading = rows[rows["group"] == rows.groupby("task")["group"].transform("min")].groupby("task").head(_MAX_BARS)
    top = leading.groupby("task").head(_MAX_NAMES)
    text = "An indicator that a model relies on is a risk if another hospital orders that test at another rate."
    for task, names in top.groupby("task_name", sort=False)["name"]:
        text += f" For {str(task).lower()}, those of {join_words(names)} matter most."
    items: Items = [text, _plot_indicators(leading), _tabulate_indicators(rows)]
    shifted = top.loc[top["differs"], "name"].unique()
    warning = f"The models rely on whether {join_words(shifted)} {'were' if len(shifted) > 1 else 'was'} measured, "
    warning += "which happens at very different rates in the training and test stays."
    answers = [Answer("Reliance", warning, "warning")] if len(shifted) else []
    return Section("reliance", "Reliance on indicators", items, answers)


def _plot_indicators(leading: pd.DataFrame) -> Figure:
    marks = pd.DataFrame(
        {
            "panel": f"{row.task_name} ({row.series})",
            "label": row.name,
            "series": list(_COLOURS)[row.differs],
            "x": round(row.auroc_drop, 4),
            "tip": f"{row.name}: AUROC falls by {format_number(row.auroc_drop, 4)}; measured in "
            f"{format_percent(row.train_rate, 1)} of training and {format_percent(row.test_rate, 1)} of test hours",
        }
        for row in iter_rows(leading)
    )
    plot = charts.plot_intervals(marks, charts.Axis("Fall in AUROC", rule=0), colours=_COLOURS, bars=True)
    caption = f"One indicator at a time is held constant. Much more often is over {_MAX_RATE_RATIO} times."
    return Figure("indicator_reliance", "The indicators that matter most", plot, caption)


def _tabulate_indicators(rows: pd.DataFrame) -> Table:
    table = pd.DataFrame(
        {
            "Task": row.task_name,
            "Model": row.series,
            "Indicator": row.name,
            "Fall in AUROC": format_number(row.auroc_drop, 4),
            "Mean change in log odds": format_number(row.log_odds_change, 3),
            "Training hours measured": format_percent(row.train_rate, 1),
            "Test hours measured": format_percent(row.test_rate, 1),
        }
        for row in iter_rows(rows)
    )
    return Table("indicator_reliance", "Reliance on every indicator", table)
