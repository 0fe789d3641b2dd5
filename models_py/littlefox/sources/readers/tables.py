"""The table reader: any input of a table, streamed into `raw` as typed columns with each row's file and line."""

from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.sources.load_log import LoadedInput, record_loaded_input
from littlefox.sources.readers.cells import CellParser, get_arrow_type
from littlefox.sources.readers.headers import Header, Indices, check_unused_columns, find_header
from littlefox.sources.readers.inputs import select_inputs
from littlefox.sources.readers.layout import Column, Table, find_files
from littlefox.sources.readers.table_input import TableInput
from littlefox.sources.readers.typed_files import DataFrameInput
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.engine import quote_identifier

type _Columns = dict[str, pa.Array]

# Several of DuckDB's row groups, so that it compresses them in parallel and writes them directly to disk.
_INSERT_ROW_COUNT = 8 * 122_880


def load_table(
    engine: DuckDBEngine, name: str, table: Table, source: FileSettings, paths: list[Path] | None = None
) -> None:
    """Write raw.<name> from a table's inputs. It is empty if there are none, and null where a cell is invalid."""
    relation, execute = f"raw.{quote_identifier(name)}", engine.connection.execute
    engine.write_table("raw", name, _build_batch(_build_empty_columns(table), pa.array([], pa.int64()), ""))
    locations = {}
    for table_input, label in _list_inputs(table, source, find_files(source, table) if paths is None else paths):
        locations[label] = location = table_input.location
        header = find_header(table_input.first_rows, table, source, location)
        if table.name:
            check_unused_columns(header, table, source, location)
        parser = CellParser(location, source)
        _insert_batches(engine, relation, _parse_batches(table_input, header, table, parser, label))
        if corrections := parser.resolve_locale():
            execute(f"delete from {relation} where source_file = ?", [label])
            parser = CellParser(location, source.model_copy(update=corrections))
            _insert_batches(engine, relation, _parse_batches(table_input, header, table, parser, label))
        parser.check_invalid_counts()
        record_loaded_input(
            engine,
            LoadedInput(
                table.name,
                str(table_input.path),
                table_input.member,
                list(header.names),
                header.list_unused_names(),
                parser.timestamp_columns.get(False),
                parser.timestamp_columns.get(True),
            ),
        )
    if paths is None and len(locations) > 1:
        _check_identical_inputs(engine, relation, locations)
    if not table.is_skipped and not execute(f"from {relation} limit 1").fetchall():
        if table.required:
            raise InputError(f"{next(iter(locations.values()))}: `{table.name}` has a header but no rows")
        if table.name:
            progress.log_info(f"load: the source has no `{table.name}`, which is optional")


def read_rows(path: Path, table: Table, source: FileSettings) -> list[dict[str, Any]]:
    """The rows of a small file of text columns, each with its `source_row`."""
    rows, nulls = [], dict.fromkeys(_build_empty_columns(table))
    for table_input in select_inputs(path, table, source):
        header = find_header(table_input.first_rows, table, source, str(path))
        for batch in _parse_batches(table_input, header, table, CellParser(str(path), source), path.name):
            rows += [nulls | row for row in batch.to_pylist()]
    return rows


def read_arrow(path: Path, table: Table, source: FileSettings) -> pa.Table:
    """The rows of a file that fits in memory."""
    batches = [_build_batch(_build_empty_columns(table), pa.array([], pa.int64()), "")]
    for table_input in select_inputs(path, table, source):
        header, parser = find_header(table_input.first_rows, table, source, str(path)), CellParser(str(path), source)
        parsed = list(_parse_batches(table_input, header, table, parser, path.name))
        if corrections := parser.resolve_locale():
            parser = CellParser(str(path), source.model_copy(update=corrections))
            parsed = list(_parse_batches(table_input, header, table, parser, path.name))
        parser.check_invalid_counts()
        batches += parsed
    return pa.concat_tables([_decode_dictionaries(batch) for batch in batches], promote_options="permissive")


def _decode_dictionaries(rows: pa.Table) -> pa.Table:
    types = (field.type.value_type if pa.types.is_dictionary(field.type) else field.type for field in rows.schema)
    return rows.cast(pa.schema(zip(rows.column_names, types, strict=True)))


def _list_inputs(table: Table, source: FileSettings, paths: list[Path]) -> Iterator[tuple[TableInput, str]]:
    """Each input, and its value of `source_file`."""
    if table.name in source.tables:
        yield (frame := DataFrameInput(table.name, source)), frame.location
    for path in progress.track_progress(paths, table.name, len(paths)):
        label = path.relative_to(source.path).as_posix() if source.path and source.path in path.parents else path.name
        inputs = select_inputs(path, table, source)
        for table_input in inputs:
            names_member = table_input.member and (path == source.path or len(inputs) > 1)
            yield table_input, f"{label}: {table_input.member}" if names_member else label


