"""raw.unused_inputs: the files, sheets, tables and columns of the source that the load did not read.

One that looks like part of a table stops the load instead, unless `source.ignore` lists it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from littlefox.config import Study
from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.core.managed_files import list_manifest_files
from littlefox.core.names import normalize_name
from littlefox.sources.file_names import mask_ids, mask_series
from littlefox.sources.load_log import LoadedInput
from littlefox.sources.readers import layout
from littlefox.sources.readers.layout import Table
from littlefox.sources.readers.name_hints import compact_name, suggests_table
from littlefox.storage.duckdb import DuckDBEngine

if TYPE_CHECKING:
    from littlefox.sources.readers.table_input import TableInput

_MAX_DEPTH = 4
_MAX_LOGGED_NAMES = 100
_UNSUPPORTED_SUFFIX = re.compile(
    r"(\.(json|jsonl|ndjson|xml|7z|rar|tar|tgz|xlsb|rds|rdata|feather|arrow|avro|orc|dat|mdb|accdb|sqlite|\d+))?", re.I
)


def list_unused_files(study: Study, used_paths: list[Path]) -> list[Path]:
    """The other files under `source.path`, except hidden files and littlefox's own output."""
    root = study.source.path
    if root is None or not root.is_dir():
        return []
    known = {*used_paths, *list_manifest_files(study.output), study.warehouse_path, study.report_path}
    paths = []
    for directory, subdirectories, names in root.walk():
        is_output = directory == study.output or study.warehouse_path.name in names
        if directory != root and is_output:
            subdirectories.clear()
            continue
        is_deepest = len(directory.parts) - len(root.parts) == _MAX_DEPTH
        subdirectories[:] = [name for name in subdirectories if not is_deepest and not name.startswith((".", "__"))]
        paths += [directory / name for name in names if not name.startswith((".", "~$"))]
    return sorted(set(paths) - known)


def record_unused_inputs(
    engine: DuckDBEngine, source: FileSettings, tables: Sequence[Table], loaded: list[LoadedInput], paths: list[Path]
) -> None:
    """`paths` are the unused files."""
    skipped = [table for table in tables if table.is_skipped and all(e.table_name != table.name for e in loaded)]
    tables = [table for table in tables if table.columns[0].name in ("person_id", "stay_id") and table not in skipped]
    skipped_names = {name for table in skipped for name in (table.name, *table.aliases)}
    skipped_paths = {path for table in skipped for path in layout.find_files(source, replace(table, is_skipped=False))}
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in paths:
        if tables and path not in skipped_paths and not layout.is_ignored_file(path, source):
            _check_file(path, source, tables, loaded)
        names["file", ""].append(path.relative_to(source.path or "").as_posix())
    for member in _list_unused_members(source, loaded):
        kind = "sheet" if member.path.suffix.lower() in layout.WORKBOOKS else "table"
        if normalize_name(member.member) not in skipped_names and not layout.is_ignored(member.member, source):
            _check_input(member, member.member, tables, loaded)
        names[kind, mask_ids(member.path.name)].append(member.member)
    # One file may hold several tables.
    used_columns: dict[tuple[str, str], set[str]] = defaultdict(set)
    for entry in loaded:
        used_columns[entry.path, entry.member] |= set(map(str.strip, entry.column_names)) - set(entry.unused_columns)
    for entry in loaded:
        unused = [name for name in entry.unused_columns if name not in used_columns[entry.path, entry.member]]
        names["column", entry.table_name or mask_ids(Path(entry.path).name)] += unused
    engine.connection.execute("create table raw.unused_inputs (kind text, location text, name text, count integer)")
    for (kind, location), group in names.items():
        group = list(dict.fromkeys(group))
        if counts := Counter(map(mask_ids, group) if kind == "column" else mask_series(group)):
            engine.connection.execute(
                "insert into raw.unused_inputs select ?, nullif(?, ''), unnest(?), unnest(?)",
                [kind, location, list(counts), list(counts.values())],
            )
            listed = [name if count == 1 else f"{name} ({count:,})" for name, count in counts.items()]
            if len(listed) > _MAX_LOGGED_NAMES:
                listed[_MAX_LOGGED_NAMES:] = [f"and {len(listed) - _MAX_LOGGED_NAMES} more in raw.unused_inputs"]
            progress.log_info(f"load: unused {kind}s{f' of {location}' if location else ''}: {', '.join(listed)}")


