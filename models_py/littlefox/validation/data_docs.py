"""Great Expectations' Data Docs page for the suppressed results, in a frame that loads nothing from the network."""

from html import escape
from typing import Any

from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

# GX's own frame takes Bootstrap, its icons and its logo from CDNs. These few rules stand in for them.
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="UTF-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Data Docs</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h3, h5, h6 { font-size: 1.15rem; margin: 1.5rem 0 .5rem; }
table { border-collapse: collapse; width: 100%; }
td, th { border-top: 1px solid #ddd; padding: .4rem; text-align: left; vertical-align: top; }
pre { background: #f5f5f5; padding: .5rem; white-space: pre-wrap; }
.fa-check-circle::before { content: "\\2713"; color: #007a55; font-style: normal; }
.fa-times::before { content: "\\2717"; color: #c23b00; font-style: normal; }
a[data-toggle], button, .collapse { display: none; }
</style>
</head>
<body>
{% for section in sections if section.section_name != "Run Info" %}
{% set section_loop = loop %}{% include "section.j2" %}
{% endfor %}
</body>
</html>
"""


def export_data_docs(checks: list[dict[str, Any]]) -> bytes:
    passed_count = sum(check["status"] == "passed" for check in checks)
    results = ExpectationSuiteValidationResult(
        success=not any(check["stops_training"] for check in checks),
        results=[_build_result(check) for check in checks],
        suite_name="littlefox",
        statistics={
            "evaluated_expectations": len(checks),
            "successful_expectations": passed_count,
            "unsuccessful_expectations": len(checks) - passed_count,
            "success_percent": 100 * passed_count / len(checks),
        },
        meta={"expectation_suite_name": "littlefox", "batch_spec": {}},
    )
    view = DefaultJinjaPageView()
    return view.render(ValidationResultsPageRenderer().render(results), template=view.env.from_string(_PAGE)).encode()


def _build_result(check: dict[str, Any]) -> ExpectationValidationResult:
    description = (
        f"<b>{check['check_id']}</b> ({check['category']}, {check['severity']}): {_escape_text(check['description'])}"
    )
    if check["detail"]:
        description += f"<p>{_escape_text(check['detail'])}</p>"
    if check["sql"]:
        description += f"<details><summary>SQL</summary><pre>{_escape_text(check['sql'])}</pre></details>"
    observed = check["status"] if check["failing_rows"] is None else f"{check['failing_rows']} offending"
    return ExpectationValidationResult(
        success=check["status"] == "passed",
        # GX makes a section for each column; here each table is one.
        expectation_config=ExpectationConfiguration(
            "expect_column_to_exist", {"column": check["table_name"]}, description=description
        ),
        result={"observed_value": observed},
    )


def _escape_text(text: str) -> str:
    """GX takes a description as HTML, and a dollar in it as a placeholder."""
    return escape(text).replace("$", "&#36;")
