"""`littlefox compare`: the latest run of a study against an earlier one."""

from littlefox.config import Study
from littlefox.core.errors import InputError
from littlefox.core.managed_files import replace_managed_files
from littlefox.history.comparison import Comparison, compare_runs
from littlefox.history.junit import export_junit
from littlefox.storage.connections import open_warehouse


def compare_study(study: Study, against: str | None = None) -> Comparison:
    """Compare two stored runs, and write validation/drift.xml."""
    if study.dbt or study.warehouse_path.exists():
        with open_warehouse(study, read_only=True) as engine:
            if "runs" in engine.list_tables("history"):
                comparison = compare_runs(engine.query_frame, study.small_count, against)
                replace_managed_files(study.output, "drift", {"validation/drift.xml": export_junit(comparison)})
                return comparison
    raise InputError("the study has no history yet; run `littlefox validate` or `littlefox run` first")
