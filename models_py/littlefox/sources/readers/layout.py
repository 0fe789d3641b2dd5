"""Table and column definitions, and finding the files of a table."""

import calendar
import glob
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name
from littlefox.sources.file_names import mask_ids

Kind = Literal["text", "verbatim", "id", "code", "year", "date", "timestamp", "number", "result", "sex"]

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DATABASES = (".duckdb", ".ddb", ".db")
PARQUET_FILES = (".parquet", ".pq")
STATISTICAL_FILES = (".sas7bdat", ".xpt", ".dta", ".sav", ".zsav", ".por")
TITLE_ROWS = 100
"""The number of lines that are searched for the header."""

_COMPRESSIBLE = "|".join((".csv", ".tsv", ".txt", ".psv", ".tab", *STATISTICAL_FILES)).replace(".", r"\.")
_SUFFIX = re.compile(rf"({_COMPRESSIBLE})?\.(gz|bz2|xz|zst|zip)$|({_COMPRESSIBLE}|\.(xls[xm]?|ods|parquet|pq))$")
_MONTHS = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:]]).lower()
# Numbers and calendar periods: _001, _part_2_of_5, _2020_H1, _FY19, _jan2020, _2015_to_2019.
SHARD_SUFFIX = rf"(_?((part|shard|chunk|batch|of|to|h|q|fy|cy)_?)?\d++|_?({_MONTHS}))*"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = "text"
    """`verbatim` is text in which NA, NULL and the like are values. `result` is a number, or else any text."""
    aliases: tuple[str, ...] = ()
    """Alternative names. The first that a header has is read."""
    required: bool = True
    strict: bool = False
    """Whether one invalid cell stops the load. Set it where SQL would not reject a row for a null."""
    keeps_text: bool = False
    """Whether `<name>__text` holds the text of each cell that cannot be parsed. A `result` always has that column."""
    repeats: bool = False
    """Whether a file may have several, as DX1 to DXn. Each becomes a row, numbered in the column `position`."""
    fallback_for: str | None = None
    """A required column that this one replaces. It is read only where that column is absent."""

    @property
    def text_name(self) -> str | None:
        return f"{self.name}__text" if self.keeps_text or self.kind == "result" else None


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    required: bool = True
    aliases: tuple[str, ...] = ()
    other_columns: Kind | None = None
    """Read the header's remaining columns too, as this kind and under their own names."""
    unescaped_quotes: bool = False
    """Whether quotes in its tab-separated files are ordinary characters, as in Athena's vocabularies."""
    is_skipped: bool = False
    """Whether the study has no use for it. It is then loaded empty, and its files are listed as unused."""


class MissingColumnError(InputError):
    pass


class InvalidColumnError(InputError):
    def __init__(self, message: str, column: Column) -> None:
        super().__init__(message)
        self.column = column


def get_table_stem(path: Path) -> str | None:
    """A data file's normalized name without its suffixes, or None for any other file."""
    name, suffix_count = _SUFFIX.subn("", path.name.lower())
    return normalize_name(name) if suffix_count and not path.name.startswith((".", "_", "~$")) else None


def get_source_path(source: FileSettings) -> Path:
    if source.path is None:
        raise InputError("source.path: this format needs the directory that holds the data")
    if not source.path.exists():
        raise InputError(f"source.path: {source.path} does not exist")
    return source.path


def add_wal_files(paths: Iterable[Path]) -> list[Path]:
    """The files, and the write-ahead log of each that is a DuckDB database."""
    return [file for path in paths for file in (path, path.with_name(f"{path.name}.wal")) if file.exists()]


def list_data_files(entry: Path) -> list[Path]:
    """A file itself, or the data files anywhere under a directory."""
    if entry.is_file():
        return [entry]
    paths = (path for path in entry.rglob("*") if get_table_stem(path) is not None and path.is_file())
    return sorted(path for path in paths if not any(part[0] in "._" for part in path.relative_to(entry).parts))


