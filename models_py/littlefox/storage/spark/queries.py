"""Running queries on a Spark session, local or remote."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import pyarrow as pa
from pyspark.errors import AnalysisException, PySparkException
from pyspark.logger import PySparkLogger
from sqlglot import exp

from littlefox.core.errors import InputError, QueryError, WarehouseError

if TYPE_CHECKING:
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch
    from pyspark.sql import SparkSession

# These loggers print the message of each failed query, which can quote a row.
for _name in "SQLQueryContextLogger", "DataFrameQueryContextLogger":
    PySparkLogger.getLogger(_name).setLevel(logging.CRITICAL)

_CONNECTION_STATUSES = ("UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED")
_CONNECTION_CONDITIONS = ("RETRIES_EXCEEDED", "INVALID_HANDLE", "NO_ACTIVE_SESSION")
_DENIED_PERMISSION = re.compile(r"AccessControlException|AccessDenied|Permission denied|INSUFFICIENT_PERMISSIONS")


def rewrite_spark_node(node: exp.Expr) -> exp.Expr:
    """Translate what sqlglot does not. Sessions are in UTC, where Spark's `timestamp` behaves as DuckDB's."""
    if isinstance(node, exp.DataType) and node.is_type(exp.DType.TIMESTAMPNTZ):
        return exp.DataType.build("timestamp")
    if isinstance(node, exp.AtTimeZone) and isinstance(local_time := node.this.unnest(), exp.AtTimeZone):
        arguments = [local_time.this.transform(rewrite_spark_node), local_time.args["zone"]]
        node.set("this", exp.Anonymous(this="to_utc_timestamp", expressions=arguments))
    return node


def fetch_arrow(session: SparkSession, sql: str) -> pa.Table:
    with translate_errors():
        return session.sql(sql).toArrow()


def remove_time_zones(rows: pa.Table) -> pa.Table:
    """Spark labels each `timestamp` as UTC, and littlefox's relations have no time zones on the other engines."""
    fields = [
        field.with_type(pa.timestamp("us")) if pa.types.is_timestamp(field.type) else field for field in rows.schema
    ]
    return rows.cast(pa.schema(fields))


def create_spark_batch(session: SparkSession, context: AbstractDataContext, sql: str) -> Batch:
    from great_expectations.datasource.fluent import SparkDatasource

    with translate_errors():
        frame = session.sql(sql)
        # Spark Connect analyses a query only on demand, and GX would hide the error.
        _ = frame.schema
    datasource: Any = context.data_sources.all().get("warehouse")
    if not datasource:
        datasource = SparkDatasource(name="warehouse", persist=False)
        # Otherwise GX takes the process's default session, or starts a local one.
        datasource._spark = session
        datasource = context.add_datasource(datasource=datasource)
    asset = datasource.add_dataframe_asset(uuid4().hex)
    return asset.add_batch_definition_whole_dataframe("rows").get_batch({"dataframe": frame})


@contextmanager
def translate_errors() -> Iterator[None]:
    try:
        yield
    except PySparkException as error:
        raise _translate_error(error) from None


def _translate_error(error: PySparkException) -> InputError:
    """Only the message of an AnalysisException, which precedes any read, is free of row values."""
    condition = error.getCondition() or ""
    status = error.getGrpcStatusCode().name if hasattr(error, "getGrpcStatusCode") else ""
    if status in ("UNAUTHENTICATED", "PERMISSION_DENIED"):
        return WarehouseError("Spark Connect refused the credentials; check the target with `dbt debug`")
    if status in _CONNECTION_STATUSES or condition.startswith(_CONNECTION_CONDITIONS):
        return WarehouseError(
            "the connection to Spark failed or was lost. The previous results are kept; "
            "check the target with `dbt debug`, and run again"
        )
    if _DENIED_PERMISSION.search(str(error)):
        return WarehouseError("Spark denied a permission on a table or its files. The previous results are kept")
    if isinstance(error, AnalysisException):
        return QueryError(f"Catalog Error: {str(error).strip().partition('\n')[0]}")
    return QueryError(f"Spark raised {condition or 'an error'}, whose text is withheld because it can quote a row")
