"""The parts of a report. Sections build them from suppressed tables, so they are fit to publish."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import BLANK, DASH, MINUS

_NUMERIC_CELL = re.compile(rf"([-\d\s.,%()≤<>{MINUS}{DASH}{BLANK}]|to|inf)*")
_IDENTIFIER_COLUMNS = ("Block", "Code", "Item", "Level")


@dataclass(frozen=True)
class Table:
    name: str
    """Names the CSV file, so it never holds users' text."""
    title: str
    rows: pd.DataFrame
    """Cells as they are printed. A column named SQL is collapsed."""
    note: str = ""
    collapsed: bool = True
    is_printed: bool = True
    """False for a long list, which is printed only if the reader has expanded it."""

    def __bool__(self) -> bool:
        return not self.rows.empty

    @property
    def numeric_columns(self) -> list[str]:
        """The columns that are right-aligned and sort by value."""
        names = [name for name in self.rows.columns if name not in _IDENTIFIER_COLUMNS]
        return [name for name in names if all(map(_NUMERIC_CELL.fullmatch, self.rows[name]))]


@dataclass(frozen=True)
class Answer:
    """A sentence or two for the top of the report."""

    topic: str
    text: str
    tone: Literal["neutral", "warning"] = "neutral"


@dataclass(frozen=True)
class Header:
    question: str
    byline: Sequence[str] = ()
    """The outcome and the size of the study."""
    search_terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the value of a Block cell: its everyday names and its codes, each separated by spaces. A range is low~high."""


@dataclass(frozen=True)
class ManuscriptPack:
    exhibits: Mapping[str, str]
    """Each exhibit's file stem, by tables/NAME or figures/NAME. A later exhibit replaces one with the same file."""


Items = list[str | Figure | Table | ManuscriptPack | None]


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    items: Items
    """Paragraphs, figures and tables, in order. Those that are None or empty are left out."""
    answers: Sequence[Answer] = ()
    is_appendix: bool = False
