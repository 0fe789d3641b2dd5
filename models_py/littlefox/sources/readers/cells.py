"""Converting one file's cells to typed columns. Each distinct value of a batch is parsed once."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.core.value_parsers import AmbiguousValue, parse_date, parse_number, parse_timestamp, parse_year
from littlefox.sources.code_validation import check_numeric_codes
from littlefox.sources.readers.layout import Column, InvalidColumnError

_ARROW_TYPES = {
    "year": pa.int32(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "number": pa.float64(),
    "result": pa.float64(),
}
_PADDING = " \t\r\n\u00a0\u200b\ufeff\x1a\0"
_NULL_MARKERS = pa.array(
    ["", "-", ".", "?", "\\N", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None", "NaN", "nan", "NaT"]
)

# Digits with at most a decimal point that cannot be a thousands separator.
_PLAIN_NUMBER = r"^-?\d{1,30}(\.(\d\d?|\d{4,30}))?$"


class _Convention(NamedTuple):
    setting: str
    choices: tuple[str, str]
    """The setting's values for the two fields of an AmbiguousValue."""
    question: str


_DATE_ORDER = _Convention("date_order", ("dmy", "mdy"), "whether the day or the month comes first")
_DECIMAL_MARK = _Convention("decimal_mark", ("point", "comma"), "whether the decimal mark is a point or a comma")

_DATE_ADVICE = "write 2010-03-04, not a count of days, or for two-digit years set `source.date_order`"
_PARSE_ERRORS = {
    "date": f"is not a date; {_DATE_ADVICE}",
    "timestamp": f"is not a date and time; {_DATE_ADVICE}",
    "year": "is not a four-digit year",
    "number": "is not a number",
    "result": "",
    "sex": "is not F, M, female or male; say what the codes mean, as in `source.sex_codes: {female: 2, male: 1}`",
}


def get_arrow_type(column: Column) -> pa.DataType:
    return _ARROW_TYPES.get(column.kind, pa.string())


class RoundedIdError(InputError):
    def __init__(self, location: str, column: Column) -> None:
        super().__init__(
            f"{location}: `{column.name}` has been through a floating-point number, which rounds long ids so that "
            "people merge; export it again as text or integers, without opening it in a spreadsheet"
        )


