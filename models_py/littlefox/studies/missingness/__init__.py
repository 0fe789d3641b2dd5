"""The missingness study: models with and without indicators, and their evaluation."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from littlefox.config.missingness import MissingnessStudy
from littlefox.core.hashing import get_file_stamps
from littlefox.studies.definition import ComputeResults, StudyDefinition
from littlefox.studies.missingness.history import HISTORY

if TYPE_CHECKING:
    from littlefox.reporting.page import ReportLayout


def _load_analysis() -> ComputeResults:
    from littlefox.studies.missingness.results import compute_results

    return compute_results


def _load_report_layout() -> ReportLayout:
    from littlefox.studies.missingness.sections import LAYOUT

    return LAYOUT


def _get_external_stamps(study: MissingnessStudy) -> Any:
    """A file that is absent is reported by training, so that `littlefox scenarios` can run before it exists."""
    return get_file_stamps(path for model in study.external_models for path in model.list_files() if path.exists())


DEFINITION = StudyDefinition(
    Path(__file__).parent,
    _load_analysis,
    _load_report_layout,
    HISTORY,
    _get_external_stamps,
    lambda study: [study.manifest_path],
)
