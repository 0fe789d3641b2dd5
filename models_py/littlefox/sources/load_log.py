"""What the table reader saw in each input, kept in a temporary table for the checks that span tables."""

from typing import NamedTuple

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.storage.duckdb import DuckDBEngine

_CREATE_TABLE = """
    create temporary table if not exists loaded_inputs (
        table_name text, path text, member text, column_names text[], unused_columns text[],
        local_time_column text, offset_time_column text
    )
"""


class LoadedInput(NamedTuple):
    table_name: str
    path: str
    member: str
    column_names: list[str]
    unused_columns: list[str]
    local_time_column: str | None = None
    """A column that has timestamps without a UTC offset."""
    offset_time_column: str | None = None


def record_loaded_input(engine: DuckDBEngine, loaded: LoadedInput) -> None:
    engine.connection.execute(f"{_CREATE_TABLE}; insert into loaded_inputs values (?, ?, ?, ?, ?, ?, ?)", loaded)


def list_loaded_inputs(engine: DuckDBEngine) -> list[LoadedInput]:
    return [LoadedInput(*row) for row in engine.connection.execute(f"{_CREATE_TABLE}; from loaded_inputs").fetchall()]


def check_time_zones(inputs: list[LoadedInput], source: FileSettings) -> None:
    local = next((loaded for loaded in inputs if loaded.local_time_column), None)
    offset = next((loaded for loaded in inputs if loaded.offset_time_column), None)
    if local and offset and not source.time_zone:
        raise InputError(
            f"{local.path}: `{local.local_time_column}` has times without a UTC offset, and {offset.path}: "
            f"`{offset.offset_time_column}` has times with one; set `source.time_zone` to the zone of the former, "
            "such as America/New_York or UTC"
        )
