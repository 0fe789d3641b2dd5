"""SAS, Stata and SPSS files, read in chunks through pyreadstat."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import IO, Any

import pyarrow as pa

from littlefox.core.errors import InputError
from littlefox.sources.readers.delimited import get_content_suffix, open_bytes
from littlefox.sources.readers.headers import Header
from littlefox.sources.readers.layout import STATISTICAL_FILES, Column, Table
from littlefox.sources.readers.table_input import Batch, TableInput, number_rows

# pyreadstat returns Python objects, and seeks from the start of the file for each chunk.
_CHUNK_CELL_COUNT = 4_000_000


class StatisticalFile(TableInput):
    def read_first_rows(self) -> list[list[str]]:
        with self._open_seekable() as stream:
            return [self._read_chunk(stream, metadataonly=True)[1].column_names]

    def read_batches(self, header: Header, table: Table) -> Iterator[Batch]:
        with self._open_seekable() as stream:
            yield from number_rows(self._read_arrays(stream, header), header)

    @contextmanager
    def _open_seekable(self) -> Iterator[IO[bytes]]:
        """pyreadstat seeks backwards for each page, which would restart the decompression of a compressed file."""
        with open_bytes(self.path) as stream:
            if self.path.suffix.lower() in STATISTICAL_FILES:
                yield stream
                return
            with tempfile.TemporaryFile() as decompressed:
                shutil.copyfileobj(stream, decompressed)
                yield decompressed

    def _read_arrays(self, stream: IO[bytes], header: Header) -> Iterator[list[pa.Array]]:
        columns = {header.names[index]: column for index, column in header.list_used_cells().items()}
        row_limit = max(1, _CHUNK_CELL_COUNT // len(columns))
        for offset in count(0, row_limit):
            values, metadata = self._read_chunk(stream, usecols=list(columns), row_offset=offset, row_limit=row_limit)
            arrays = [self._convert_values(values[name], name, column, metadata) for name, column in columns.items()]
            yield arrays
            if len(arrays[0]) < row_limit:
                return

    def _convert_values(self, values: list[Any], name: str, column: Column, metadata: Any) -> pa.Array:
        storage_type = metadata.readstat_variable_types[name]
        labels = metadata.variable_value_labels.get(name)
        if labels and storage_type != "string" and self._uses_labels(column, labels):
            texts = [None if value is None else labels.get(value, f"{value:.15g}") for value in values]
            return pa.array(texts, pa.string())
        array = pa.array(values, from_pandas=True)
        # Stata's default type has 24 bits, so it rounds ids above 16,777,216.
        return array.cast(pa.float32()) if storage_type == "float" and pa.types.is_floating(array.type) else array

    def _uses_labels(self, column: Column, labels: dict[Any, str]) -> bool:
        """Whether the value labels are the data, as after Stata's `encode`, and the numbers only their storage."""
        if column.kind in ("id", "code"):
            return all(re.fullmatch(r"\S*\d\S*", label) for label in labels.values())
        if column.kind == "sex":
            return self.source.sex_codes is None
        return column.kind == "verbatim" or (column.kind == "text" and labels.keys() != {0, 1})

    def _read_chunk(self, stream: IO[bytes], **options: Any) -> tuple[Any, Any]:
        import pyreadstat

        readers: dict[str, Any] = {
            ".sas7bdat": pyreadstat.read_sas7bdat,
            ".xpt": pyreadstat.read_xport,
            ".dta": pyreadstat.read_dta,
            ".sav": pyreadstat.read_sav,
            ".zsav": pyreadstat.read_sav,
            ".por": pyreadstat.read_por,
        }
        suffix = get_content_suffix(self.path)
        if "encoding" in self.source.model_fields_set and suffix != ".por":
            options["encoding"] = self.source.encoding
        try:
            stream.seek(0)
            return readers[suffix](stream, output_format="dict", **options)
        except pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError:
            raise InputError(
                f"{self.path} is truncated, damaged, in another encoding or not a {suffix} file; "
                "export it again, or set `source.encoding`"
            ) from None
