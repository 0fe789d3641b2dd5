"""What the engines on a user's own warehouse share.

Python and the expectation suites write DuckDB's dialect, on the logical schemas `marts`, `results` and so on. An
external engine translates each query to its own dialect and schemas.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import duckdb
import pyarrow as pa
import sqlglot
from sqlglot import exp

from littlefox.config.common import BaseStudy
from littlefox.core.errors import InputError, QueryError
from littlefox.storage.engine import DBT_SCHEMAS, Engine
from littlefox.storage.host_layout import HostLayout, find_host_layout

if TYPE_CHECKING:
    import pandas as pd
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch

LOGICAL_SCHEMAS = ("raw", *DBT_SCHEMAS, "validation", "results", "history", "meta")

_RELATIONS_SCHEMA = pa.schema({"schema_name": pa.string(), "table_name": pa.string()})


def parse_query(sql: str, parameters: Sequence[Any] = ()) -> exp.Expr:
    """A query in DuckDB's dialect, with `parameters` as literals."""
    try:
        statement = sqlglot.parse_one(sql, read="duckdb")
    except sqlglot.errors.SqlglotError as error:
        raise QueryError(f"Parser Error: {str(error).splitlines()[0]}") from None
    placeholders = list(statement.find_all(exp.Placeholder, bfs=False))
    for placeholder, value in zip(placeholders, parameters, strict=True):
        placeholder.replace(exp.convert(value.item() if hasattr(value, "item") else value))
    return statement


