"""The engine on a Spark cluster, over Spark Connect.

Spark has no transactions, and cannot replace a Parquet table atomically. So each table that Python writes is a view on
a version in the schema `<prefix>storage`. A transaction uploads new versions, and only then switches the views.
"""

import os
import re
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import pyarrow as pa
from pyspark.sql.pandas.types import from_arrow_schema
from sqlglot import exp

from littlefox.core.errors import QueryError
from littlefox.storage.external import ExternalEngine
from littlefox.storage.profiles import Target
from littlefox.storage.spark import queries
from littlefox.storage.spark.connect import build_connect_properties, create_connect_session

if TYPE_CHECKING:
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch
    from pyspark.sql import SparkSession

# A gRPC message to Spark Connect holds at most 128 MiB.
UPLOAD_BATCH_BYTES = 32 * 2**20
# The server closes a session that has been idle for an hour, and training can take longer.
_MAX_IDLE_SECONDS = 600
_CONNECT_MODE = "SPARK_CONNECT_MODE_ENABLED"
_VERSION_NAME = re.compile(r"(\w+)_[0-9a-f]{32}")


class SparkClusterEngine(ExternalEngine):
    dialect = "spark"
    # xxhash64 skips nulls, and the JSON tells in which columns they are.
    row_hash = "xxhash64(source_rows.*, to_json(struct(source_rows.*)))"

    def __init__(self, target: Target, resources: ExitStack) -> None:
        super().__init__(target.schema_prefix)
        self._properties, self._resources = build_connect_properties(target), resources
        self._session: SparkSession | None = None
        self._last_use_time = 0.0
        self._storage_schema = f"{self.schema_prefix}storage"
        self._is_in_transaction = False
        self._staged_versions: dict[exp.Table, str] = {}
        self._managed_relations: set[tuple[str, str]] | None = None
        """meta.relations as the open transaction sees it."""
        self._has_managed_changes = False

    @property
    def session(self) -> SparkSession:
        if self._session is None or time.monotonic() - self._last_use_time > _MAX_IDLE_SECONDS:
            self._session = create_connect_session(self._properties)
            self._resources.callback(_stop_session, self._session)
        self._last_use_time = time.monotonic()
        return self._session

    def execute_native(self, sql: str) -> None:
        with queries.translate_errors():
            self.session.sql(sql)

    def query_native(self, sql: str) -> pa.Table:
        return queries.fetch_arrow(self.session, sql)

    def query_arrow(self, sql: str, parameters: Sequence[Any] = ()) -> pa.Table:
        return queries.remove_time_zones(super().query_arrow(sql, parameters))

    def rewrite_node(self, node: exp.Expr) -> exp.Expr:
        return queries.rewrite_spark_node(node)

    def create_native_batch(self, context: AbstractDataContext, sql: str) -> Batch:
        # Without this variable, the pyspark.sql.functions that GX calls look for a local JVM.
        if _CONNECT_MODE not in os.environ:
            os.environ[_CONNECT_MODE] = "1"
            self._resources.callback(os.environ.pop, _CONNECT_MODE, None)
        return queries.create_spark_batch(self.session, context, sql)

    def list_native_relations(self, schema: str) -> dict[str, str]:
        relations = dict.fromkeys(self._list_names("tables", schema), "table")
        # A catalogue plugin need not support views.
        with suppress(QueryError):
            relations |= dict.fromkeys(self._list_names("views", schema) if relations else [], "view")
        return relations

    def list_catalog_relations(self, catalog: str | None) -> list[tuple[str, str]]:
        schemas = [name.strip("`") for name in self.query_native("show schemas")[0].to_pylist()]
        return [(schema, name) for schema in schemas for name in self._list_names("tables", schema)]

    def _list_names(self, kind: str, schema: str) -> list[str]:
        quoted_schema = ".".join(exp.to_identifier(part, quoted=True).sql(self.dialect) for part in schema.split("."))
        try:
            with queries.translate_errors():
                return [row[1] for row in self.session.sql(f"show {kind} in {quoted_schema}").collect()]
        except QueryError as error:
            if "[SCHEMA_NOT_FOUND]" in str(error):
                return []
            raise

    def create_schema(self, schema: str) -> None:
        # `if not exists` would need the right to create schemas even where an administrator has made them.
        with queries.translate_errors():
            exists = self.session.catalog.databaseExists(self.schema_prefix + schema)
        if not exists:
            super().create_schema(schema)

    @contextmanager
    def begin_transaction(self) -> Iterator[None]:
        if self._is_in_transaction:
            yield
            return
        self._is_in_transaction = True
        try:
            yield
            self._publish_changes()
        finally:
            self._is_in_transaction = self._has_managed_changes = False
            self._staged_versions, self._managed_relations = {}, None

    def replace_rows(self, table: exp.Table, rows: pa.RecordBatchReader) -> None:
        self.create_schema("storage")
        version = f"{self._get_version_stem(table)}_{uuid4().hex}"
        for index, batch in enumerate(split_upload(rows)):
            with queries.translate_errors():
                frame = self.session.createDataFrame(batch, from_arrow_schema(batch.schema))
                frame.write.saveAsTable(f"{self._storage_schema}.{version}", mode="append" if index else "error")
        self._staged_versions[table] = version

    def write_view(self, schema: str, name: str, query: str) -> None:
        # The load queries its views, and the tables beside them, before its transaction ends.
        with self.begin_transaction():
            self._claim_relation(schema, name)
            self._publish_changes()
            super().write_view(schema, name, query)

    def _publish_changes(self) -> None:
        """Record the new relations as littlefox's, and then switch each view to its staged version."""
        staged_versions, self._staged_versions = self._staged_versions, {}
        if self._has_managed_changes:
            super()._write_managed_relations(self._read_managed_relations())
        versions, self._staged_versions, self._has_managed_changes = self._staged_versions | staged_versions, {}, False
        for table, version in versions.items():
            query = f"select * from {self._storage_schema}.{version}"
            self.execute_native(f"create or replace view {table.sql(self.dialect)} as {query}")
        self._drop_versions(versions.keys(), kept_versions=versions.values())

    def _drop_relations(self, schema: str, names: Collection[str]) -> None:
        super()._drop_relations(schema, names)
        self._drop_versions([self.locate_relation(schema, name) for name in names])

    def _drop_versions(self, tables: Collection[exp.Table], kept_versions: Collection[str] = ()) -> None:
        """Drop the versions of `tables`, including those that a failed transaction left."""
        stems = {self._get_version_stem(table) for table in tables}
        for name in self._list_names("tables", self._storage_schema) if stems else []:
            if name not in kept_versions and (match := _VERSION_NAME.fullmatch(name)) and match[1] in stems:
                self.execute_native(f"drop table if exists {self._storage_schema}.{name}")

    def _get_version_stem(self, table: exp.Table) -> str:
        return f"{table.db.removeprefix(self.schema_prefix)}_{table.name}"

    def _read_managed_relations(self) -> set[tuple[str, str]]:
        if self._managed_relations is None:
            self._managed_relations = super()._read_managed_relations()
        return self._managed_relations

    def _write_managed_relations(self, relations: Collection[tuple[str, str]]) -> None:
        self._managed_relations, self._has_managed_changes = set(relations), True

    def set_managed_relations(self, schema: str, names: Collection[str]) -> None:
        with self.begin_transaction():
            super().set_managed_relations(schema, names)


