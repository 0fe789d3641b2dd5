"""The interface of a warehouse, as validation, training and reporting see it."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from littlefox.core.errors import MissingRelationError

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch

DBT_SCHEMAS = ("seeds", "staging", "input", "intermediate", "marts")


class Engine(Protocol):
    """Queries are in DuckDB's dialect with `?` parameters, and may run from any thread."""

    @abstractmethod
    def query_arrow(self, sql: str, parameters: Sequence[Any] = ()) -> pa.Table: ...

    @abstractmethod
    def query_frame(self, sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame: ...

    @abstractmethod
    def list_tables(self, schema: str) -> list[str]: ...

    @abstractmethod
    def write_table(self, schema: str, name: str, rows: pd.DataFrame | pa.Table | pa.RecordBatchReader) -> None:
        """Create a table, or replace one that littlefox made."""

    @abstractmethod
    def set_managed_relations(self, schema: str, names: Collection[str]) -> None:
        """Record `names` as the relations that littlefox made in `schema`, and drop the others that it made there."""

    @abstractmethod
    def begin_transaction(self) -> AbstractContextManager[None]: ...

    @abstractmethod
    def replace_schema(self, schema: str) -> AbstractContextManager[None]:
        """Drop littlefox's relations in `schema`, for the block to write anew. If the block raises, they are kept."""

    @abstractmethod
    def create_gx_batch(self, context: AbstractDataContext, query: str) -> Batch:
        """The rows of `query` as a Great Expectations batch, which is evaluated inside the engine."""

    def translate_query(self, sql: str, parameters: Sequence[Any] = ()) -> str:
        """`sql` as a client of this engine would have to write it."""
        return sql

    def resolve_relation(self, relation: str) -> str:
        """The SQL name of `schema.table`. Raises MissingRelationError if the warehouse does not have it."""
        schema, _, name = relation.partition(".")
        if name not in self.list_tables(schema):
            raise MissingRelationError(f"the warehouse has no relation {relation}")
        return f"{schema}.{quote_identifier(name)}"


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"
