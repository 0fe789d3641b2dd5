"""The data-quality checks of either study."""

from typing import Any

import pandas as pd

from littlefox.reporting.content import Answer, Items, Section, Table
from littlefox.reporting.data import Query, ReportData, iter_rows
from littlefox.reporting.formatting import BLANK, format_quantity, upper_first
from littlefox.reporting.rules import Band, Condition

_CHECKS = Query(
    "select *, not (withhold_count and failing_rows > 0) as has_count from validation.checks",
    Band("failing_rows", scale="person_level"),
    Condition("has_count", "failing_rows"),
    public="threshold",
    requires="validation.checks",
)
_CATEGORIES = ("conformance", "completeness", "plausibility")
_STATUSES = ("Broken", "Failed", "Warning", "Note", "Passed")
_FAILURES = {"error": "Failed", "warning": "Warning", "info": "Note"}
_PREFIXES = {
    "Failed": "Failed, which stops the analysis",
    "Broken": "Could not run",
    "Warning": "Not met, with a warning",
    "Note": "Not met, for information",
}
_MAX_NAMES = 5


def has_failed_checks(data: ReportData) -> bool:
    return any(check.stops_training for check in iter_rows(data.get_table(_CHECKS)))


def build_section(data: ReportData) -> Section | None:
    checks = data.get_table(_CHECKS)
    if checks.empty:
        return None
    status = checks["severity"].map(_FAILURES).where(checks["status"] == "failed", checks["status"].map(upper_first))
    checks = checks.assign(status=pd.Categorical(status, _STATUSES)).sort_values("status", kind="stable")
    note = (
        f"Run a check's SQL {_describe_sql_target(data)} to list the rows that break its rule. Rows is the number of "
        "rows that it returns, unless it returns a column failing_rows: then each row stands for several records, and "
        "that column has their total. The study file can change a threshold, by name."
    )
    note += " Counts of people's rows are given as bands; validation.checks has them exactly." if data.limit else ""
    flagged = _format_checks(checks[checks["status"] != "Passed"])
    items: Items = [
        "Conformance checks ask whether values have the right form, completeness checks whether anything is absent, "
        "and plausibility checks whether they can be believed. A failed check stops the analysis; a warning does not.",
        Table("checks_summary", "Checks by category", _count_checks(checks), collapsed=False),
        Table("checks_flagged", "Checks that did not pass", flagged, note, collapsed=False),
    ]
    for category in _CATEGORIES:
        rows = _format_checks(checks[checks["category"] == category])
        items.append(Table(f"checks_{category}", f"Every {category} check", rows, note))
    return Section("quality", "Data quality", items, [*_build_failure_answers(checks), _build_answer(checks)])


def describe_checks(data: ReportData) -> str:
    """A sentence for a methods paragraph."""
    checks = data.get_table(_CHECKS)
    if checks.empty:
        return ""
    return (
        f"Unusable rows were rejected and counted, and the data were tested with {len(checks)} checks of conformance, "
        f"completeness and plausibility, of which {(checks['status'] == 'passed').sum()} passed. "
    )


def _describe_sql_target(data: ReportData) -> str:
    if data.study.dbt:
        return f"in your warehouse (dbt profile “{data.study.dbt.profile}”)"
    if data.study.engine == "spark":
        return "in Spark SQL, on the study's tables,"
    return f"in DuckDB, on {data.study.warehouse_path.name} in the study's output directory,"


def _build_failure_answers(checks: pd.DataFrame) -> list[Answer]:
    failed = checks[checks["stops_training"]]
    if failed.empty:
        return []
    rules = " ".join(f"“{description}”" for description in failed["description"].head(_MAX_NAMES))
    text = (
        f"The data is not fit to analyse: it did not pass {format_quantity(len(failed), 'required check')}, so nothing "
        f"was estimated. {rules} Correct the source or the study file, and run the study again."
    )
    return [Answer("Not fit to analyse", text, "warning")]


def _count_checks(checks: pd.DataFrame) -> pd.DataFrame:
    counts = pd.crosstab(checks["category"], checks["status"].astype(str))
    counts = counts.reindex(index=_CATEGORIES, columns=_STATUSES[::-1], fill_value=0)
    return counts.rename(index=upper_first).rename_axis(index="Category").reset_index().astype(str)


def _format_checks(checks: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Status": check.status,
            "Check": check.description + (f" Found: {check.detail}" if pd.notna(check.detail) and check.detail else ""),
            "Name": check.check_id,
            "Severity": check.severity,
            "Rows": BLANK if pd.isna(check.failing_rows) else str(check.failing_rows),
            "Threshold": BLANK if pd.isna(check.threshold) else f"{check.threshold:g}",
            "SQL": "" if pd.isna(check.sql) else check.sql,
        }
        for check in iter_rows(checks)
    )


def _build_answer(checks: pd.DataFrame) -> Answer:
    passed = (checks["status"] == "Passed").sum()
    parts = [f"All {passed} checks passed." if passed == len(checks) else f"{passed} of {len(checks)} checks passed."]
    for status, prefix in _PREFIXES.items():
        if names := [_format_name(check) for check in iter_rows(checks[checks["status"] == status])]:
            more = f"; and {format_quantity(len(names) - _MAX_NAMES, 'other')}" if len(names) > _MAX_NAMES else ""
            parts.append(f"{prefix}: {'; '.join(names[:_MAX_NAMES])}{more}.")
    has_warning = not checks["status"].isin(["Passed", "Note"]).all()
    return Answer("Data quality", " ".join(parts), "warning" if has_warning else "neutral")


def _format_name(check: Any) -> str:
    name = f"“{check.check_id.replace('_', ' ')}”"
    return f"{name} [{check.detail}]" if pd.notna(check.detail) and 0 < len(check.detail) < 80 else name
