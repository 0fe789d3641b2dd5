"""Great Expectations batches on a database that SQLAlchemy reaches."""

import re
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from uuid import uuid4

if TYPE_CHECKING:
    from great_expectations.data_context import AbstractDataContext
    from great_expectations.datasource.fluent.interfaces import Batch


def create_query_batch(context: AbstractDataContext, url: str, connect: Callable[[], Any], query: str) -> Batch:
    """`url` names only the dialect. `connect` opens each connection, so GX never holds a credential."""
    from sqlalchemy.dialects import postgresql

    manager: Any = context.data_sources
    warnings.filterwarnings("ignore", "You are using a generic SQLDatasource")
    datasource = manager.all().get("warehouse") or manager.add_sql(
        name="warehouse",
        connection_string=url,
        # GX reads a result after it has released the connection, and the usual rollback would discard it.
        kwargs={"creator": connect, "isolation_level": "AUTOCOMMIT", "skip_autocommit_rollback": True},
    )
    # GX has no DuckDB dialect for regular expressions and LIKE, and PostgreSQL's spelling is valid in DuckDB.
    datasource.get_execution_engine().dialect_module = postgresql
    # SQLAlchemy takes `:name` for a parameter, even inside a string, and GX passes it the text twice.
    escaped_query = re.sub(r"(?<![:\w]):(?=\w)", r"\\\\:", query)
    # A table asset would lose its schema.
    asset = datasource.add_query_asset(uuid4().hex, escaped_query)
    return asset.add_batch_definition_whole_table("rows").get_batch()