def split_upload(rows: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """At least one table, each of about UPLOAD_BATCH_BYTES at most, in types that Spark has."""
    schema = pa.schema([pa.field(field.name, _convert_type(field.type)) for field in rows.schema])
    batches: list[pa.RecordBatch] = []
    byte_count = 0
    for batch in filter(len, rows):
        row_count = max(1, len(batch) * UPLOAD_BATCH_BYTES // max(batch.nbytes, 1))
        for offset in range(0, len(batch), row_count):
            part = batch.slice(offset, row_count).cast(schema)
            if batches and byte_count + part.nbytes > UPLOAD_BATCH_BYTES:
                yield pa.Table.from_batches(batches, schema)
                batches, byte_count = [], 0
            batches.append(part)
            byte_count += part.nbytes
    yield pa.Table.from_batches(batches, schema) if batches else schema.empty_table()


def _convert_type(data_type: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(data_type):
        return data_type.value_type
    if pa.types.is_unsigned_integer(data_type):
        return pa.int64()
    return pa.timestamp("us", "UTC") if pa.types.is_timestamp(data_type) else data_type


def _stop_session(session: SparkSession) -> None:
    # After a lost connection, the request that releases the session would be retried again.
    session.client.set_retry_policies([])
    session.stop()


@contextmanager
def open_spark_cluster(target: Target, read_only: bool) -> Iterator[SparkClusterEngine]:
    """Spark has no read-only sessions."""
    with ExitStack() as resources:
        yield SparkClusterEngine(target, resources)
