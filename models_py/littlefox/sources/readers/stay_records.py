"""Loading sets that have one small text file per stay, as both PhysioNet challenges do.

Opening a CSV reader costs more than parsing such a file, so files are joined into large buffers first. A file is named
after its stay, so messages and `source_file` name the set and never the file.
"""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.sources.load_log import LoadedInput, record_loaded_input
from littlefox.sources.readers import archives
from littlefox.storage.duckdb import DuckDBEngine
from littlefox.storage.engine import quote_identifier

if TYPE_CHECKING:
    import pyarrow as pa

_BATCH_BYTES = 32 * 2**20


@dataclass(frozen=True)
class RecordLayout:
    suffix: str
    separator: str
    columns: Mapping[str, str]
    """Each column's name and its type, `string` or `double`."""


@dataclass
class _Batch:
    """Consecutive files of one set that have the same header."""

    path: Path
    header: bytes
    first_file: int
    stays: list[str] = field(default_factory=list)
    bodies: list[bytes] = field(default_factory=list)
    size: int = 0


def find_sets(directory: Path, pattern: str) -> dict[str, Path]:
    """Each set in a directory, by the letter that the pattern captures. An archive has precedence."""
    if not directory.is_dir():
        raise InputError(f"source.path: {directory} is a file; name the directory that holds the sets")
    name = re.compile(pattern + archives.ARCHIVE_SUFFIX)
    matches = [(match[1] or "a", path) for path in directory.iterdir() if (match := name.fullmatch(path.name.lower()))]
    return dict(sorted(matches, key=lambda item: (item[0], item[1].is_file(), item[1].name)))


def load_records(engine: DuckDBEngine, table: str, sets: Mapping[str, Path], layout: RecordLayout) -> None:
    """Write raw.<table>: site, stay_id, source_file, source_row (the line in the stay's file), then the columns."""
    columns = ", ".join(f"{quote_identifier(name)} {kind}" for name, kind in layout.columns.items())
    # Compressing text is most of the cost of storing it, and these two are the same in every row of a set.
    site_type, file_type = (_define_enum(names) for names in (sets, (path.name for path in sets.values())))
    keys = f"site {site_type}, stay_id string, source_file {file_type}, source_row bigint"
    engine.connection.execute(f"create table raw.{table} ({keys}, {columns})")

    def insert_rows(batch: pa.Table, site: str, path: Path) -> None:
        # DuckDB finds `batch` among the local variables. A registered table would be kept until the commit.
        engine.connection.execute(
            f"insert into raw.{table} by name select ? as site, ? as source_file, * from batch", [site, path.name]
        )

    # One batch is inserted while the next is read and parsed.
    headers: set[str] = set()
    insertion: Future[None] | None = None
    with ThreadPoolExecutor(1) as worker, progress.show_progress("reading records", total=len(sets)) as advance:
        for site, path in sets.items():
            for batch in _read_batches(path, layout.suffix):
                rows = _parse_batch(batch, layout)
                headers.add(batch.header.decode(errors="replace"))
                if insertion:
                    insertion.result()
                insertion = worker.submit(insert_rows, rows, site, path)
            advance(1)
        if insertion:
            insertion.result()
    names = sorted({name.strip() for header in headers for name in header.split(layout.separator)})
    unused = [name for name in names if name.lower() not in map(str.lower, layout.columns)]
    record_loaded_input(engine, LoadedInput(table, "", "", names, unused))


def _define_enum(names: Iterable[str]) -> str:
    return f"enum({', '.join(str(duckdb.ConstantExpression(name)) for name in names)})"


def _read_batches(path: Path, suffix: str) -> Iterator[_Batch]:
    batch = None
    seen_stays = set()
    for number, (name, content) in enumerate(archives.read_members(path, suffix), 1):
        stay = name[: -len(suffix)]
        header, _, body = content.removeprefix(codecs.BOM_UTF8).rstrip().partition(b"\n")
        if not body:
            raise InputError(f"{path}, file {number}: has no rows under its header")
        if stay in seen_stays:
            raise InputError(f"{path}, file {number}: has the same name as an earlier file")
        seen_stays.add(stay)
        if batch is None or batch.header != header or batch.size > _BATCH_BYTES:
            if batch:
                yield batch
            batch = _Batch(path, header, number)
        batch.stays.append(stay)
        batch.bodies.append(body)
        batch.size += len(body)
    if batch is None:
        raise InputError(f"{path}: contains no {suffix} files")
    yield batch


def _parse_batch(batch: _Batch, layout: RecordLayout) -> pa.Table:
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    canonical_names = {name.lower(): name for name in layout.columns}
    header = [name.strip().lower() for name in batch.header.decode(errors="replace").split(layout.separator)]
    if missing := [name for name in layout.columns if name.lower() not in header]:
        raise InputError(f"{batch.path}, file {batch.first_file}: no column {missing[0]}")
    names = [canonical_names.get(name, name) for name in header]

    line_counts = np.array([body.count(b"\n") + 1 for body in batch.bodies])
    ends = line_counts.cumsum()
    try:
        # With no quoting and no line skipped, every line is a row, so line counts assign rows to files.
        rows = csv.read_csv(
            pa.py_buffer(b"\n".join([*batch.bodies, b""])),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=2**21),
            csv.ParseOptions(delimiter=layout.separator, quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(
                column_types=dict(layout.columns), include_columns=list(layout.columns), strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid as error:
        raise _locate_error(str(error), batch, ends.tolist(), names) from None
    if len(rows) != ends[-1]:
        raise InputError(f"{batch.path}: a file has a carriage return inside a line")

    files = np.repeat(np.arange(len(line_counts), dtype=np.int32), line_counts)
    rows = rows.append_column("stay_id", pa.DictionaryArray.from_arrays(files, batch.stays))
    rows = rows.append_column("source_row", pa.array(np.arange(len(rows)) - (ends - line_counts)[files] + 2))
    if not all(rows[name].null_count for name in layout.columns):
        return rows
    return rows.filter(np.any([rows[name].is_valid().to_numpy() for name in layout.columns], axis=0))


def _locate_error(error: str, batch: _Batch, ends: list[int], names: list[str]) -> InputError:
    """The location and cause of a pyarrow error, whose own text quotes the row."""
    location = str(batch.path)
    if row := re.search(r"Row #(\d+)", error):
        starts = [0, *(end for end in ends if end < int(row[1]))]
        location += f", file {batch.first_file + len(starts) - 1}, line {int(row[1]) - starts[-1] + 1}"
    if column := re.match(r"In CSV column #(\d+)", error):
        return InputError(f"{location}: the value of {names[int(column[1])]} cannot be read")
    return InputError(f"{location}: the line does not have the header's {len(names)} columns")
