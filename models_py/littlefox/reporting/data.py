"""Query, then suppress. Queries read true counts from a Warehouse; sections read suppressed tables from ReportData."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import pandas as pd

from littlefox.config import Study
from littlefox.reporting.rules import Subset, suppress_table
from littlefox.storage.engine import Engine

_RELATION = re.compile(r"\b(?:raw|input|marts|validation|results|history)\.\w+")


class SourceInfo(Protocol):
    @property
    def title(self) -> str | None: ...
    @property
    def is_synthetic(self) -> bool: ...
    @property
    def is_single_hospital(self) -> bool: ...


class Query:
    """A table of the report. `source` is a relation, a SELECT statement, or a function of a Warehouse.

    `public` names the numeric columns that reveal no count of people. The table is empty if the relation `requires`
    is absent, or if it reads `results` in a report without results. Any other absent relation is an error.
    """

    def __init__(self, source: str | Callable[..., pd.DataFrame], *rules: Subset, public: str = "", requires: str = ""):
        self.source, self.rules, self.public, self.requires = source, rules, public, requires


class _StaleResultsError(Exception):
    """A query read `results` in a report without results."""


@dataclass(frozen=True)
class ReportData[S: Study]:
    """All that a section receives."""

    study: S
    source: SourceInfo
    with_results: bool
    _engine: Engine
    _tables: dict[Query | Callable[..., pd.DataFrame], pd.DataFrame] = field(default_factory=dict)

    @property
    def limit(self) -> int:
        return self.study.small_count

    @property
    def source_name(self) -> str:
        path, has_frames = self.study.source.path, bool(self.study.source.tables)
        return self.source.title or (path.name if path else "DataFrames" if has_frames else "the warehouse")

    def get_table(self, query: Query) -> pd.DataFrame:
        if query not in self._tables:
            warehouse = Warehouse(self.study, self.source, self.with_results, self._engine, self._tables)
            schema, _, name = query.requires.partition(".")
            if name and name not in self._engine.list_tables(schema):
                return pd.DataFrame()
            try:
                rows = warehouse.query(query.source) if isinstance(query.source, str) else query.source(warehouse)
            except _StaleResultsError:
                return pd.DataFrame()
            self._tables[query] = suppress_table(rows, query.rules, query.public, self.limit)
        return self._tables[query].copy()


class Warehouse[S: Study](ReportData[S]):
    """What a query function receives."""

    def compute_once(self, function: Callable[[Warehouse], pd.DataFrame]) -> pd.DataFrame:
        """The unsuppressed result of a query function that several others use."""
        if function not in self._tables:
            self._tables[function] = function(self)
        return self._tables[function].copy()

    def query(self, sql: str, *parameters: Any) -> pd.DataFrame:
        """The unsuppressed rows of a relation or of a SELECT statement, sorted by every column."""
        if not self.with_results and any(name.startswith("results.") for name in _RELATION.findall(sql)):
            raise _StaleResultsError
        sql = f"select * from {sql}" if _RELATION.fullmatch(sql) else sql
        sql = _RELATION.sub(lambda relation: self._engine.resolve_relation(relation[0]), sql)
        rows = self._engine.query_frame(sql, parameters)
        return rows.sort_values(list(rows.columns), ignore_index=True)


def iter_rows(rows: pd.DataFrame) -> Iterator[Any]:
    """The rows as named tuples. pandas would type each field as a union of every scalar, which no operator takes."""
    return rows.itertuples(index=False)
