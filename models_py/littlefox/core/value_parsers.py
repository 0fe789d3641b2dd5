"""Parsing dates and numbers in any common notation. Each parser returns None for text that it cannot parse."""

import math
import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import lru_cache
from typing import Any, NamedTuple

from babel import Locale
from babel.numbers import parse_decimal
from dateutil import parser


class AmbiguousValue(NamedTuple):
    """The values of a text under two conventions: day or month first, decimal point or comma. Either may be None."""

    first: Any
    second: Any


class _ParserInfo(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """POSIX's range of 1969 to 2068 for two-digit years. dateutil's own moves with the current date."""
        return year if century_specified or year > 99 else 1969 + (year - 69) % 100


_PARSER = parser.parser(_ParserInfo())
# SAS writes 25JAN10:08:30:00, and Oracle 25-JAN-10 08.30.00.
_TIME_SEPARATOR = re.compile(
    r"(?:[T\s,]+|(?<=\d{4}):|(?<=[a-z]{3}\d\d):)(?=\d\d?:\d\d)|(?<=\d)\s+(?=\d\d?\.\d\d\.\d\d\b)", re.IGNORECASE
)
_ASCII_FORMS = {0x2212: "-"} | {code: chr(code - 0xFEE0) for code in range(0xFF0B, 0xFF1A)}
"""The Unicode minus sign, and full-width digits and punctuation."""
_LOCALES = {",": Locale("en"), ".": Locale("de")}
"""By thousands separator."""


def parse_date(text: str, order: str | None = None) -> date | AmbiguousValue | None:
    """The date as written, whatever time or offset follows it. A two-digit year needs `order`."""
    return _parse_date_only(_TIME_SEPARATOR.split(text, maxsplit=1)[0], order)


@lru_cache(maxsize=1 << 17)
def _parse_date_only(text: str, order: str | None) -> date | AmbiguousValue | None:
    with suppress(ValueError):
        return parsed if (parsed := date.fromisoformat(re.sub(r"(?<=^\d{8})\.0+$", "", text))).year >= 1000 else None
    has_century = re.search(r"\d{4}", text)
    if text.isdigit() or not (has_century or order):
        return None
    text = re.sub(r"[\W_]+", " ", text)
    numbers = re.findall("[0-9]+", text)
    if order == "ymd" and not has_century:
        day = _parse_complete_date(text, yearfirst=True)
        return day if day and day.year % 100 == int(numbers[0]) else None
    if len(numbers) != 3 or len(numbers[0]) > 2:
        return _parse_complete_date(text)
    # dateutil swaps day and month if the requested order is impossible.
    day_first, month_first = (_parse_complete_date(text, dayfirst=flag) for flag in (True, False))
    return _combine_values(
        day_first if day_first and day_first.day == int(numbers[0]) else None,
        month_first if month_first and month_first.month == int(numbers[0]) else None,
    )


def _parse_complete_date(text: str, **options: Any) -> date | None:
    """dateutil takes absent fields from `default`, so a date is complete if two defaults give the same result."""
    with suppress(ValueError, ArithmeticError):
        first, second = (_PARSER.parse(text, datetime(n, n, n), ignoretz=True, **options) for n in (1, 3))
        return first.date() if first == second and first.year >= 1000 else None
    return None


def parse_timestamp(text: str, order: str | None = None) -> datetime | AmbiguousValue | None:
    """The result is time-zone aware if `text` has a UTC offset."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    date_text, *time_text = _TIME_SEPARATOR.split(text, maxsplit=1)
    day, clock = _parse_date_only(date_text, order), _parse_time(*time_text) if time_text else time()
    if day is None or clock is None:
        return None
    if isinstance(day, AmbiguousValue):
        return AmbiguousValue(*(value and datetime.combine(value, clock) for value in day))
    return datetime.combine(day, clock)


@lru_cache(maxsize=1 << 17)
def _parse_time(text: str) -> time | None:
    # dateutil negates the offset in UTC+2, and ignores a zone name that it does not know.
    text = re.sub(r"(UTC|GMT)(?=[+-])|(?<=[APM])\.", "", text.upper())
    text = re.sub(r"^(\d\d?)\.(\d\d)\.(\d\d)", r"\1:\2:\3", text)
    if re.fullmatch(r"[\d:.,]+\s*([AP]M)?\s*(UTC|GMT|Z|[+-]([01]?\d)(:?\d\d)?)?", text):
        with suppress(ValueError, ArithmeticError):
            return _PARSER.parse(text).timetz()
    return None


def parse_year(text: str, order: str | None = None) -> int | None:
    """A four-digit year, alone or in a date. A date's two-digit year is returned as 0 to 99: its century is unknown."""
    if re.fullmatch(r"[1-9][,. ]?\d{3}([.,]0+)?", text):
        return int(re.sub(r"\D", "", text)[:4])
    day = parse_date(text, order)
    day = (day.first or day.second) if isinstance(day, AmbiguousValue) else day
    if day is None:
        return None
    return day.year if parse_date(text) else day.year % 100


def parse_number(text: str) -> float | AmbiguousValue | None:
    text = re.sub(r"(?<=\d)(?<!\d{4})[\s'\u2019](?=\d{3}\b)", "", text.translate(_ASCII_FORMS))
    if not re.fullmatch(r"[+-]?[\d.,]+([eE][+-]?\d+)?", text):
        return None
    if "e" in text.lower():
        return _parse_decimal(text.replace(",", "."), ",")
    return _combine_values(_parse_decimal(text, ","), _parse_decimal(text, "."))


def _parse_decimal(text: str, thousands_separator: str) -> float | None:
    # Babel takes ten times as long to reject a misplaced separator as to parse a number.
    if not re.search(rf"\{thousands_separator}(?!\d{{3}}\b)", text):
        with suppress(ValueError):
            number = float(parse_decimal(text.removeprefix("+"), _LOCALES[thousands_separator], strict=True))
            return number if math.isfinite(number) else None
    return None


def _combine_values(first: Any, second: Any) -> Any:
    return first if first == second else AmbiguousValue(first, second)
