"""The DuckDB engine, on a study's warehouse.duckdb."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import duckdb

from littlefox.config.common import BaseStudy
from littlefox.core.errors import InputError
from littlefox.core.hashing import hash_values
from littlefox.storage.engine import Engine, quote_identifier, quote_literal
from littlefox.storage.migrations import CREATE_FORMAT_1, FORMAT_VERSION, MIGRATIONS
from littlefox.storage.sqlalchemy_batches import create_query_batch

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch


class DuckDBEngine(Engine):
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self._is_in_transaction = False
        [(self._catalog,)] = connection.execute("select current_database()").fetchall()

    def _create_cursor(self) -> duckdb.DuckDBPyConnection:
        cursor = self.connection.cursor()
        cursor.execute(f"use {quote_identifier(self._catalog)}").fetchall()
        return cursor

    def _get_cursor(self) -> duckdb.DuckDBPyConnection:
        """A cursor of its own lets a query run on any thread, but would not see the open transaction."""
        return self.connection if self._is_in_transaction else self._create_cursor()

    def query_frame(self, sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        return self._get_cursor().execute(sql, parameters).df()

    def query_arrow(self, sql: str, parameters: Sequence[Any] = ()) -> pa.Table:
        return self._get_cursor().sql(sql, params=parameters).to_arrow_table()

    def list_tables(self, schema: str) -> list[str]:
        sql = """
            select table_name from information_schema.tables
            where table_schema = ? and table_catalog = current_database()
        """
        return sorted(name for (name,) in self.connection.execute(sql, [schema]).fetchall())

    @contextmanager
    def begin_transaction(self) -> Iterator[None]:
        if self._is_in_transaction:
            yield
            return
        self.connection.begin()
        self._is_in_transaction = True
        try:
            yield
        except BaseException:
            self.connection.rollback()
            raise
        finally:
            self._is_in_transaction = False
        self.connection.commit()

    @contextmanager
    def replace_schema(self, schema: str) -> Iterator[None]:
        with self.begin_transaction():
            self.connection.execute(f"create schema if not exists {schema}")
            self.set_managed_relations(schema, [])
            unmanaged = self.list_tables(schema)
            try:
                yield
            except duckdb.CatalogException as error:
                if not unmanaged:
                    raise
                raise InputError(
                    f"the schema {schema} of the warehouse holds tables of your own, which are never overwritten; "
                    f"move them to another schema. DuckDB reports: {str(error).splitlines()[0]}"
                ) from None
            self.set_managed_relations(schema, set(self.list_tables(schema)) - set(unmanaged))

    def set_managed_relations(self, schema: str, names: Collection[str]) -> None:
        sql = """
            select distinct table_name, if(table_type = 'VIEW', 'view', 'table')
            from information_schema.tables inner join meta.relations using (table_name)
            where table_catalog = current_database() and table_schema = schema_name and schema_name = ?
        """
        for name, kind in self.connection.execute(sql, [schema]).fetchall():
            if name not in names:
                self.connection.execute(f"drop {kind} {schema}.{quote_identifier(name)}")
        self.connection.execute("delete from meta.relations where schema_name = ?", [schema])
        self.connection.execute("insert into meta.relations select ?, unnest(?::text[])", [schema, list(names)])

    def write_table(self, schema: str, name: str, rows: pd.DataFrame | pa.Table | pa.RecordBatchReader) -> None:
        sql = "select 1 from meta.relations where schema_name = ? and table_name = ?"
        is_managed = bool(self.connection.execute(sql, [schema, name]).fetchall())
        self.connection.register("new_rows", rows)
        self.connection.execute(f"create schema if not exists {schema}")
        self.connection.execute(
            f"create {'or replace ' * is_managed}table {schema}.{quote_identifier(name)} as from new_rows"
        )
        if not is_managed:
            self.connection.execute("insert into meta.relations values (?, ?)", [schema, name])
        self.connection.unregister("new_rows")

    def create_gx_batch(self, context: AbstractDataContext, query: str) -> Batch:
        from duckdb_sqlalchemy import ConnectionWrapper

        return create_query_batch(context, "duckdb://", lambda: ConnectionWrapper(self._create_cursor()), query)


def build_duckdb_config(study: BaseStudy) -> dict[str, Any]:
    threads = {"threads": study.resources.threads} if study.resources.threads else {}
    return {"autoinstall_known_extensions": False, "memory_limit": study.resources.memory} | threads


@contextmanager
def open_duckdb(study: BaseStudy, read_only: bool = False) -> Iterator[DuckDBEngine]:
    path = study.warehouse_path
    if "?" in str(path):
        raise InputError(f"{study.output}: DuckDB cannot write under a path with a question mark; set another `output`")
    try:
        connection = _connect(study, read_only)
    except (duckdb.IOException, duckdb.ConnectionException) as error:
        raise InputError(
            f"{path} cannot be opened; if it is open in another program, such as a SQL editor or a notebook, close it "
            f"there. DuckDB reports: {str(error).splitlines()[0]}"
        ) from None
    with connection:
        engine = DuckDBEngine(connection)
        _check_format(engine, study, read_only)
        yield engine


def _connect(study: BaseStudy, read_only: bool) -> duckdb.DuckDBPyConnection:
    path, config = study.warehouse_path, build_duckdb_config(study)
    if not study.is_host_built:
        return duckdb.connect(path, read_only=read_only, config=config)
    # Under an alias, because the host project's file is attached beside it and may have the same name.
    connection = duckdb.connect(f":memory:{hash_values(path)}", config=config | {"temp_directory": f"{path}.tmp"})
    options = " (read_only)" * read_only
    connection.execute(f'attach if not exists {quote_literal(path)} as "littlefox output"{options}')
    connection.execute('use "littlefox output"').fetchall()
    return connection


def _check_format(engine: DuckDBEngine, study: BaseStudy, read_only: bool) -> None:
    """Create or upgrade the `meta` schema. An earlier format is readable, so `read_only` leaves it unchanged."""
    if "format" not in engine.list_tables("meta"):
        if (
            read_only
            or engine.connection.execute(
                "from information_schema.tables where table_catalog = current_database()"
            ).fetchall()
        ):
            raise InputError(
                f"{study.warehouse_path} was not made by littlefox, so it is left unchanged; set another `output`"
            )
        with engine.begin_transaction():
            engine.connection.execute(CREATE_FORMAT_1)
    [(version,)] = engine.connection.execute("select version from meta.format").fetchall()
    if version > FORMAT_VERSION:
        raise InputError(f"{study.warehouse_path} was made by a newer littlefox (format {version}); upgrade to open it")
    for migrate in [] if read_only else MIGRATIONS[version - 1 :]:
        with engine.begin_transaction():
            migrate(engine.connection, study.output)
            engine.connection.execute("update meta.format set version = version + 1")
