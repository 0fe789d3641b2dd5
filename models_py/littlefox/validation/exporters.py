"""The results as files: JSON, JUnit and Data Docs, all made from the same suppressed rows."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from littlefox.stats import suppression
from littlefox.validation.data_docs import export_data_docs
from littlefox.validation.runner import Outcome

SuppressedCheck = dict[str, Any]


def suppress_outcome(outcome: Outcome, small_count: int) -> SuppressedCheck:
    """Counts of people and their records become bands. Totals are omitted, since two of them reveal an exclusion."""
    check = asdict(outcome)
    del check["full_sql"]
    limit = small_count if check.pop("person_level") else 0
    if check.pop("withhold_count") and limit and outcome.failing_rows:
        check["failing_rows"] = None
    elif outcome.failing_rows is not None:
        count = suppression.bucket_count(outcome.failing_rows, limit)
        check["failing_rows"] = count.low if count.is_exact else str(count)
    if limit:
        check["total_rows"] = None
    return check


def _export_json(checks: list[SuppressedCheck]) -> bytes:
    summary = {"passed": not any(check["stops_training"] for check in checks), "checks": checks}
    return (json.dumps(summary, indent=2, ensure_ascii=False) + "\n").encode()


def _export_junit(checks: list[SuppressedCheck]) -> bytes:
    root = Element("testsuites", name="littlefox")
    for category in dict.fromkeys(check["category"] for check in checks):
        suite = SubElement(root, "testsuite", name=category)
        for check in checks:
            if check["category"] == category:
                _add_case(suite, check)
    for element in root, *root:
        for attribute, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"):
            element.set(attribute, str(len(list(element.iter(tag)))))
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _add_case(suite: Element, check: SuppressedCheck) -> None:
    """CI fails exactly when training stops. A failed warning passes, with its finding as output."""
    case = SubElement(suite, "testcase", classname=check["table_name"], name=check["check_id"])
    if check["status"] == "passed":
        return
    exported_keys = ("status", "severity", "description", "failing_rows", "threshold", "detail", "sql")
    text = "\n".join(f"{key}: {check[key]}" for key in exported_keys if check[key] is not None)
    if check["stops_training"]:
        SubElement(
            case, "error" if check["status"] == "broken" else "failure", message=check["description"]
        ).text = text
    else:
        SubElement(case, "system-out").text = text


EXPORTERS: dict[str, Callable[[list[SuppressedCheck]], bytes]] = {
    "checks.json": _export_json,
    "junit.xml": _export_junit,
    "data_docs.html": export_data_docs,
}