class CellParser:
    """Parses the batches of one file, and collects the evidence for its date order and decimal mark."""

    def __init__(self, location: str, source: FileSettings) -> None:
        self.location, self.source = location, source
        self.proof_counts: Counter[str] = Counter()
        """By choice: the number of cells that can be parsed only with it."""
        self.grouped_counts: Counter[str] = Counter()
        """By decimal mark: the number of cells such as 1.234 whose separator it would make a thousands separator."""
        self.timestamp_columns: dict[bool, str] = {}
        """A column with timestamps that have a UTC offset (True), and one with timestamps that have none (False)."""
        self.applied_choices: set[str] = set()
        self.ambiguous_conventions: set[_Convention] = set()
        self.convention_columns: dict[_Convention, set[str]] = {_DATE_ORDER: set(), _DECIMAL_MARK: set()}
        self.value_counts: Counter[Column] = Counter()
        self.invalid_counts: Counter[Column] = Counter()
        self.first_invalid_lines: dict[Column, int] = {}

    def parse_column(self, column: Column, cells: pa.Array, lines: pa.Array) -> dict[str, pa.Array]:
        """The typed values, and for a column that keeps it the text of the invalid cells, by name."""
        cells = _normalize_array(cells)
        if column.kind in ("number", "result") and _is_numeric(cells.type):
            numbers = {column.name: cells.cast(pa.float64(), safe=False)}
            return numbers | ({column.text_name: pa.nulls(len(cells), pa.string())} if column.text_name else {})
        encoded = cells.dictionary_encode()
        texts = self._clean_texts(column, encoded.dictionary)
        if column.kind not in _PARSE_ERRORS:
            # DuckDB stores a dictionary array twice as fast as the equivalent string array.
            indices = pa.array(np.arange(len(texts), dtype=np.int32), mask=np.asarray(texts.is_null()))
            return {column.name: pa.DictionaryArray.from_arrays(indices.take(encoded.indices), texts.fill_null(""))}
        cell_counts = np.bincount(encoded.indices.drop_null(), minlength=len(texts))
        values = self._parse_distinct(column, texts, cell_counts)
        invalid_texts = pc.if_else(values.is_null(), texts, None).take(encoded.indices)
        if column.kind in ("number", "result") and invalid_texts.null_count < len(cells):
            self._check_signs(column, invalid_texts, lines)
        self.value_counts[column] += int(cell_counts[np.asarray(texts.is_valid())].sum())
        if column.kind != "result" and invalid_texts.null_count < len(cells):
            self.invalid_counts[column] += len(cells) - invalid_texts.null_count
            self.first_invalid_lines.setdefault(column, lines.filter(invalid_texts.is_valid())[0].as_py())
        parsed = {column.name: values.take(encoded.indices)}
        return parsed | ({column.text_name: invalid_texts} if column.text_name else {})

    def _check_signs(self, column: Column, invalid_texts: pa.Array, lines: pa.Array) -> None:
        is_signed = pc.match_substring_regex(invalid_texts, r"^(\(\d[\d.,]*\)|\d[\d.,]*-)$")
        if is_signed.true_count:
            raise InputError(
                f"{self.location}, line {lines.filter(is_signed)[0]}: `{column.name}` has a number in parentheses or "
                "with a trailing minus; write negative numbers with a leading minus"
            )

    def join_cells(self, column: Column, parts: list[pa.Array]) -> pa.Array:
        """One value from several cells: a composite id, a year, month and day, or a date and a time of day."""
        texts = [self._clean_texts(Column(column.name, "id"), _normalize_array(part)) for part in parts]
        if column.kind == "date" and len(parts) == 2:
            texts.append("1")
        return pc.binary_join_element_wise(*texts, " " if column.kind == "timestamp" else "-")

    def _clean_texts(self, column: Column, values: pa.Array) -> pa.Array:
        if column.kind == "id" and pa.types.is_floating(values.type):
            exact_limit = 2 ** (np.finfo(values.type.to_pandas_dtype()).nmant + 1)
            if any(abs(value) >= exact_limit or not value.is_integer() for value in values.drop_null().to_pylist()):
                raise RoundedIdError(self.location, column)
            values = values.cast(pa.int64())
        try:
            texts = values.cast(pa.string())
        except pa.ArrowException:
            raise InputError(f"{self.location}: `{column.name}` is of type {values.type}; export it as text") from None
        if column.kind == "code" and _is_numeric(values.type):
            check_numeric_codes(texts.to_pylist(), self.location)
        if column.kind == "verbatim":
            names = [unicodedata.normalize("NFC", text).strip(_PADDING) or None for text in texts.to_pylist()]
            return pa.array(names, pa.string())
        # ="0010" and '0010 prevent a spreadsheet from converting text to a number.
        texts = pc.utf8_trim(texts, _PADDING + "=\"'")
        if column.kind == "id" and pc.any(pc.match_substring_regex(texts, r"\d(\.0+|[eE]\+\d+)$")).as_py():
            texts = pa.array([text and self._restore_id(text, column) for text in texts.to_pylist()], pa.string())
        # `None` is a category of some results, such as an oxygen device.
        is_null = pc.and_(
            pc.is_in(texts, _NULL_MARKERS), pc.not_equal(texts, "None" if column.kind == "result" else " ")
        )
        return pc.if_else(is_null, None, texts)

    def _restore_id(self, text: str, column: Column) -> str:
        """pandas writes the id 12 as 12.0. R writes 100000 as 1e+05, but only where that is shorter and exact."""
        if re.fullmatch(r"-?\d([.,]\d+)?[eE]\+\d+", text):
            if abs(number := float(text.replace(",", "."))) < 1e11 and len(text) < len(digits := f"{number:.0f}"):
                return digits
            raise RoundedIdError(self.location, column)
        if re.fullmatch(r"-?\d{16,}\.0+", text):
            raise RoundedIdError(self.location, column)
        return re.sub(r"^(-?\d+)\.0+$", r"\1", text)

    def _parse_distinct(self, column: Column, texts: pa.Array, cell_counts: np.ndarray) -> pa.Array:
        if column.kind not in ("number", "result"):
            return pa.array(self._parse_texts(column, texts.to_pylist(), cell_counts), get_arrow_type(column))
        # Arrow parses the usual notation 50 times as fast as Python.
        is_plain = pc.match_substring_regex(texts, _PLAIN_NUMBER).fill_null(False)
        has_point = pc.and_(is_plain, pc.match_substring(texts, ".").fill_null(False))
        self.proof_counts["point"] += int(cell_counts[np.asarray(has_point)].sum())
        is_other = pc.invert(is_plain)
        others = self._parse_texts(column, texts.filter(is_other).to_pylist(), cell_counts[np.asarray(is_other)])
        numbers = pc.if_else(is_plain, texts, None).cast(pa.float64())
        return pc.replace_with_mask(numbers, is_other, pa.array(others, pa.float64()))

    def _parse_texts(self, column: Column, texts: list[str | None], cell_counts: np.ndarray) -> list[Any]:
        order = self.source.date_order
        parsers: dict[str, Callable[[str], Any]] = {
            "date": lambda text: parse_date(text, order),
            "timestamp": lambda text: parse_timestamp(text, order),
            "year": lambda text: parse_year(text, order),
            "sex": self._replace_sex_code,
        }
        # A result beyond an assay's limit, such as <0.5, is still a measurement.
        parse = parsers.get(column.kind, lambda text: parse_number(text.lstrip("<>≤≥= ")))
        values = [text and parse(text) for text in texts]
        convention = _DATE_ORDER if column.kind in parsers else _DECIMAL_MARK
        first, second = convention.choices
        ambiguous = {index: value for index, value in enumerate(values) if isinstance(value, AmbiguousValue)}
        for index, value in ambiguous.items():
            self.convention_columns[convention].add(column.name)
            if None in value:
                self.proof_counts[second if value.first is None else first] += int(cell_counts[index])
                continue
            has_comma = "," in str(texts[index])
            if convention is _DECIMAL_MARK:
                self.grouped_counts["point" if has_comma else "comma"] += int(cell_counts[index])
            if convention is _DATE_ORDER or has_comma:
                self.ambiguous_conventions.add(convention)
        choice = getattr(self.source, convention.setting) or (second if self.proof_counts[second] else first)
        for index, value in ambiguous.items():
            self.applied_choices.add(choice)
            if convention is _DECIMAL_MARK and None in value:
                values[index] = value[value.first is None]
            else:
                values[index] = value[choice == second] if choice in convention.choices else None
        return [value and self._localize(value, column) for value in values] if column.kind == "timestamp" else values

    def _localize(self, timestamp: datetime, column: Column) -> datetime:
        """Arrow stores an aware timestamp as UTC, so that elapsed hours are right when the clocks change."""
        self.timestamp_columns.setdefault(timestamp.tzinfo is not None, column.name)
        zone = self.source.time_zone
        return timestamp.replace(tzinfo=ZoneInfo(zone)) if zone and not timestamp.tzinfo else timestamp

    def _replace_sex_code(self, text: str) -> str | None:
        """Words are left for SQL to interpret. A number that `source.sex_codes` does not list is invalid."""
        codes, code = self.source.sex_codes, text.casefold().removesuffix(".0")
        if codes and code in (codes.female.casefold(), codes.male.casefold()):
            return "F" if code == codes.female.casefold() else "M"
        return None if re.fullmatch(r"-?\d+|true|false", code) else text

    def resolve_locale(self) -> dict[str, str]:
        """After the last batch: raise if the file is ambiguous, or return the settings with which to reread it."""
        corrections = {}
        for convention in (_DATE_ORDER, _DECIMAL_MARK):
            setting, (first, second), question = convention
            proven = {choice for choice in (first, second) if self.proof_counts[choice]}
            # A stray 36,6 must not turn every 7.350 of a file into 7350.
            outnumbered = {choice for choice in proven if self.grouped_counts[choice] > self.proof_counts[choice]}
            if configured := getattr(self.source, setting):
                if proven - outnumbered and configured not in proven:
                    raise InputError(f"{self.location} contradicts `source.{setting}: {configured}` on {question}")
                continue
            advice = f"set `source.{setting}` to {first} or {second}"
            names = ", ".join(f"`{name}`" for name in sorted(self.convention_columns[convention]))
            if len(proven) == 2:
                raise InputError(
                    f"{self.location}: rows differ on {question} in {names}; write them one way, or {advice}"
                )
            if outnumbered:
                raise InputError(
                    f"{self.location}: most separators in {names} could mark either "
                    f"decimals or thousands, and too few cells determine {question}; {advice}"
                )
            if not proven and convention in self.ambiguous_conventions:
                raise InputError(f"{self.location}: nothing in {names} determines {question}; {advice}")
            if second in proven and first in self.applied_choices:
                corrections[setting] = second
        return corrections

    def check_invalid_counts(self) -> None:
        """A few invalid cells are rejected with their rows. Half of a column means that its notation is unknown."""
        for column, count in self.invalid_counts.items():
            if column.strict or count >= self.value_counts[column] / 2:
                lines = f"line {self.first_invalid_lines[column]}{'' if column.strict else ' and most others'}"
                raise InvalidColumnError(
                    f"{self.location}, {lines}: `{column.name}` {_PARSE_ERRORS[column.kind]}", column
                )


def _normalize_array(cells: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if pa.types.is_null(cells.type):
        return cells.cast(pa.string())
    return pc.if_else(pc.is_finite(cells), cells, None) if pa.types.is_floating(cells.type) else cells


def _is_numeric(data_type: pa.DataType) -> bool:
    return pa.types.is_integer(data_type) or pa.types.is_floating(data_type) or pa.types.is_decimal(data_type)
