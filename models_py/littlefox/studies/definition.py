"""What a study gives the pipeline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from littlefox.history.queries import HistoryQueries
from littlefox.storage.engine import Engine
from littlefox.storage.state import StateStore

if TYPE_CHECKING:
    import pandas as pd

    from littlefox.reporting.page import ReportLayout

type ComputeResults = Callable[[Any, Engine, StateStore], Mapping[str, pd.DataFrame]]


@dataclass(frozen=True)
class StudyDefinition:
    """The `load_` functions import slow libraries, so the pipeline calls them only for a stage that has to run."""

    directory: Path
    load_analysis: Callable[[], ComputeResults]
    load_report_layout: Callable[[], ReportLayout]
    history: HistoryQueries
    get_training_inputs: Callable[[Any], Any] = lambda study: None
    """The stamps of the files that training reads. It is called on every run."""
    list_training_outputs: Callable[[Any], list[Path]] = lambda study: []
