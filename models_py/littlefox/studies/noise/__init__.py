"""The noise study: models, impact scores, findings and their correction."""

from pathlib import Path
from typing import TYPE_CHECKING

from littlefox.studies.definition import ComputeResults, StudyDefinition
from littlefox.studies.noise.history import HISTORY

if TYPE_CHECKING:
    from littlefox.reporting.page import ReportLayout


def _load_analysis() -> ComputeResults:
    from littlefox.studies.noise.results import compute_results

    return compute_results


def _load_report_layout() -> ReportLayout:
    from littlefox.studies.noise.sections import LAYOUT

    return LAYOUT


DEFINITION = StudyDefinition(Path(__file__).parent, _load_analysis, _load_report_layout, HISTORY)
