"""The validate stage: Great Expectations suites on the inputs and marts."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from littlefox.config import Study
from littlefox.core.hashing import hash_source_files
from littlefox.core.managed_files import replace_managed_files
from littlefox.core.paths import PACKAGE
from littlefox.storage.connections import open_engine, open_warehouse
from littlefox.validation.suites import list_suite_files, read_suites


def get_validation_inputs(study: Study) -> Any:
    if study.validation.model_fields_set:
        read_suites(study)  # An error in the user's checks is then reported before the build.
    code = hash_source_files(PACKAGE / "validation", PACKAGE / "stats" / "suppression.py", *list_suite_files(study))
    return [study.validation.model_dump(mode="json"), study.small_count, getattr(study, "tasks", None), code]


def validate_marts(study: Study) -> None:
    from littlefox.modeling.result_schema import build_table
    from littlefox.validation.exporters import EXPORTERS, suppress_outcome
    from littlefox.validation.runner import CHECKS_SCHEMA, run_suites

    # Read-only, because the suites are the user's to edit.
    with open_engine(study, read_only=True) as engine:
        outcomes = run_suites(read_suites(study), study, engine)
    with open_warehouse(study) as engine, engine.replace_schema("validation"):
        engine.write_table("validation", "checks", build_table(CHECKS_SCHEMA, map(asdict, outcomes)))
    checks = [suppress_outcome(outcome, study.small_count) for outcome in outcomes]
    files = {f"validation/{path.name}": EXPORTERS[path.name](checks) for path in list_export_paths(study)}
    replace_managed_files(study.output, "validation", files)


def list_export_paths(study: Study) -> list[Path]:
    names = ["checks.json", "junit.xml", *["data_docs.html"] * study.validation.data_docs]
    return [study.output / "validation" / name for name in names]


def remove_exports(study: Study) -> None:
    """Remove the exports, so that CI cannot publish an earlier build's checks after a failed one."""
    for group in "validation", "drift":
        replace_managed_files(study.output, group, {})


def describe_failures(study: Study) -> list[str]:
    """One phrase for each check that stops training: a failed error, or a broken check of any severity."""
    sql = "select check_id, status, description, detail from validation.checks where stops_training order by check_id"
    with open_warehouse(study) as engine:
        return [_describe_failure(**row) for row in engine.query_arrow(sql).to_pylist()]


def _describe_failure(check_id: str, status: str, description: str, detail: str | None) -> str:
    if status == "broken":
        return f"check {check_id} is broken, so it says nothing about the data: {detail}"
    return f"check {check_id} failed ({' '.join(description.split()).rstrip('.')})" + (f": {detail}" if detail else "")
