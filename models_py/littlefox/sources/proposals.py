"""The settings that `littlefox init` can infer from the names, headers and first rows of a team's own files."""

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.sources.readers.headers import find_header, list_missing_columns, match_header
from littlefox.sources.readers.inputs import has_columns, open_inputs, select_inputs
from littlefox.sources.readers.layout import Table, find_files, get_table_stem
from littlefox.sources.readers.name_hints import compact_name, suggests_table
from littlefox.sources.readers.table_input import TableInput

# A few people of a discharge survey or a death register may appear twice.
_MAX_MULTI_DATE_SHARE = 0.05


def propose_source_settings(data: Path, tables: tuple[Table, ...]) -> dict[str, Any]:
    """`files`, `columns` and `wide`, where the data needs them."""
    settings: dict[str, Any] = {"files": {}, "columns": {}, "wide": []}
    for table in tables:
        source = FileSettings(path=data)
        is_found = next(_list_inputs(source, table), None) is not None
        if not is_found and (names := [path.name for path in list_candidate_files(data, table)]):
            prefix = os.path.commonprefix(names)  # noqa: RUF071
            settings["files"][table.name] = f"{glob.escape(prefix)}*" if len(names) > 1 and prefix else names[0]
            source = FileSettings(path=data, files=settings["files"])
        if table_input := next(_list_inputs(source, table), None):
            _propose_columns(table_input, table, settings)
        elif table.required:
            progress.log_info(f"no file looks like `{table.name}`; name it under `source.files`")
    return {name: value for name, value in settings.items() if value}


def list_candidate_files(data: Path, table: Table) -> list[Path]:
    """The files that seem to have the columns of `table`. An optional table also needs a similar name."""
    paths = []
    for path in sorted(data.iterdir()) if data.is_dir() else [data]:
        with suppress(InputError):
            inputs = open_inputs(path, FileSettings()) if get_table_stem(path) and path.is_file() else []
            paths += [path] * any(has_columns(table_input, table, use_hints=True) for table_input in inputs)
    named = [path for path in paths if path != data and suggests_table(path.name, table.name)]
    return named or (paths if table.required else [])


def _propose_columns(table_input: TableInput, table: Table, settings: dict[str, Any]) -> None:
    source = table_input.source
    header = match_header(table_input.first_rows, table, source, use_hints=True)
    known = match_header([header.names], table, source).indices
    mapping = {
        column.name: header.names[indices[0]].strip()
        for column, indices in header.indices.items()
        if column not in known
    }
    missing = [column.name for column in list_missing_columns(header, table, source)]
    if table.name in ("people", "stays") and table.columns[0].name in missing:
        for name in (name for name in header.names if compact_name(name) == "id"):
            mapping[missing.pop(0)] = name.strip()
            break
    if (
        table.name in ("measurements", "labels")
        and missing == [column.name for column in table.columns if column.required][1:]
    ):
        settings["wide"].append(table.name)
    elif missing:
        progress.log_info(f"no column looks like {', '.join(missing)}; set `source.columns.{table.name}`")
    if mapping:
        settings["columns"][table.name] = mapping


def has_numeric_sex(source: FileSettings, tables: tuple[Table, ...]) -> bool:
    for table in (table for table in tables if any(column.kind == "sex" for column in table.columns)):
        for (cells,) in _read_columns(source, table, ["sex"]):
            return bool(pc.any(pc.match_substring_regex(cells, r"^\s*\d")).as_py())
    return False


def is_single_visit(source: FileSettings, tables: tuple[Table, ...]) -> bool:
    """Whether nearly everyone has all their diagnoses on one date, so that no history precedes an index date."""
    for table in (table for table in tables if table.required and any(c.kind == "code" for c in table.columns)):
        people = None
        for ids, dates in _read_columns(source, table, ["id", "date"]):
            batch = pa.table({"id": ids, "date": dates}).filter(pc.not_equal(dates, ""))
            people = (
                pa.concat_tables([batch] if people is None else [people, batch]).group_by(["id", "date"]).aggregate([])
            )
            counts = people.group_by("id").aggregate([([], "count_all")])["count_all"]
            if (pc.mean(pc.greater(counts, 1)).as_py() or 0) > _MAX_MULTI_DATE_SHARE:
                return False
        return bool(people)
    return False


def _list_inputs(source: FileSettings, table: Table) -> Iterator[TableInput]:
    """The inputs of a table that can be opened. The load reports the others."""
    with suppress(InputError):
        for path in find_files(source, table):
            yield from (found for found in select_inputs(path, table, source) if found.first_rows)


def _read_columns(source: FileSettings, table: Table, kinds: list[str]) -> Iterator[list[pa.Array]]:
    """The unparsed cells of the first column of each kind, as text."""
    columns = [next(column for column in table.columns if column.kind == kind) for kind in kinds]
    with suppress(InputError, KeyError):
        for table_input in _list_inputs(source, table):
            header = find_header(table_input.first_rows, table, source, table_input.location)
            for cells, _ in table_input.read_batches(header, table):
                yield [cells[header.indices[column][0]].cast(pa.string()) for column in columns]
