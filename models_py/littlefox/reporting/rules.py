"""The suppression step: rules that say which columns of a table are counts, and which figures derive from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from littlefox.stats.suppression import Count, bucket_count, suppress_count, suppress_counts, suppress_partition

ROW = "*"
"""As a rule's `derived`: the whole row is removed."""


@dataclass(frozen=True)
class Subset:
    """A count that is unrelated to those of other rows. Every field names columns, separated by spaces."""

    column: str
    derived: str = ""
    """Figures that become null where the count is not exact."""
    total: str = ""
    """What the count is part of: the published Count if the report prints it, and otherwise an integer."""
    by: str = ""
    """The rule applies to each group of rows separately."""
    scale: str = ""
    """A multiplier of `small_count`. 0 marks a row whose count is not of people."""
    is_published: ClassVar[bool] = True

    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        totals = rows[self.total] if self.total else [None] * len(rows)
        return [suppress_count(count, limit, total) for count, total in zip(rows[self.column], totals, strict=True)]


class Nested(Subset):
    """Counts that a reader could subtract from each other, such as attrition steps."""

    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        return suppress_counts(rows[self.column], limit, rows[self.total].iloc[0] if self.total else None)


class Partition(Subset):
    """Counts of disjoint groups, in the order of the rows, that add up to a published total."""

    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        return suppress_partition(rows[self.column], limit)


class Band(Subset):
    """Counts of records, whose overlaps are unknown."""

    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        return [bucket_count(count, limit) for count in rows[self.column]]


class Guard(Subset):
    """A count that is not published, but could be solved for from its `derived` figures."""

    is_published = False


class Minimum(Guard):
    """The unpublished size of a group, which must exceed `small_count`."""

    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        return _mark_safe(rows[self.column] > limit)


class Cell(Guard):
    """An unpublished cell of a table whose margins are published, such as a subgroup's positives.

    Null figures tell the reader that the cell is small, and the margins can narrow that to the lowest or highest value
    possible. They are therefore null at 0 and at `small_count` + 1 too, so that neither of those is a small count.
    """

    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        counts = rows[self.column]
        smaller = counts.clip(upper=rows[self.total] - counts) if self.total else counts
        return _mark_safe((smaller > limit + 1) | (not limit))


class Condition(Guard):
    """A boolean column that is false where the `derived` figures would determine a suppressed count."""

    def suppress(self, rows: pd.DataFrame, limit: int) -> list[Count]:
        return _mark_safe(rows[self.column].astype(bool) | (not limit))


def _mark_safe(is_safe: pd.Series) -> list[Count]:
    marks = Count(0, 1), Count(0, 0)
    return [marks[value] for value in is_safe.tolist()]


def suppress_table(rows: pd.DataFrame, rules: Sequence[Subset], public: str, limit: int) -> pd.DataFrame:
    """`rows` with each published count as a Count. A numeric column that nothing declares is removed."""
    if rows.columns.empty:
        return rows
    rows = rows.reset_index(drop=True)
    declared = {*public.split(), *(name for rule in rules for name in rule.derived.split())} - {ROW}
    table = rows.drop(columns=[name for name in rows.select_dtypes("number") if name not in declared])
    table = table.assign(**{name: rows[name] for name in declared})
    nulls = []
    is_kept = pd.Series(True, rows.index)
    for rule in rules:
        counts = pd.Series(None, rows.index, object)
        known = rows.dropna(subset=rule.column)
        keys = [*rule.by.split(), *rule.scale.split()]
        for _, group in known.groupby(keys or pd.Series(0, known.index), sort=False, dropna=False):
            scale = int(group[rule.scale].iloc[0]) if rule.scale else 1
            counts[group.index] = rule.suppress(group, limit * scale)
        is_exact = counts.map(lambda count: not isinstance(count, Count) or count.is_exact).astype(bool)
        if rule.derived == ROW:
            is_kept &= is_exact
        else:
            nulls += [(name, is_exact) for name in rule.derived.split()]
        if rule.is_published:
            table[rule.column] = counts
    for name, is_exact in nulls:
        table[name] = table[name].where(is_exact)
    return table[is_kept].reset_index(drop=True)
