"""Rewrite the lists of checks in docs/validation.md from the suites."""

from pathlib import Path

from littlefox.pipeline.settings import parse_study
from littlefox.validation.suites import read_suites
from littlefox.validation.templates import render_check
from scripts.doc_tables import format_markdown_table, rewrite_tables

PAGE = Path(__file__).parents[1] / "docs" / "validation.md"


def build_checks_table(name: str) -> str:
    study = parse_study({"study": name, "source": {"format": "demo"}}, Path("study.yml"))
    checks = [check for suite in read_suites(study) for check in suite.expectations]
    checks.sort(key=lambda check: (["error", "warning", "info"].index(check.severity), check.category))
    return format_markdown_table(
        {
            "id": f"`{check.id}`",
            "severity": check.severity,
            "category": check.category,
            "threshold": f"{check.threshold:g}",
            "what should hold": render_check(
                check.model_copy(update=dict.fromkeys(["query", "total", "detail"])), {}
            ).description,
        }
        for check in checks
    )


if __name__ == "__main__":
    rewrite_tables(PAGE, {name: build_checks_table(name) for name in ("noise", "missingness")})
