"""An engine whose queries run on Spark, while its writes go to the study's DuckDB file."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import duckdb

from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.external import parse_query
from littlefox.storage.spark import queries

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch
    from pyspark.sql import SparkSession


class SparkEngine(DuckDBEngine):
    def __init__(self, connection: duckdb.DuckDBPyConnection, session: SparkSession) -> None:
        super().__init__(connection)
        self.session = session

    def query_frame(self, sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        # Through DuckDB, so that a column has the same pandas type on either engine.
        return self.connection.cursor().from_arrow(self.query_arrow(sql, parameters)).df()

    def translate_query(self, sql: str, parameters: Sequence[Any] = ()) -> str:
        return parse_query(sql, parameters).transform(queries.rewrite_spark_node).sql("spark", pretty="\n" in sql)

    def query_arrow(self, sql: str, parameters: Sequence[Any] = ()) -> pa.Table:
        return queries.remove_time_zones(queries.fetch_arrow(self.session, self.translate_query(sql, parameters)))

    def create_gx_batch(self, context: AbstractDataContext, query: str) -> Batch:
        return queries.create_spark_batch(self.session, context, self.translate_query(query))