def is_ignored(name: str, source: FileSettings) -> bool:
    """Whether `source.ignore` lists the name of a file, directory, sheet or column."""
    patterns = [pattern.casefold().rstrip("/") for pattern in source.ignore]
    name = name.strip().casefold()
    return name in patterns or any(fnmatch(name, pattern) for pattern in patterns)


def is_ignored_file(path: Path, source: FileSettings) -> bool:
    if not source.ignore:
        return False
    relative = path.relative_to(source.path) if source.path and source.path in path.parents else Path(path.name)
    return any(is_ignored(name, source) for name in (relative.as_posix(), *relative.parts))


def find_files(source: FileSettings, table: Table) -> list[Path]:
    """The files of a table: one named after it, its shards, or a directory of that name. A DataFrame has none."""
    if table.name in source.tables or table.is_skipped:
        return []
    if source.tables and source.path is None:
        if table.required:
            raise InputError(f"source.tables has no `{table.name}`; add it, or set `source.path` to read it from files")
        return []
    root = get_source_path(source)
    directory = root if root.is_dir() else root.parent
    if configured := source.files.get(table.name):
        exact = directory / Path(configured).expanduser()
        matches = [directory / name for name in glob.glob(configured, root_dir=directory)]  # noqa: PTH207
        if not (paths := _list_table_files([exact] if exact.exists() else matches, source)):
            raise InputError(f"source.files.{table.name}: no data file matches {exact}")
        return paths
    if root.is_file():
        if root.suffix.lower() in WORKBOOKS + DATABASES:
            return [root]
        if table.required:
            raise InputError(f"source.path: {root} is one table; name the directory that holds all of them")
        return []
    for name in (table.name, *table.aliases):
        entries = [path for path in root.iterdir() if re.fullmatch(name + SHARD_SUFFIX, get_entry_name(path))]
        if paths := _list_table_files(entries, source):
            return paths
    if table.required:
        raise InputError(
            f"{root} has no `{table.name}` table, such as {table.name}.csv; "
            f"if it has another name, set `source.files.{table.name}`"
        )
    return []


def describe_table(source: FileSettings, table: Table) -> str:
    """The location of a table, for a message."""
    if not (source.path or source.tables):
        return f"{source.database_schema}.{source.files.get(table.name, table.name)}"
    return str(paths[0]) if (paths := find_files(source, table)) else f"source.tables.{table.name}"


def get_entry_name(path: Path) -> str:
    return get_table_stem(path) or (normalize_name(path.name) if path.is_dir() else "")


def _list_table_files(entries: list[Path], source: FileSettings) -> list[Path]:
    paths = [path for entry in sorted(entries) for path in list_data_files(entry) if not is_ignored_file(path, source)]
    by_stem = {(path.parent, get_table_stem(path)): path for path in paths}
    for path in paths:
        # A browser names a second download `x (1).csv`.
        original_stem = get_table_stem(Path(re.sub(r" ?\(\d+\)", "", path.name)))
        if (other := by_stem.get((path.parent, original_stem), path)) != path:
            raise InputError(
                f"{path.parent}: {mask_ids(other.name)} and {mask_ids(path.name)} look like two copies of one table; "
                "remove one, or list it in `source.ignore`"
            )
    return paths


def check_table_settings(source: FileSettings, tables: Sequence[Table]) -> None:
    """Reject a `files`, `tables` or `columns` setting that names nothing, which would otherwise be ignored."""
    column_names = {table.name: [column.name for column in table.columns] for table in tables}
    for setting, names in (("files", source.files), ("tables", source.tables), ("columns", source.columns)):
        for name in set(names) - set(column_names):
            choices = f"its tables are {', '.join(column_names)}" if column_names else "its layout is fixed"
            raise InputError(f"source.{setting}.{name}: this format has no such table; {choices}")
    for name in source.files.keys() & source.tables.keys():
        raise InputError(f"`{name}` is in both source.files and source.tables; keep one")
    for name, mapping in source.columns.items():
        for column in set(mapping) - set(column_names[name]):
            choices = ", ".join(column_names[name])
            raise InputError(f"source.columns.{name}.{column}: no such column; there are {choices}")
