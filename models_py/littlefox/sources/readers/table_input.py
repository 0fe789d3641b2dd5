"""The interface of a file, sheet, database table or DataFrame that holds the rows of a table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from littlefox.config.source_files import FileSettings
from littlefox.sources.readers.headers import Header
from littlefox.sources.readers.layout import Table

type Batch = tuple[dict[int, pa.Array], pa.Array]
"""The cells of each used column by its index in the header, and their line numbers."""

BATCH_ROW_COUNT = 1 << 17


class TableInput(ABC):
    def __init__(self, path: Path, source: FileSettings, member: str = "") -> None:
        """`member` is the name of a sheet or of a database table."""
        self.path, self.source, self.member = path, source, member
        self.location = f"{path}: {member}" if member else str(path)

    @cached_property
    def first_rows(self) -> Sequence[Sequence[str]]:
        return self.read_first_rows()

    @abstractmethod
    def read_first_rows(self) -> Sequence[Sequence[str]]:
        """The rows that may be the header."""

    @abstractmethod
    def read_batches(self, header: Header, table: Table) -> Iterator[Batch]:
        """The rows under the header."""


def number_rows(batches: Iterable[Sequence[pa.Array]], header: Header) -> Iterator[Batch]:
    """Each of `batches` has the arrays of `header.list_used_cells()`, in order."""
    start = 1
    for arrays in batches:
        lines = pa.array(np.arange(start, start + len(arrays[0])))
        yield dict(zip(header.list_used_cells(), arrays, strict=True)), lines
        start += len(lines)