def _check_identical_inputs(engine: DuckDBEngine, relation: str, locations: dict[str, str]) -> None:
    """Rows are compared after parsing, so a copy is found in any file format and row order."""
    sql = f"""
        select min(source_file), max(source_file)
        from (
            select source_file, count(*) as row_count, sum(hash(*columns(* exclude (source_file, source_row)))) as total
            from {relation} group by source_file
        )
        group by row_count, total having count(*) > 1 order by 1
    """
    for first, second in engine.connection.execute(sql).fetchall():
        raise InputError(
            f"{locations[first]} and {locations[second]} have the same rows, so they are two copies of one file; "
            "remove one, or list it in `source.ignore`"
        )


def _parse_batches(
    table_input: TableInput, header: Header, table: Table, parser: CellParser, label: str
) -> Iterator[pa.Table]:
    for cells, lines in table_input.read_batches(header, table):
        repeated = header.repetitions[0][1] if header.repetitions else {}
        shared_indices = {column: indices for column, indices in header.indices.items() if column not in repeated}
        columns = _parse_columns(shared_indices, cells, lines, parser)
        for column, index in header.synonyms:
            synonym = parser.parse_column(column, cells[index], lines)[column.name]
            _check_synonym(columns[column.name], synonym, lines, header.names[index], column, table, parser.location)
        may_have_blank_rows = all(columns[column.name].null_count for column in shared_indices)
        has_content = reduce(pc.or_, map(_has_content, cells.values())) if may_have_blank_rows else None
        if header.repetitions:
            yield from _unpivot_codes(header, table, cells, lines, parser, columns, has_content, label)
        else:
            batch = _build_batch(columns, lines, label)
            yield batch if has_content is None else batch.filter(has_content)


def _parse_columns(group: Indices, cells: dict[int, pa.Array], lines: pa.Array, parser: CellParser) -> _Columns:
    columns: _Columns = {}
    for column, indices in group.items():
        joined = cells[indices[0]] if len(indices) == 1 else parser.join_cells(column, [cells[i] for i in indices])
        columns |= parser.parse_column(column, joined, lines)
    return columns


def _unpivot_codes(
    header: Header,
    table: Table,
    cells: dict[int, pa.Array],
    lines: pa.Array,
    parser: CellParser,
    shared_columns: _Columns,
    has_content: pa.Array | None,
    label: str,
) -> Iterator[pa.Table]:
    """One row for each code. A line without any keeps one row, so that SQL counts it."""
    [code] = [column.name for column in table.columns if column.repeats]
    has_no_code = pa.repeat(True, len(lines)) if has_content is None else has_content
    for number, (position, group) in reversed(list(enumerate(header.repetitions))):
        columns = shared_columns | _parse_columns(group, cells, lines, parser)
        # Surveys fill unused code columns with -9 and the like.
        is_filler = pc.match_substring_regex(columns[code].dictionary, r"^-[-\d]*$").take(columns[code].indices)
        has_code = pc.invert(is_filler).fill_null(False)
        has_no_code = pc.and_not(has_no_code, has_code)
        columns[code] = pc.if_else(has_code, columns[code].dictionary_decode(), None)
        columns["position"] = pa.repeat(str(position), len(lines))
        yield _build_batch(columns, lines, label).filter(has_code if number else pc.or_(has_code, has_no_code))


def _check_synonym(
    values: pa.Array, synonym: pa.Array, lines: pa.Array, name: str, column: Column, table: Table, location: str
) -> None:
    differs = pc.and_(synonym.is_valid(), pc.not_equal(values, synonym).fill_null(True))
    if differs.true_count:
        raise InputError(
            f"{location}, line {lines.filter(differs)[0]}: `{name.strip()}` conflicts with another column for "
            f"`{column.name}`; choose one with `source.columns.{table.name}.{column.name}`"
        )


def _has_content(cells: pa.Array) -> pa.Array:
    is_text = pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)
    return pc.match_substring_regex(cells, r"[^\s\x1a]").fill_null(False) if is_text else cells.is_valid()


def _build_empty_columns(table: Table) -> _Columns:
    columns = {column.name: pa.array([], get_arrow_type(column)) for column in table.columns}
    return columns | {column.text_name: pa.array([], pa.string()) for column in table.columns if column.text_name}


def _build_batch(columns: _Columns, lines: pa.Array, label: str) -> pa.Table:
    labels = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), len(lines)), [label])
    return pa.table(columns | {"source_file": labels, "source_row": lines})


def _insert_batches(engine: DuckDBEngine, relation: str, batches: Iterator[pa.Table]) -> None:
    pending: list[pa.Table] = []
    for batch in batches:
        pending.append(batch)
        if sum(map(len, pending)) >= _INSERT_ROW_COUNT:
            _insert_rows(engine, relation, pa.concat_tables(pending))
            pending = []
    if pending:
        _insert_rows(engine, relation, pa.concat_tables(pending))


def _insert_rows(engine: DuckDBEngine, relation: str, rows: pa.Table) -> None:
    connection = engine.connection
    existing_names = {name.lower() for name in connection.sql(f"from {relation}").columns}
    for name, data_type in zip(rows.column_names, connection.from_arrow(rows).types, strict=True):
        if name.lower() not in existing_names:
            connection.execute(f"alter table {relation} add column {quote_identifier(name)} {data_type}")
    # DuckDB finds `rows` among the local variables. A registered table would stay in memory until the commit.
    connection.execute(f"insert into {relation} by name from rows")
