"""A chart review: for some people, whether the chart shows each reviewed block, or the outcome."""

from pathlib import Path

import pyarrow as pa

from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.sources.readers.layout import Column, Table
from littlefox.sources.readers.tables import read_rows

_LAYOUT = Table(
    "",
    (
        Column("person_id", "id", strict=True),
        Column("block_id", "verbatim", aliases=("block",)),
        Column("present", aliases=("is_present",)),
    ),
)
_ANSWERS = dict.fromkeys(["1", "1.0", "true", "t", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "f", "no", "n"], False
)
_SCHEMA = pa.schema(
    {"location": pa.string(), "person_id": pa.string(), "block_id": pa.string(), "is_present": pa.bool_()}
)


def read_chart_review(path: Path, text: FileSettings) -> pa.Table:
    """The rows that have an answer. A sheet that is still being filled in can therefore be used."""
    answers, blank_count = [], 0
    for row in read_rows(path, _LAYOUT, text):
        location = f"{path}, line {row['source_row']}"
        if not row["person_id"] or not row["block_id"]:
            raise InputError(f"{location}: `{'block_id' if row['person_id'] else 'person_id'}` is empty")
        if row["present"] is None:
            blank_count += 1
        elif (is_present := _ANSWERS.get(row["present"].lower())) is None:
            raise InputError(f"{location}: `present` is not 1 or 0; leave it empty if the chart does not say")
        else:
            answers.append(row | {"location": location, "is_present": is_present})
    if not answers:
        raise InputError(f"{path} has no row with a value in `present`")
    if blank_count:
        progress.log_info(f"load: {path.name}: {blank_count:,} rows have no value in `present`, and are not used")
    return pa.Table.from_pylist(answers, _SCHEMA)
