"""raw.input_files: the size and checksum of what was loaded, for the report's provenance."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from littlefox.config.source_files import FileSettings
from littlefox.core.hashing import hash_values
from littlefox.sources.file_names import mask_ids
from littlefox.sources.readers.layout import Table, find_files, get_table_stem
from littlefox.storage.duckdb import DuckDBEngine


def record_input_files(paths: list[Path], source: FileSettings, tables: Sequence[Table], engine: DuckDBEngine) -> None:
    """The names of shards may be ids, so a set of shards gets one row, with a checksum of their checksums."""
    labels = {path: f"{path.parent.name}/" for path in paths if source.path in path.parent.parents}
    for table in tables:
        files = find_files(source, replace(table, required=False, is_skipped=False))
        is_named = len(files) == 1 and (
            get_table_stem(files[0]) in (table.name, *table.aliases)
            or files[0].name == Path(source.files.get(table.name, "")).name
        )
        for path in files:
            if is_named or path == source.path:
                labels[path] = path.name
            else:
                labels[path] = f"{table.name}/" if path in labels else f"{table.name}*"
    groups: dict[str, list[tuple[int | None, str]]] = defaultdict(list)
    for path in sorted(paths, key=str):
        with path.open("rb", buffering=0) as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
            groups[mask_ids(labels.get(path, path.name))].append((file.tell(), checksum))
    for name, frame in source.tables.items():
        groups[f"{name} (DataFrame)"].append((None, hash_frame(frame)))
    engine.connection.execute("create table raw.input_files (file_name text, bytes bigint, sha256 text)")
    for label, files_in_group in groups.items():
        sizes, checksums = zip(*files_in_group, strict=True)
        checksum = checksums[0] if len(checksums) == 1 else hashlib.sha256("".join(checksums).encode()).hexdigest()
        size = None if None in sizes else sum(sizes)
        engine.connection.execute("insert into raw.input_files values (?, ?, ?)", [label, size, checksum])


def hash_frame(frame: Any) -> str:
    """A hash of a DataFrame's column names, types and values, in row order."""
    from pandas.util import hash_pandas_object

    hashes = []
    for name, series in frame.items():
        # pandas hashes an object column as text, and cannot hash nested values.
        is_flat = series.dtype != object and not str(series.dtype).startswith(("list", "large_list", "struct", "map"))
        values = hash_pandas_object(series if is_flat else series.map(repr), index=False).to_numpy()
        hashes.append(hash_values(str(name), str(series.dtype), values))
    return hash_values(hashes)
