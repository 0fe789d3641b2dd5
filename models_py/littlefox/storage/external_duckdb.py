"""The engine on a DuckDB file of the user's own."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa
from sqlglot import exp

from littlefox.config.common import BaseStudy
from littlefox.core.errors import InputError, WarehouseError
from littlefox.storage.duckdb import DuckDBEngine, open_duckdb
from littlefox.storage.engine import quote_identifier, quote_literal
from littlefox.storage.external import ExternalEngine
from littlefox.storage.profiles import Target

if TYPE_CHECKING:
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch


class ExternalDuckDBEngine(ExternalEngine):
    dialect = "duckdb"
    row_hash = "hash(source_rows)"

    def __init__(self, database: DuckDBEngine, schema_prefix: str) -> None:
        super().__init__(schema_prefix)
        self._database = database

    def execute_native(self, sql: str) -> None:
        self._database.connection.execute(sql)

    def query_native(self, sql: str) -> pa.Table:
        return self._database.query_arrow(sql)

    def create_native_batch(self, context: AbstractDataContext, sql: str) -> Batch:
        return self._database.create_gx_batch(context, sql)

    def attach_host_catalog(self, study: BaseStudy) -> str | None:
        if study.dbt:
            return None
        if not ((path := study.source.path) and path.is_file()):
            raise InputError("source.path: the format dbt needs your project's DuckDB file, or else the setting `dbt`")
        try:
            # The project's views call its database by the file's name, and may read files beside it.
            self.execute_native(
                f"attach if not exists {quote_literal(path)} as {quote_identifier(path.stem)} (read_only)"
            )
            self.execute_native(f"set global file_search_path = {quote_literal(path.parent)}")
        except duckdb.Error as error:
            raise WarehouseError(f"{path} cannot be opened: {str(error).splitlines()[0]}") from None
        return path.stem

    def replace_rows(self, table: exp.Table, rows: pa.RecordBatchReader) -> None:
        self._database.connection.execute(f"create or replace table {table.sql(self.dialect)} as select * from rows")

    def begin_transaction(self) -> AbstractContextManager[None]:
        return self._database.begin_transaction()


@contextmanager
def open_external_duckdb(target: Target, read_only: bool) -> Iterator[ExternalDuckDBEngine]:
    """A relative path is relative to the working directory, as it is for dbt."""
    path = Path(target.settings.get("path", ":memory:"))
    if path.name.startswith(":") or str(path).startswith("md:"):
        raise InputError("dbt.target: a DuckDB target needs the `path` of a local file")
    try:
        connection = duckdb.connect(path, read_only=read_only and path.exists())
        for database in target.settings.get("attach", []):
            alias = f" as {quote_identifier(database['alias'])}" if "alias" in database else ""
            connection.execute(f"attach if not exists {quote_literal(database['path'])}{alias} (read_only)")
    except duckdb.Error as error:
        raise WarehouseError(f"{path} cannot be opened: {str(error).splitlines()[0]}") from None
    with connection:
        yield ExternalDuckDBEngine(DuckDBEngine(connection), target.schema_prefix)


@contextmanager
def open_host_file(study: BaseStudy, read_only: bool) -> Iterator[ExternalDuckDBEngine]:
    """The host project's file is only read, so the results stay in the study's own."""
    if study.warehouse_path.exists():
        with open_duckdb(study, read_only) as database:
            yield ExternalDuckDBEngine(database, "")
    else:
        with duckdb.connect() as connection:
            yield ExternalDuckDBEngine(DuckDBEngine(connection), "")
