"""Opening the engine that a study names."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from littlefox.config.common import BaseStudy
from littlefox.core.errors import InputError
from littlefox.storage.duckdb import open_duckdb
from littlefox.storage.engine import Engine
from littlefox.storage.profiles import Target, read_target
from littlefox.storage.spark.session import build_spark_config, open_spark_session

if TYPE_CHECKING:
    from littlefox.storage.external import ExternalEngine


def _open_postgres(target: Target, read_only: bool) -> AbstractContextManager[ExternalEngine]:
    if not (find_spec("adbc_driver_postgresql") and find_spec("psycopg2")):
        raise InputError("a PostgreSQL target needs the extra `postgres`: pip install 'littlefox[postgres]'")
    from littlefox.storage.postgres import open_postgres

    return open_postgres(target, read_only)


def _open_spark(target: Target, read_only: bool) -> AbstractContextManager[ExternalEngine]:
    if not (find_spec("pyspark") and find_spec("grpc")):
        raise InputError("a Spark target needs the extra `spark`: pip install 'littlefox[spark]'")
    from littlefox.storage.spark.cluster import open_spark_cluster

    return open_spark_cluster(target, read_only)


def _open_duckdb(target: Target, read_only: bool) -> AbstractContextManager[ExternalEngine]:
    from littlefox.storage.external_duckdb import open_external_duckdb

    return open_external_duckdb(target, read_only)


ADAPTERS: dict[str, Callable[[Target, bool], AbstractContextManager[ExternalEngine]]] = {
    "duckdb": _open_duckdb,
    "postgres": _open_postgres,
    "spark": _open_spark,
}
"""Keyed by the `type` of a dbt target."""


@contextmanager
def open_external_engine(study: BaseStudy, read_only: bool = False) -> Iterator[ExternalEngine]:
    if study.dbt:
        target = read_target(study)
        if target.adapter not in ADAPTERS:
            raise InputError(f"dbt.target: the adapter {target.adapter} is not supported; use {', '.join(ADAPTERS)}")
        connection = ADAPTERS[target.adapter](target, read_only)
    else:
        from littlefox.storage.external_duckdb import open_host_file

        connection = open_host_file(study, read_only)
    with connection as engine:
        engine.host_study = study if study.is_host_built else None
        yield engine


def open_warehouse(study: BaseStudy, read_only: bool = False) -> AbstractContextManager[Engine]:
    """The database that holds the study's results, and from which its marts can be read."""
    return open_external_engine(study, read_only) if study.dbt or study.is_host_built else open_duckdb(study, read_only)


@contextmanager
def open_engine(study: BaseStudy, read_only: bool = False) -> Iterator[Engine]:
    """The warehouse, with queries running on the local Spark session if that built the marts."""
    if study.engine == "duckdb":
        with open_warehouse(study, read_only) as engine:
            yield engine
    else:
        with open_duckdb(study, read_only) as database, open_spark_session(build_spark_config(study)) as session:
            from littlefox.storage.spark.engine import SparkEngine

            yield SparkEngine(database.connection, session)
