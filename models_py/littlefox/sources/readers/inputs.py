"""Opening any data file, and choosing the sheets or database tables that hold a table."""

import re
from pathlib import Path

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name
from littlefox.sources.readers import layout
from littlefox.sources.readers.delimited import DelimitedFile, get_content_suffix
from littlefox.sources.readers.headers import list_missing_columns, match_header
from littlefox.sources.readers.layout import Table
from littlefox.sources.readers.statistical_files import StatisticalFile
from littlefox.sources.readers.table_input import TableInput
from littlefox.sources.readers.typed_files import DatabaseTable, ParquetFile, list_database_tables, list_sheets


def open_inputs(path: Path, source: FileSettings) -> list[TableInput]:
    """One input for each sheet of a workbook or table of a database, and one for any other file."""
    suffix = path.suffix.lower()
    if suffix in layout.WORKBOOKS:
        return list_sheets(path, source)
    if suffix in layout.DATABASES:
        return list_database_tables(path, source)
    if suffix in layout.PARQUET_FILES:
        return [ParquetFile(path, source)]
    is_statistical = get_content_suffix(path) in layout.STATISTICAL_FILES
    return [StatisticalFile(path, source) if is_statistical else DelimitedFile(path, source)]


def select_inputs(path: Path, table: Table, source: FileSettings) -> list[TableInput]:
    """The inputs in `path` that hold the rows of `table`."""
    inputs = open_inputs(path, source)
    if path.suffix.lower() not in layout.WORKBOOKS + layout.DATABASES:
        return inputs
    inputs = [member for member in inputs if not layout.is_ignored(member.member, source)]
    for name in (table.name, *table.aliases):
        if named := [member for member in inputs if _is_shard_of(member, name)]:
            schemas = sorted({member.schema for member in named if isinstance(member, DatabaseTable)})
            if len(schemas) > 1:
                raise InputError(
                    f"{path} has a table `{name}` in {' and '.join(schemas)}; choose one with `source.database_schema`"
                )
            return named
    if path.suffix.lower() in layout.DATABASES or (path == source.path and table.name not in source.files):
        if table.required:
            noun = "sheet called" if path.suffix.lower() in layout.WORKBOOKS else "table"
            raise InputError(f"{path} has no {noun} `{table.name}`")
        return []
    matches = [sheet for sheet in inputs if has_columns(sheet, table)]
    if len(matches) > 1:
        raise InputError(
            f"{path} has {len(matches)} sheets with these columns; name them `{table.name} 1`, `{table.name} 2` to "
            "read all, or list the others in `source.ignore`"
        )
    # Without a match, reading the first sheet that has cells reports the missing columns.
    if not (matches := matches or [sheet for sheet in inputs if sheet.first_rows]):
        raise InputError(f"{path} is empty")
    return matches[:1]


def has_columns(table_input: TableInput, table: Table, use_hints: bool = False) -> bool:
    """Whether the input has a header with every required column of `table`."""
    header = match_header(table_input.first_rows, table, table_input.source, use_hints)
    return not list_missing_columns(header, table, table_input.source)


def _is_shard_of(table_input: TableInput, table_name: str) -> bool:
    # A spreadsheet names a duplicated sheet `x (2)`. In a database, `person_2019` is as likely to be a backup.
    if "(" in table_input.member or not table_name:
        return False
    suffix = "" if isinstance(table_input, DatabaseTable) else layout.SHARD_SUFFIX
    return bool(re.fullmatch(table_name + suffix, normalize_name(table_input.member)))