def _list_unused_members(source: FileSettings, loaded: list[LoadedInput]) -> Iterator[TableInput]:
    used = {(entry.path, entry.member) for entry in loaded if entry.member}
    for path in sorted({path for path, _ in used}):
        from littlefox.sources.readers.inputs import open_inputs

        yield from (member for member in open_inputs(Path(path), source) if (path, member.member) not in used)


def _check_file(path: Path, source: FileSettings, tables: list[Table], loaded: list[LoadedInput]) -> None:
    from littlefox.sources.readers.inputs import open_inputs

    assert source.path
    relative = path.relative_to(source.path)
    inputs: list[TableInput] = []
    try:
        inputs = open_inputs(path, source) if layout.get_table_stem(path) else []
        is_readable = any([table_input.first_rows for table_input in inputs])  # noqa: C419
    except InputError:
        is_readable, inputs = False, []
    if not is_readable and not path.name.startswith("_"):
        name = normalize_name(relative.parts[0].partition(".")[0])
        may_hold_rows = layout.get_table_stem(path) or _UNSUPPORTED_SUFFIX.fullmatch(path.suffix)
        for table in tables:
            if may_hold_rows and re.fullmatch(table.name + layout.SHARD_SUFFIX, name):
                raise InputError(
                    f"{path} looks like part of `{table.name}`, but its file type cannot be read; convert it to CSV or "
                    "Parquet, or list it in `source.ignore`"
                )
    for table_input in inputs:
        _check_input(table_input, f"{relative} {table_input.member}", tables, loaded)


def _check_input(table_input: TableInput, name: str, tables: list[Table], loaded: list[LoadedInput]) -> None:
    """An input looks like part of a table if it has the table's header, or a similar name and similar columns."""
    from littlefox.sources.readers.inputs import has_columns

    try:
        headers = {frozenset(map(compact_name, row)) for row in table_input.first_rows}
    except InputError:
        return
    for table in tables:
        used_headers = {
            frozenset(map(compact_name, entry.column_names)) for entry in loaded if entry.table_name == table.name
        }
        _check_detached_columns(table_input, table, loaded)
        has_similar_name = any(suggests_table(name, table_name) for table_name in (table.name, *table.aliases))
        if headers & used_headers or (has_similar_name and has_columns(table_input, table, use_hints=True)):
            remedy = f"to read it, match all of the table's files with `source.files.{table.name}`"
            if table_input.member and any(entry.path == str(table_input.path) for entry in loaded):
                remedy = f"to read it, move its rows into `{table.name}`"
            raise InputError(
                f"{table_input.location} looks like a part or a copy of `{table.name}`, but is not read; {remedy}, "
                "and to leave it out, list it in `source.ignore`"
            )


def _check_detached_columns(table_input: TableInput, table: Table, loaded: list[LoadedInput]) -> None:
    """Stop on a file such as deaths.csv, which has the table's key and a column whose absence changes results."""
    from littlefox.sources.readers.headers import match_header
    from littlefox.sources.readers.inputs import has_columns

    headers = [entry.column_names for entry in loaded if entry.table_name == table.name]
    present = {column for names in headers for column in match_header([names], table, table_input.source).indices}
    for column in table.columns:
        if headers and column.strict and column not in present:
            detached = Table("", (table.columns[0], replace(column, required=True)))
            if has_columns(table_input, detached, use_hints=True):
                raise InputError(
                    f"{table_input.location} looks like the `{column.name}` of `{table.name}`, but is not read; "
                    f"add that column to `{table.name}`, or list the file in `source.ignore`"
                )
