"""Result tables that have the same columns and types with or without rows."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

type Schema = Mapping[str, str]

_DTYPES = {"": "float64", "text": "string", "int": "Int64", "bool": "boolean"}


def define_schema(columns: str) -> Schema:
    """Parse `"block_id:text cases:int is_ranked:bool odds_ratio"`. A column without a type is a float."""
    return {name: _DTYPES[kind] for name, _, kind in (column.partition(":") for column in columns.split())}


def build_table(schema: Schema, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A table of records. A column that a record lacks is null, and a key outside `schema` is ignored."""
    return pd.DataFrame(list(rows), columns=list(schema)).astype(schema)


def concatenate_tables(schema: Schema, parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The rows of every part, each of which has all the columns of `schema`."""
    typed_parts = [part[list(schema)].astype(schema) for part in parts]
    return pd.concat(typed_parts or [build_table(schema, [])], ignore_index=True)
