"""Inputs whose cells have types: Parquet files, workbooks, DuckDB databases and DataFrames."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.code_validation import check_numeric_codes
from littlefox.sources.readers.cells import RoundedIdError
from littlefox.sources.readers.headers import Header
from littlefox.sources.readers.layout import TITLE_ROWS, Column, Table
from littlefox.sources.readers.table_input import BATCH_ROW_COUNT, Batch, TableInput, number_rows
from littlefox.storage.engine import quote_identifier

_MAX_WORKBOOK_BYTES = 1 << 30


class ParquetFile(TableInput):
    def read_first_rows(self) -> list[list[str]]:
        with self._open_file() as file:
            return [file.schema_arrow.names]

    def read_batches(self, header: Header, table: Table) -> Iterator[Batch]:
        names = [header.names[index] for index in header.list_used_cells()]
        with self._open_file() as file:
            batches = file.iter_batches(BATCH_ROW_COUNT, columns=names)
            yield from number_rows(([batch[name] for name in names] for batch in batches), header)

    @contextmanager
    def _open_file(self) -> Iterator[Any]:
        try:
            with pyarrow.parquet.ParquetFile(self.path, pre_buffer=False) as file:
                yield file
        except OSError, pa.ArrowException:
            raise InputError(f"{self.path} is truncated, damaged or not Parquet; copy or export it again") from None


class DatabaseTable(TableInput):
    def __init__(self, path: Path, source: FileSettings, relation: tuple[str, str, str]) -> None:
        super().__init__(path, source, relation[2])
        self.schema, self.relation = relation[1], ".".join(map(quote_identifier, relation))

    def read_first_rows(self) -> list[list[str]]:
        with _open_database(self.path, self.location) as database:
            return [database.sql(f"from {self.relation}").columns]

    def read_batches(self, header: Header, table: Table) -> Iterator[Batch]:
        columns = ", ".join(quote_identifier(header.names[index]) for index in header.list_used_cells())
        with _open_database(self.path, self.location) as database:
            batches = database.sql(f"select {columns} from {self.relation}").to_arrow_reader(BATCH_ROW_COUNT)
            yield from number_rows((batch.columns for batch in batches), header)


def list_database_tables(path: Path, source: FileSettings) -> list[TableInput]:
    with _open_database(path, str(path)) as database:
        sql = "select table_catalog, table_schema, table_name from information_schema.tables order by all"
        relations = database.execute(sql).fetchall()
    if schema := source.database_schema:
        relations = [relation for relation in relations if relation[1].lower() == schema.lower()]
        if not relations:
            raise InputError(f"source.database_schema: {path} has no tables in a schema `{schema}`")
    return [DatabaseTable(path, source, relation) for relation in relations]


@contextmanager
def _open_database(path: Path, location: str) -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        with duckdb.connect(path, read_only=True, config={"autoinstall_known_extensions": False}) as database:
            yield database
    except (duckdb.Error, OSError) as error:
        if "lock" in str(error) or isinstance(error, duckdb.ConnectionException):
            raise InputError(f"{path} is open for writing in another program; close it there") from None
        raise InputError(
            f"{location}: DuckDB {duckdb.__version__} cannot read it. It may have been made by a newer DuckDB, "
            "be damaged, or have views on files that are gone; export its tables as Parquet"
        ) from None


class Sheet(TableInput):
    @cached_property
    def rows(self) -> list[list[Any]]:
        with _open_workbook(self.path) as workbook:
            return workbook.get_sheet_by_name(self.member, load_merged_cells=False).to_python(skip_empty_area=False)

    def read_first_rows(self) -> list[list[str]]:
        return [list(map(str, row)) for row in self.rows[:TITLE_ROWS]]

    def read_batches(self, header: Header, table: Table) -> Iterator[Batch]:
        rows = self.rows[header.row + 1 :]
        cells = {
            index: self._convert_cells([row[index] for row in rows], column)
            for index, column in header.list_used_cells().items()
        }
        yield cells, pa.array(np.arange(len(rows)) + header.row + 2)

    def _convert_cells(self, cells: list[Any], column: Column) -> pa.Array:
        # A spreadsheet keeps 15 digits of a number.
        if column.kind == "id" and any(type(cell) in (int, float) and abs(cell) >= 1e15 for cell in cells):
            raise RoundedIdError(self.location, column)
        return _convert_to_text(cells, column, self.location)


def list_sheets(path: Path, source: FileSettings) -> list[TableInput]:
    with _open_workbook(path) as workbook:
        return [Sheet(path, source, name) for name in workbook.sheet_names]


@contextmanager
def _open_workbook(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_WORKBOOK_BYTES:
                    raise InputError(f"{path} unpacks to over 1 GB, the limit for a workbook; save it as CSV")
        with CalamineWorkbook.from_path(path) as workbook:
            yield workbook
    except CalamineError, OSError, zipfile.BadZipFile:
        raise InputError(f"{path} is damaged, locked with a password or not a workbook; save it again") from None


class DataFrameInput(TableInput):
    """`source.tables.<name>`. Its rows are numbered from 1, as in a Parquet file."""

    def __init__(self, name: str, source: FileSettings) -> None:
        super().__init__(Path(f"source.tables.{name}"), source)
        self.frame = source.tables[name]

    def read_first_rows(self) -> list[list[str]]:
        return [list(map(str, self.frame.columns))]

    def read_batches(self, header: Header, table: Table) -> Iterator[Batch]:
        cells = header.list_used_cells().items()
        chunks = (self.frame.iloc[row : row + BATCH_ROW_COUNT] for row in range(0, len(self.frame), BATCH_ROW_COUNT))
        batches = ([self._convert_series(chunk.iloc[:, index], column) for index, column in cells] for chunk in chunks)
        return number_rows(batches, header)

    def _convert_series(self, series: Any, column: Column) -> pa.Array:
        if series.dtype != object:
            with suppress(pa.ArrowException):
                array = pa.array(series, from_pandas=True)
                return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        # Arrow would coerce an object column to one type, and so drop the offsets of timestamps, or fail.
        return _convert_to_text(series.astype(object).where(series.notna(), "").tolist(), column, self.location)


def _convert_to_text(cells: list[Any], column: Column, location: str) -> pa.Array:
    """Python objects of mixed types, as text."""
    is_number = [isinstance(cell, int | float | np.number) and not isinstance(cell, bool) for cell in cells]
    if column.kind in ("number", "result"):
        # With an exponent, a number parses the same under either decimal mark.
        texts = [f"{cell:.17e}" if flag else str(cell) for cell, flag in zip(cells, is_number, strict=True)]
    else:
        texts = [
            str(int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell)
            for cell in cells
        ]
    if column.kind == "code":
        check_numeric_codes({text for text, flag in zip(texts, is_number, strict=True) if flag}, location)
    return pa.array(texts, pa.string())
