"""The Python API: run a study, and read its tables and figures."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from littlefox.config import Study
from littlefox.core.errors import InputError
from littlefox.core.version import __version__
from littlefox.pipeline.runner import Pipeline, run_study
from littlefox.pipeline.settings import parse_study, read_study
from littlefox.pipeline.stored_report import StoredFigure, read_stored_figures
from littlefox.storage.connections import open_engine, open_warehouse

if TYPE_CHECKING:
    import pandas as pd

    from littlefox.reporting.figure import Figure

type Settings = str | Path | Mapping[str, Any]


@dataclass(frozen=True)
class Results:
    """What a study has stored. Tables hold true counts; figures suppress small ones, as the report does."""

    study: Study

    @property
    def report_path(self) -> Path:
        return self.study.report_path

    def tables(self) -> list[str]:
        """The names of the tables in the `results` schema."""
        with open_warehouse(self.study, read_only=True) as engine:
            return engine.list_tables("results")

    def table(self, name: str) -> pd.DataFrame:
        _check_name(name, self.tables(), "table")
        with open_warehouse(self.study, read_only=True) as engine:
            return engine.query_frame(f"select * from {engine.resolve_relation(f'results.{name}')}")

    def query(self, sql: str) -> pd.DataFrame:
        """The rows of a query on the study's marts."""
        with open_engine(self.study, read_only=True) as engine:
            return engine.query_frame(sql)

    def figures(self) -> Mapping[str, Figure | StoredFigure]:
        """The report's figures by name: the exported files, if this release has not finished building the marts."""
        pipeline = Pipeline(self.study, read_only=True)
        if not pipeline.get_stored_fingerprint(pipeline.build).startswith(f"{__version__}:"):
            return read_stored_figures(self.study)
        return pipeline.report.build_figures(with_results=bool(pipeline.get_stored_fingerprint(pipeline.train)))

    def figure(self, name: str, rows: str | Sequence[str] | None = None) -> Figure | StoredFigure:
        """One figure. `rows` selects and orders the rows of a forest plot, bar chart or heat map."""
        figures = self.figures()
        _check_name(name, list(figures), "figure")
        figure = figures[name]
        if rows is None:
            return figure
        if isinstance(figure, StoredFigure):
            raise InputError(f"rows: the figure `{name}` is a file from an earlier run; run the study again")
        return figure.select_rows(rows)


def run(settings: Settings, until: Literal["load", "build", "validate", "train", "report"] = "report") -> Results:
    """Run the stages that are out of date. `settings` is a study file, or a dict with the same keys."""
    study = _load_study(settings)
    run_study(study, until)
    return _open_results(study)


def results(settings: Settings) -> Results:
    """Open what a study has stored, without running anything."""
    study = _load_study(settings)
    if not study.warehouse_path.exists():
        raise InputError(f"{study.warehouse_path} does not exist; run the study first")
    return _open_results(study)


def predict(settings: Settings, directory: str | Path, source_format: str | None = None) -> pd.DataFrame:
    """Score the unlabelled ICU stays in `directory` with a missingness study's trained models."""
    from littlefox.pipeline.prediction import predict_stays

    return predict_stays(_load_study(settings), Path(directory), source_format)


def _load_study(settings: Settings) -> Study:
    if isinstance(settings, Mapping):
        return parse_study(dict(settings), Path("study"))
    return read_study(Path(settings))


def _open_results(study: Study) -> Results:
    stored, pipeline = Results(study), Pipeline(study, read_only=True)
    try:
        is_stale = bool(stored.tables()) and not pipeline.is_current(pipeline.train)
    except InputError:
        # The source files have moved, which does not prevent reading what is stored.
        is_stale = bool(stored.tables())
    if is_stale:
        warnings.warn("the stored results are from other data, settings or code; run the study again", stacklevel=3)
    return stored


def _check_name(name: str, names: list[str], kind: str) -> None:
    if name not in names:
        raise InputError(f"there is no {kind} `{name}`; the study has: {', '.join(names) or 'none yet'}")
