"""The columns of people that a study names as covariates or subgroups. Other columns never reach the warehouse."""

from collections.abc import Sequence
from dataclasses import replace

from littlefox.config import NoiseStudy
from littlefox.sources.readers.layout import Column, Table


def add_attribute_columns(table: Table, study: NoiseStudy, suffixes: Sequence[str] = ("",)) -> Table:
    """`table` with an optional text column for each name and suffix. A name that it lacks may be a block id."""
    names = dict.fromkeys(name + suffix for name in study.list_person_attributes() for suffix in suffixes)
    existing = {column.name for column in table.columns}
    added = (Column(name, required=False) for name in names if name not in existing)
    return replace(table, columns=(*table.columns, *added))
