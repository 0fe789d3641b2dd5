"""Streaming a delimited file, plain or compressed, as Arrow batches of text.

pyarrow parses it. DuckDB's read_csv skips blank lines without counting them, so its rows lose their line numbers.
"""

import bz2
import csv
import gzip
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.readers.headers import Header
from littlefox.sources.readers.layout import TITLE_ROWS, Table, get_table_stem
from littlefox.sources.readers.table_input import Batch, TableInput

_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zst": zstd.open}
_SEPARATORS = ",\t;|"
_BLOCK_BYTES = 4 << 20
_HEAD_BYTES = 1 << 17
_IGNORED_LINE = re.compile(r"[\s,;|\x1a]*|#[^,;|\t]*|\(\d+ rows?( affected)?\)\s*")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed as they are read."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                members = [name for name in archive.namelist() if get_table_stem(Path(name))]
                if len(members) != 1:
                    raise InputError(f"{path} holds {len(members)} data files, not one; unpack it")
                with archive.open(members[0]) as member:
                    yield member
        else:
            with _DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as stream:
                yield stream
    except PermissionError:
        raise InputError(f"{path} cannot be read: permission denied") from None
    except OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError:
        raise InputError(f"{path} is truncated, damaged or locked with a password; copy or download it again") from None


def get_content_suffix(path: Path) -> str:
    """The suffix of a file, or of the file that it compresses."""
    if path.suffix.lower() == ".zip":
        with open_bytes(path) as member:
            return Path(member.name).suffix.lower()
    return (path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path).suffix.lower()


def read_lines(path: Path, source: FileSettings, limit: int) -> list[str]:
    """The lines of a small file. Undecodable bytes become U+FFFD, which the caller's own checks reject."""
    with open_bytes(path) as stream:
        content = stream.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{path} is over {limit >> 20} MB, the limit for this kind of file")
    return _split_lines(content, _get_encoding(content, source))


def _get_encoding(head: bytes, source: FileSettings) -> str:
    """UTF-16 and a byte order mark override `source.encoding`."""
    return source.encoding if (encoding := json.detect_encoding(head)) == "utf-8" else encoding


def _split_lines(content: bytes, encoding: str) -> list[str]:
    return content.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])


class DelimitedFile(TableInput):
    @cached_property
    def head(self) -> bytes:
        with open_bytes(self.path) as stream:
            return stream.read(_HEAD_BYTES)

    def read_first_rows(self) -> list[list[str]]:
        lines = _split_lines(self.head, _get_encoding(self.head, self.source))[:TITLE_ROWS]
        return [_split_line(line, _choose_separator(line)) for line in lines]

    def read_batches(self, header: Header, table: Table) -> Iterator[Batch]:
        path, head = self.path, self.head
        encoding = _get_encoding(head, self.source)
        lines = _split_lines(head, encoding)
        separator, first_rows = _choose_separator(lines[header.row]), lines[header.row + 1 : -1][:TITLE_ROWS]
        if len(head) < _HEAD_BYTES and not any(line.strip() for line in lines[header.row + 1 :]):
            return
        column_count = _get_column_count(
            _split_line(lines[header.row], separator), [_split_line(line, separator) for line in first_rows]
        )
        has_quoting = not (table.unescaped_quotes and separator == "\t" and '"' not in lines[header.row])
        skipped_lines: list[int] = []
        invalid_rows: list[pyarrow.csv.InvalidRow] = []

        def handle_invalid_row(row: pyarrow.csv.InvalidRow) -> str:
            if _IGNORED_LINE.fullmatch(row.text):
                skipped_lines.append(row.number - len(skipped_lines))
                return "skip"
            invalid_rows.append(row)
            return "error"

        # The last column is always read: an unclosed quote there absorbs later rows and changes no cell count.
        types = {str(column_count - 1): pa.binary()} | {str(index): pa.string() for index in header.list_used_cells()}
        options = (
            pyarrow.csv.ReadOptions(
                use_threads=False,
                block_size=_BLOCK_BYTES,
                skip_rows=header.row + 1,
                column_names=[str(index) for index in range(column_count)],
                encoding=encoding.removesuffix("-sig"),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char=has_quoting and '"',
                newlines_in_values=has_quoting,
                ignore_empty_lines=False,
                invalid_row_handler=handle_invalid_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=types, include_columns=list(types)),
        )
        start = header.row + 2
        try:
            with open_bytes(path) as stream, pyarrow.csv.open_csv(stream, *options) as reader:
                for batch in reader:
                    rows = np.arange(start, start + len(batch))
                    start += len(batch)
                    rows += np.searchsorted(skipped_lines, rows, side="right")
                    _check_quotes_closed(batch[str(column_count - 1)], rows, separator, column_count, path)
                    yield {index: batch[str(index)] for index in header.list_used_cells()}, pa.array(rows)
        except (pa.ArrowInvalid, UnicodeError) as error:
            # Arrow's own messages quote the row.
            if invalid_rows:
                raise InputError(
                    f"{path}, line {invalid_rows[0].number}: {invalid_rows[0].actual_columns} cells where the header "
                    f"has {column_count}; look for a truncated row, a note, or a separator or quote inside a cell"
                ) from None
            if isinstance(error, UnicodeError) or "UTF8" in str(error):
                raise InputError(
                    f"{path} is not {encoding} text; set `source.encoding` (Excel on Windows writes windows-1252)"
                ) from None
            raise InputError(
                f"{path}, after line {start - 1}: a quote is never closed, or a row is over 4 MB"
            ) from None


def _choose_separator(line: str) -> str:
    return max(_SEPARATORS, key=lambda separator: len(_split_line(line, separator)))


def _get_column_count(header: list[str], rows: list[list[str]]) -> int:
    """The header's cell count, unless it and the rows differ only by separators at the end of the line."""
    rows = [row for row in rows if any(map(str.strip, row))]
    if len(counts := {len(row) for row in rows}) == 1:
        smaller_count = min(len(header), *counts)
        if not any(cell.strip() for row in (header, *rows) for cell in row[smaller_count:]):
            return counts.pop()
    return len(header)


def _check_quotes_closed(
    last_column: pa.Array, rows: np.ndarray, separator: str, column_count: int, path: Path
) -> None:
    text = last_column.buffers()[2]
    if text is not None and b"\n" in text.to_pybytes():
        contains_row = pc.match_substring_regex(
            last_column, f"\n([^\n{separator}]*[{separator}]){{{min(column_count - 1, 100)}}}"
        )
        if (index := pc.index(contains_row, True).as_py()) >= 0:
            raise InputError(
                f"{path}, line {rows[index]}: a quote is not closed, so later rows would be read as its text"
            )