class ExternalEngine(Engine):
    dialect: ClassVar[str]
    """sqlglot's name of the dialect."""
    row_hash: ClassVar[str]
    """An integer hash of a row of the relation `source_rows`."""

    def __init__(self, schema_prefix: str) -> None:
        self.schema_prefix = schema_prefix
        self.host_study: BaseStudy | None = None
        """The study, if the user's own dbt project builds its marts."""
        self._written: set[tuple[str, str]] = set()

    @abstractmethod
    def execute_native(self, sql: str) -> None: ...

    @abstractmethod
    def query_native(self, sql: str) -> pa.Table: ...

    @abstractmethod
    def create_native_batch(self, context: AbstractDataContext, sql: str) -> Batch: ...

    @abstractmethod
    def replace_rows(self, table: exp.Table, rows: pa.RecordBatchReader) -> None:
        """Make `rows` the content of `table`, which may or may not exist."""

    def begin_transaction(self) -> AbstractContextManager[None]:
        return nullcontext()

    def lock_schemas(self) -> AbstractContextManager[None]:
        """Exclude other runs from these schemas, if the engine has locks."""
        return nullcontext()

    def list_native_relations(self, schema: str) -> dict[str, str]:
        """The kind, `table` or `view`, of each relation of a physical `schema` or `catalog.schema`."""
        sql = """
            select table_name::text, case table_type when 'VIEW' then 'view' else 'table' end as kind
            from information_schema.tables
            where table_schema = ? and table_catalog = coalesce(nullif(?, ''), current_database())
        """
        catalog, _, name = schema.rpartition(".")
        return dict(zip(*self.query_arrow(sql, [name, catalog]).to_pydict().values(), strict=True))

    def compute_checksum(self, native_query: str) -> list[str]:
        """A value that changes with the rows of a query, whatever their order."""
        total = f"sum(cast({self.row_hash} as decimal(38, 0))) % 1000000000000"
        rows = self.query_native(f"select count(*) as row_count, {total} as total from ({native_query}) as source_rows")
        return [str(column[0]) for column in rows.columns]

    def locate_relation(self, schema: str, name: str) -> exp.Table:
        if self.host_study and schema in DBT_SCHEMAS:
            layout = self._host_layout
            return exp.table_(layout.name_prefix + name, layout.get_schema(schema), layout.catalog, quoted=True)
        return exp.table_(name, db=self.schema_prefix + schema, quoted=True)

    def rewrite_node(self, node: exp.Expr) -> exp.Expr:
        """Translate a function that sqlglot does not."""
        return node

    def translate_query(self, sql: str, parameters: Sequence[Any] = ()) -> str:
        statement = parse_query(sql, parameters)
        for table in list(statement.find_all(exp.Table)):
            if table.db.lower() in LOGICAL_SCHEMAS and not table.catalog:
                name = table.name if table.this.quoted else table.name.lower()
                location = self.locate_relation(table.db.lower(), name)
                if location.name != name and not table.alias and isinstance(table.parent, exp.From | exp.Join):
                    table.set("alias", exp.TableAlias(this=table.this))
                for part in "this", "db", "catalog":
                    table.set(part, location.args.get(part))
        return statement.transform(self.rewrite_node, copy=False).sql(self.dialect, pretty="\n" in sql)

    def query_arrow(self, sql: str, parameters: Sequence[Any] = ()) -> pa.Table:
        return self.query_native(self.translate_query(sql, parameters))

    def query_frame(self, sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        # Through DuckDB, so that a column has the same pandas type on every engine.
        return duckdb.cursor().from_arrow(self.query_arrow(sql, parameters)).df()

    def create_gx_batch(self, context: AbstractDataContext, query: str) -> Batch:
        return self.create_native_batch(context, self.translate_query(query))

    def list_tables(self, schema: str) -> list[str]:
        prefix = self.locate_relation(schema, "_")
        names = self.list_native_relations(".".join(filter(None, [prefix.catalog, prefix.db])))
        return sorted(name.removeprefix(prefix.name[:-1]) for name in names if name.startswith(prefix.name[:-1]))

    def attach_host_catalog(self, study: BaseStudy) -> str | None:
        """The catalog of the host project's relations, if it is not the current one."""
        return None

    def list_catalog_relations(self, catalog: str | None) -> list[tuple[str, str]]:
        sql = """
            select table_schema::text, table_name::text from information_schema.tables
            where table_catalog = coalesce(?, current_database())
        """
        return list(zip(*self.query_arrow(sql, [catalog]).to_pydict().values(), strict=True))

    @cached_property
    def _host_layout(self) -> HostLayout:
        study = self.host_study
        assert study
        catalog = self.attach_host_catalog(study)
        relations = self.list_catalog_relations(catalog)
        return find_host_layout(relations, f"{study.mart_prefix}_settings", study.source.database_schema, catalog)

    def create_schema(self, schema: str) -> None:
        self.execute_native(f"create schema if not exists {self.schema_prefix}{schema}")

    def write_table(self, schema: str, name: str, rows: pd.DataFrame | pa.Table | pa.RecordBatchReader) -> None:
        if not isinstance(rows, pa.RecordBatchReader):
            # Through DuckDB, so that every engine receives the same Arrow types.
            rows = duckdb.cursor().sql("select * from rows").to_arrow_table().to_reader()
        with self.begin_transaction():
            self._claim_relation(schema, name)
            self.replace_rows(self.locate_relation(schema, name), rows)

    def write_view(self, schema: str, name: str, query: str) -> None:
        with self.begin_transaction():
            self._claim_relation(schema, name)
            self._drop_relations(schema, [name])
            view = self.locate_relation(schema, name).sql(self.dialect)
            self.execute_native(f"create view {view} as {query}")

    @contextmanager
    def replace_schema(self, schema: str) -> Iterator[None]:
        with self.begin_transaction():
            if schema == "raw":
                self.set_managed_relations(schema, [])
            self._written.clear()
            yield
            self.set_managed_relations(schema, [name for owner, name in self._written if owner == schema])

    def set_managed_relations(self, schema: str, names: Collection[str]) -> None:
        managed = self._read_managed_relations()
        obsolete = {(owner, name) for owner, name in managed if owner == schema and name not in names}
        self._drop_relations(schema, [name for _, name in obsolete])
        if (updated := managed - obsolete | {(schema, name) for name in names}) != managed:
            self._write_managed_relations(updated)

    def _claim_relation(self, schema: str, name: str) -> None:
        self._written.add((schema, name))
        if (schema, name) in (managed := self._read_managed_relations()):
            return
        if name in self.list_tables(schema):
            raise InputError(
                f"{self.schema_prefix}{schema}.{name} was not made by littlefox, so it is not overwritten; "
                "move it, or set another `dbt.schema_prefix`"
            )
        self.create_schema(schema)
        self._write_managed_relations(managed | {(schema, name)})

    def _drop_relations(self, schema: str, names: Collection[str]) -> None:
        # Only dbt's views depend on these layers, and the next build makes them again. Dashboards read the others.
        cascade = " cascade" * (self.dialect == "postgres" and schema in ("raw", *DBT_SCHEMAS))
        for name, kind in self.list_native_relations(self.schema_prefix + schema).items() if names else ():
            if name in names:
                relation = self.locate_relation(schema, name).sql(self.dialect)
                self.execute_native(f"drop {kind} if exists {relation}{cascade}")

    def _read_managed_relations(self) -> set[tuple[str, str]]:
        if "relations" not in self.list_tables("meta"):
            return set()
        columns = self.query_arrow("select schema_name, table_name from meta.relations").to_pydict()
        return set(zip(*columns.values(), strict=True))

    def _write_managed_relations(self, relations: Collection[tuple[str, str]]) -> None:
        self.create_schema("meta")
        rows = [dict(zip(_RELATIONS_SCHEMA.names, relation, strict=True)) for relation in relations]
        table = pa.Table.from_pylist(rows, _RELATIONS_SCHEMA)
        self.replace_rows(self.locate_relation("meta", "relations"), table.to_reader())
