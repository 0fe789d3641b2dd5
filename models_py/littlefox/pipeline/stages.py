"""The five stages of a study."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from littlefox import sources, validation
from littlefox.config import Study
from littlefox.core.hashing import hash_source_files, hash_values
from littlefox.core.paths import PACKAGE
from littlefox.core.version import __version__
from littlefox.pipeline import dbt_runner, host_project, second_source, stored_report
from littlefox.pipeline.parse_cache import hash_dbt_project
from littlefox.sources.formats import FORMATS
from littlefox.storage.connections import open_engine, open_warehouse
from littlefox.storage.duckdb import open_duckdb
from littlefox.storage.engine import DBT_SCHEMAS
from littlefox.storage.spark import exchange
from littlefox.storage.state import open_state
from littlefox.studies import missingness, noise

if TYPE_CHECKING:
    from littlefox.reporting.data import ReportData
    from littlefox.reporting.figure import Figure

STUDIES = {"noise": noise.DEFINITION, "missingness": missingness.DEFINITION}

# The entry of meta.stages for the part of the build that no variant setting affects.
COHORT = "cohort"

_LIBRARIES = "dbt-core dbt-duckdb duckdb great-expectations numpy scikit-learn statsmodels torch xgboost"


class Stage(ABC):
    """A stage is up to date when its fingerprint is stored and its output files exist."""

    name: ClassVar[str]

    def __init__(self, study: Study, *dependencies: Stage) -> None:
        self.study = study
        self.dependencies = dependencies
        self.resources = ExitStack()

    @cached_property
    def fingerprint(self) -> str:
        return f"{__version__}:{hash_values(self.get_inputs(), [stage.fingerprint for stage in self.dependencies])}"

    @abstractmethod
    def get_inputs(self) -> Any:
        """The settings, file stamps and code hashes that decide the outcome. This is called on every run."""

    @abstractmethod
    def run(self) -> None: ...

    def prepare(self) -> None:  # noqa: B027
        """Start-up work that does not use the warehouse. It runs on a thread while the first dependency runs."""

    def invalidate(self) -> None:  # noqa: B027
        """Remove or mark the output files, which are about to be out of date."""

    def list_outputs(self) -> Sequence[Path]:
        return []


class LoadStage(Stage):
    name = "load"

    def get_inputs(self) -> Any:
        connection = self.study.dbt and self.study.dbt.model_dump(mode="json")
        return [sources.get_load_inputs(self.study), second_source.get_load_inputs(self.study), connection]

    def run(self) -> None:
        sources.load_source(self.study)
        second_source.load_test_source(self.study)


class BuildStage(Stage):
    name = "build"

    def __init__(self, study: Study, load: Stage) -> None:
        super().__init__(study, load)
        self.is_cohort_current = False

    @cached_property
    def cohort_fingerprint(self) -> str:
        engine = exchange.get_build_inputs(self.study) if self.study.engine == "spark" else None
        settings = self.study.get_dbt_vars("graph", "cohort")
        return hash_values(settings, hash_dbt_project(), engine, self.dependencies[0].fingerprint)

    def get_inputs(self) -> Any:
        if self.study.is_host_built:
            return host_project.check_host_marts(self.study)
        return [self.cohort_fingerprint, self.study.get_dbt_vars("variants")]

    @cached_property
    def _dbt_build(self) -> dbt_runner.DbtBuild:
        selector = "tag:variants+" if self.is_cohort_current else "+path:models/marts"
        return self.resources.enter_context(dbt_runner.start_build(self.study, selector))

    def prepare(self) -> None:
        if self.study.engine == "duckdb" and not self.study.is_host_built:
            _ = self._dbt_build

    def run(self) -> None:
        if self.study.is_host_built:
            # An earlier release copied the marts here.
            with open_duckdb(self.study) as database:
                for schema in DBT_SCHEMAS:
                    database.set_managed_relations(schema, [])
            return
        with open_state(self.study) as state:
            self.is_cohort_current = state.get_fingerprints().get(COHORT) == self.cohort_fingerprint
            if not self.is_cohort_current:
                state.delete_fingerprints([COHORT])
        dbt_runner.write_parameters(self.study)
        if self.study.engine == "spark":
            with exchange.exchange_tables(self.study):
                self._dbt_build.finish()
            return
        relations = self._dbt_build.finish()
        if not self.is_cohort_current:
            with open_warehouse(self.study) as engine, engine.begin_transaction():
                for schema in DBT_SCHEMAS:
                    engine.set_managed_relations(schema, {name for layer, name in relations if layer.endswith(schema)})
            with open_state(self.study) as state:
                state.save_fingerprint(COHORT, self.cohort_fingerprint)


class ValidateStage(Stage):
    name = "validate"

    def get_inputs(self) -> Any:
        return validation.get_validation_inputs(self.study)

    def prepare(self) -> None:
        import great_expectations  # noqa: F401

    def run(self) -> None:
        validation.validate_marts(self.study)

    def invalidate(self) -> None:
        validation.remove_exports(self.study)

    def list_outputs(self) -> Sequence[Path]:
        return validation.list_export_paths(self.study)


class TrainStage(Stage):
    name = "train"

    def get_inputs(self) -> Any:
        settings = self.study.model_dump(mode="json", exclude={"output", "resources", "small_count", "validation"})
        definition = STUDIES[self.study.study]
        directories = definition.directory, PACKAGE / "modeling", PACKAGE / "stats"
        return [settings, hash_source_files(*directories), definition.get_training_inputs(self.study)]

    def list_outputs(self) -> Sequence[Path]:
        return STUDIES[self.study.study].list_training_outputs(self.study)

    def prepare(self) -> None:
        STUDIES[self.study.study].load_analysis()

    def invalidate(self) -> None:
        with open_warehouse(self.study) as engine:
            if "provenance" in engine.list_tables("results"):
                provenance = engine.query_arrow("select * from results.provenance")
                engine.write_table("results", "provenance", provenance.set_column(0, "is_current", [[False]]))

    def run(self) -> None:
        import pandas as pd

        compute_results = STUDIES[self.study.study].load_analysis()
        with open_engine(self.study) as engine, open_state(self.study) as state:
            tables = dict(compute_results(self.study, engine, state))
            versions = {"littlefox": __version__} | {name: version(name) for name in _LIBRARIES.split()}
            provenance = {
                "is_current": True,
                "finished_at": datetime.now(UTC).replace(tzinfo=None),
                "settings": self.study.model_dump_json(),
                "versions": json.dumps(versions),
            }
            with engine.replace_schema("results"):
                for name, rows in (tables | {"provenance": pd.DataFrame([provenance])}).items():
                    engine.write_table("results", name, rows)


class ReportStage(Stage):
    name = "report"

    def get_inputs(self) -> Any:
        return [self.study.small_count, hash_source_files(PACKAGE / "reporting")]

    def run(self, with_results: bool = True) -> None:
        """Without results, the report has only the cohort and the data quality."""
        from littlefox.reporting import page

        with self.open_data(with_results) as data:
            page.write_report(data, STUDIES[self.study.study].load_report_layout())
        stored_report.remove_notices(self.study)

    def invalidate(self) -> None:
        stored_report.mark_out_of_date(self.study)

    def build_figures(self, with_results: bool) -> dict[str, Figure]:
        from littlefox.reporting import page

        with self.open_data(with_results) as data:
            return page.build_figures(data, STUDIES[self.study.study].load_report_layout())

    @contextmanager
    def open_data(self, with_results: bool) -> Iterator[ReportData]:
        from littlefox.reporting.data import ReportData

        with open_warehouse(self.study, read_only=True) as engine:
            yield ReportData(self.study, FORMATS[self.study.study][self.study.source.format], with_results, engine)

    def list_outputs(self) -> Sequence[Path]:
        return [self.study.report_path]
