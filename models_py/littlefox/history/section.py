"""The report's section on what changed since the previous run."""

from dataclasses import asdict

import pandas as pd

from littlefox.history.comparison import DRIFT_CHECKS, compare_runs
from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, ReportData, Warehouse
from littlefox.reporting.formatting import format_quantity, upper_first


def _query_changes(warehouse: Warehouse) -> pd.DataFrame:
    """compare_runs applies the small-count rule itself, and returns only text."""
    runs = warehouse.query("select run_id from history.runs where study = ?", warehouse.study.study)
    if len(runs) < 2:
        return pd.DataFrame()
    comparison = compare_runs(warehouse.query, warehouse.limit)
    changes = [asdict(change) for change in comparison.changes] or [{"kind": "", "description": "", "cause": ""}]
    return pd.DataFrame(changes).assign(before=comparison.before)


_CHANGES = Query(_query_changes, requires="history.runs")


def build_section(data: ReportData) -> Section | None:
    if (changes := data.get_table(_CHANGES)).empty:
        return None
    changes["Change"] = changes["description"].map(upper_first)
    drifts, verdicts, checks = (
        changes[changes["kind"].isin(kinds)] for kinds in (DRIFT_CHECKS, ["verdict"], ["check"])
    )
    text = (
        f"Since run {changes['before'].iloc[0]}, the data shows {format_quantity(len(drifts), 'drift')}, and "
        f"{format_quantity(len(verdicts), 'verdict')} and {format_quantity(len(checks), 'check')} changed."
    )
    moved = verdicts[["Change"]].assign(**{"Change behind it": verdicts["cause"].map(upper_first)})
    items: Items = [
        f"{text} A drift is a change in the data that is both large and beyond sampling error.",
        Table("changed_verdicts", "Verdicts that changed", moved, collapsed=False),
        Table("drifts", "Drift in the data", drifts[["Change"]], collapsed=False),
        Table("changed_checks", "Checks whose status changed", checks[["Change"]]),
    ]
    answers = [Answer("Since the last run", text, "warning" if len(drifts) else "neutral")]
    return Section("changes", "Changes since the last run", items, answers * bool(len(drifts) or len(verdicts)))
