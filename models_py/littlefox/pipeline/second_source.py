"""Building another source than the study's own in a temporary warehouse: a test source, or new stays to score."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from littlefox import sources
from littlefox.config import MissingnessStudy, Study
from littlefox.core.errors import InputError
from littlefox.core.hashing import hash_source_files
from littlefox.core.paths import DBT_PROJECT
from littlefox.pipeline import dbt_runner
from littlefox.storage.connections import open_warehouse
from littlefox.storage.duckdb import DuckDBEngine, open_duckdb

if TYPE_CHECKING:
    import pyarrow as pa

_INPUT_TABLES = ("stays", "measurements", "labels")


@contextmanager
def build_models(study: MissingnessStudy, models: list[str], fitted: Mapping[str, pa.Table]) -> Iterator[None]:
    """Load the source, and build `models` and their ancestors, with `fitted` in place of the models of that tag.

    Afterwards the warehouse is deleted. dbt's parse cache is kept.
    """
    study.output.mkdir(mode=0o700, parents=True, exist_ok=True)
    selector = " ".join(f"+{name}" for name in models)
    options = "--exclude", "tag:fitted", "--exclude-resource-type", "test"
    with FileLock(study.output / ".littlefox.lock"):
        try:
            _delete_warehouse(study)
            with dbt_runner.start_build(study, selector, *options) as build:
                sources.load_source(study)
                dbt_runner.write_parameters(study)
                with open_duckdb(study) as database:
                    _write_relations(database, fitted)
                build.finish()
            yield
        finally:
            _delete_warehouse(study)


def get_load_inputs(study: Study) -> Any:
    with _name_setting():
        test_study = _get_test_study(study)
        return test_study and [sources.get_load_inputs(test_study), hash_source_files(DBT_PROJECT / "models")]


def load_test_source(study: Study) -> None:
    """Copy the input layer of `test_source` to raw.test_stays, raw.test_measurements and raw.test_labels."""
    if test_study := _get_test_study(study):
        models = [f"input_{name}" for name in _INPUT_TABLES]
        with (
            _name_setting(),
            build_models(test_study, models, {}),
            open_duckdb(test_study) as source,
            open_warehouse(study) as warehouse,
        ):
            for name in _INPUT_TABLES:
                rows = source.connection.sql(f"select * from input.input_{name}").to_arrow_reader()
                warehouse.write_table("raw", f"test_{name}", rows)


def _get_test_study(study: Study) -> MissingnessStudy | None:
    if isinstance(study, MissingnessStudy) and study.test_source:
        return study.copy_for_source(study.test_source, ".littlefox-test-source")
    return None


@contextmanager
def _name_setting() -> Iterator[None]:
    """The readers' messages name the settings of `source`."""
    try:
        yield
    except InputError as error:
        raise InputError(re.sub(r"(?<![\w/.])source\.(?=[a-z_]+[.:`])", "test_source.", str(error))) from None


def _write_relations(database: DuckDBEngine, relations: Mapping[str, pa.Table]) -> None:
    for relation, rows in relations.items():
        schema, name = relation.split(".")
        database.connection.execute(f"create schema if not exists {schema}")
        database.write_table(schema, name, rows)


def _delete_warehouse(study: MissingnessStudy) -> None:
    shutil.rmtree(f"{study.warehouse_path}.tmp", ignore_errors=True)
    for path in study.output.glob(f"{study.warehouse_path.name}*"):
        path.unlink()
