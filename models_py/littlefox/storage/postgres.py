"""The PostgreSQL engine. Rows travel as Arrow through ADBC, and Great Expectations connects through psycopg2."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import adbc_driver_postgresql.dbapi as adbc
import psycopg2
import pyarrow as pa
import sqlglot
from psycopg2.extensions import make_dsn
from sqlglot import exp

from littlefox.core.errors import InputError, QueryError, WarehouseError
from littlefox.storage.engine import quote_identifier, quote_literal
from littlefox.storage.external import ExternalEngine
from littlefox.storage.profiles import Target
from littlefox.storage.sqlalchemy_batches import create_query_batch

if TYPE_CHECKING:
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch

_LIBPQ_KEYS = ("host", "port", "user", "password", "dbname", "sslmode", "sslcert", "sslkey", "sslrootcert")
_PROFILE_ALIASES = {"pass": "password", "database": "dbname"}


class PostgresEngine(ExternalEngine):
    dialect = "postgres"
    row_hash = "hashtextextended(source_rows::text, 0)"

    def __init__(self, dsn: str, schema_prefix: str) -> None:
        super().__init__(schema_prefix)
        self._dsn = dsn
        self._lock = threading.RLock()
        self._is_in_transaction = False
        try:
            self.connection = adbc.connect(dsn, autocommit=True)
        except adbc.Error:
            raise WarehouseError(
                "PostgreSQL refused the connection or cannot be reached; check the target with `dbt debug`"
            ) from None

    @contextmanager
    def _open_cursor(self) -> Iterator[Any]:
        try:
            with self._lock, self.connection.cursor() as cursor:
                yield cursor
        except (adbc.Error, OSError) as error:
            raise _translate_error(error) from None

    def execute_native(self, sql: str) -> None:
        with self._open_cursor() as cursor:
            cursor.execute(sql)

    def query_native(self, sql: str) -> pa.Table:
        with self._open_cursor() as cursor:
            cursor.execute(sql)
            rows = cursor.fetch_arrow_table()
        return reduce(_convert_numeric, range(rows.num_columns), rows)

    def rewrite_node(self, node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Anonymous) and node.name.lower() == "bit_count":
            node.set("expressions", [exp.cast(node.expressions[0], exp.DataType.build("bit(64)", dialect="postgres"))])
        return node

    def create_native_batch(self, context: AbstractDataContext, sql: str) -> Batch:
        # GX compiles the query twice, and each time doubles every percent sign.
        statement = sqlglot.parse_one(sql, read=self.dialect)
        for node in reversed(list(statement.find_all(exp.Mod, exp.Literal))):
            if isinstance(node, exp.Mod):
                node.replace(exp.Anonymous(this="mod", expressions=[node.this, node.expression]))
            elif "%" in node.name:
                node.replace(exp.func("replace", exp.convert(node.name.replace("%", "\x01")), "chr(1)", "chr(37)"))
        sql = statement.sql(self.dialect)
        return create_query_batch(context, "postgresql+psycopg2://", partial(psycopg2.connect, self._dsn), sql)

    def create_schema(self, schema: str) -> None:
        # `if not exists` would need the right to create schemas even where an administrator has made them.
        if not self.query_arrow("select 1 from pg_namespace where nspname = ?", [self.schema_prefix + schema]):
            super().create_schema(schema)

    def replace_rows(self, table: exp.Table, rows: pa.RecordBatchReader) -> None:
        relation = table.sql(self.dialect)
        exists = table.name in self.list_native_relations(table.db)
        # A table with unchanged columns is refilled, which keeps its grants and the views that dashboards have on it.
        is_refilled = exists and self.query_native(f"select * from {relation} limit 0").schema == rows.schema
        if exists:
            self.execute_native(f"{'delete from' if is_refilled else 'drop table'} {relation}")
        with self._open_cursor() as cursor:
            cursor.adbc_ingest(table.name, rows, "append" if is_refilled else "create", db_schema_name=table.db)
        # As in the dbt models, text sorts by its bytes whatever the database's locale.
        names = [quote_identifier(field.name) for field in rows.schema if field.type == pa.string() and not is_refilled]
        if names:
            changes = ", ".join(f'alter {name} type text collate "C"' for name in names)
            self.execute_native(f"alter table {relation} {changes}")
        self.execute_native(f"analyze {relation}")

    @contextmanager
    def begin_transaction(self) -> Iterator[None]:
        if self._is_in_transaction:
            yield
            return
        with self._lock:
            self.execute_native("begin")
            self._is_in_transaction = True
            try:
                yield
                self.execute_native("commit")
            except BaseException:
                with suppress(InputError):
                    self.execute_native("rollback")
                raise
            finally:
                self._is_in_transaction = False

    @contextmanager
    def lock_schemas(self) -> Iterator[None]:
        """The lock ends with the connection, so a killed run leaves none behind."""
        sql = f"select pg_try_advisory_lock(hashtext({quote_literal(self.schema_prefix)}))"
        if not self.query_native(sql)[0][0].as_py():
            raise InputError(
                f"another littlefox run is using the schemas {self.schema_prefix}*; "
                "wait for it, or set another `dbt.schema_prefix`"
            )
        yield


@contextmanager
def open_postgres(target: Target, read_only: bool) -> Iterator[PostgresEngine]:
    settings = {_PROFILE_ALIASES.get(key, key): value for key, value in target.settings.items()}
    options = {"default_transaction_read_only": "on" if read_only else "off", "timezone": "UTC"}
    # As in the macro prepare_session.
    options |= {"work_mem": "128MB", "enable_nestloop": "off", "jit": "off"}
    options |= {"role": settings["role"]} if settings.get("role") else {}
    dsn = make_dsn(
        **{key: settings[key] for key in _LIBPQ_KEYS if settings.get(key) is not None},
        connect_timeout=settings.get("connect_timeout", 10),
        application_name="littlefox",
        options=" ".join(f"-c {name}={value.replace(' ', r'\ ')}" for name, value in options.items()),
    )
    engine = PostgresEngine(dsn, target.schema_prefix)
    try:
        yield engine
    finally:
        engine.connection.close()


def _convert_numeric(rows: pa.Table, index: int) -> pa.Table:
    """ADBC returns `numeric`, the type of every sum of integers, as text."""
    column = rows[index]
    if not (isinstance(column.type, pa.OpaqueType) and column.type.type_name == "numeric"):
        return rows
    field = pa.field(rows.column_names[index], pa.float64(), metadata={"is_exact": "true"})
    return rows.set_column(index, field, column.cast(pa.string()).cast(pa.float64()))


def _translate_error(error: Exception) -> InputError:
    """An error by its SQLSTATE. Only the messages of class 42, which precede any read, are free of row values."""
    state = getattr(error, "sqlstate", None) or ""
    message = str(error).partition("ERROR:")[2].strip().partition("\n")[0]
    if state == "42501":
        return WarehouseError(f"PostgreSQL: {message}. The previous results are kept")
    if state == "2BP01":
        return WarehouseError(f"PostgreSQL: {message}; its columns have changed, so drop the views that read it")
    if state.startswith("42"):
        return QueryError(f"Catalog Error: {message}")
    if not state or state.startswith(("08", "57P")):
        return WarehouseError("the connection to PostgreSQL was lost. The previous results are kept; run again")
    return QueryError(f"PostgreSQL raised SQLSTATE {state}, whose text is withheld because it can quote a row")
