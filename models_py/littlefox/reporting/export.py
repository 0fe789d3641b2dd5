"""The report's figures and tables as files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from littlefox.core.names import normalize_name
from littlefox.reporting.content import Section, Table
from littlefox.reporting.figure import Figure
from littlefox.reporting.formatting import BLANK, DASH, MINUS

_NUMBER = rf"[-{MINUS}]?(?:(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?|inf)"
_VALUE, _LOW, _HIGH, _PERCENT, _SD = (f"(?P<{part}>{_NUMBER})" for part in ("value", "low", "high", "percent", "sd"))
_RANGE = f"{_LOW}(?:{DASH}| to ){_HIGH}"
_CELL_FORMS = [
    *("", BLANK, _VALUE, f"{_PERCENT}%", f"[≤<]{_HIGH}", f">{_LOW}", _RANGE),
    *(rf"{_VALUE} \({detail}\)" for detail in (_RANGE, f"{_PERCENT}%", _SD)),
]
_SYMBOL_NAMES = str.maketrans({"≤": " up to ", ">": " over ", "<": " under "})
# A spreadsheet that is set to another delimiter starts a new cell inside this one.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@])")
# A later line that is a comment stays, unless it has the punctuation with which a formula calls a function or program.
_SQL_FORMULA = re.compile(r"^(?=\s*[=+\-@])|(?<=[;\t\r\n])(?=\s*[=+\-@])(?!\s*--[^(|!;\t\r\n]*(?:\r?\n|$))")


def render_files(sections: Iterable[Section]) -> dict[str, bytes]:
    """Each file's content, by its path in the output directory."""
    files = {}
    for item in (item for section in sections for item in section.items if item):
        if isinstance(item, Figure):
            files[f"figures/{item.name}.svg"] = item.svg().encode()
            files[f"figures/{item.name}.png"] = item.png()
        elif isinstance(item, Table):
            columns = (_format_column(name, cells) for name, cells in item.rows.items())
            files[f"tables/{item.name}.csv"] = _render_csv(columns)
    return files


def render_numeric_csv(table: Table) -> bytes:
    """`table` with each number in a column of its own. They are read from its cells, so no digit is added to those."""
    columns, numeric_columns = [], table.numeric_columns
    for heading, cells in table.rows.items():
        name = normalize_name(str(heading).removesuffix(" (95% CI)").translate(_SYMBOL_NAMES)) or str(heading)
        parsed = [_parse_cell(cell) for cell in cells] if heading in numeric_columns else [None]
        if None in parsed:
            columns.append(_format_column(name, cells))
            continue
        for part in ("value", "sd", "percent", "low", "high"):
            numbers = [cell.get(part, "") if cell else "" for cell in parsed]
            if any(numbers) or (part == "value" and not any(cell and "percent" in cell for cell in parsed)):
                columns.append(_format_column(name if part == "value" else f"{name}_{part}", numbers))
    return _render_csv(columns)


def _parse_cell(cell: str) -> dict[str, str] | None:
    match = next(filter(None, (re.fullmatch(form, cell) for form in _CELL_FORMS)), None)
    return match and match.groupdict() | ({"low": "0"} if cell.startswith("≤") else {})


def _render_csv(columns: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(zip(*columns, strict=True))
    # Without the byte order mark, Excel reads "≤20" in the machine's legacy encoding.
    return text.getvalue().encode("utf-8-sig")


def _format_column(name: object, cells: Iterable[object]) -> list[str]:
    if name == "SQL":
        # An empty comment stops a formula, and the statement still runs.
        return ["SQL", *(_SQL_FORMULA.sub("/**/", str(cell)) for cell in cells)]
    return [_format_cell(str(cell)) for cell in (name, *cells)]


def _format_cell(text: str) -> str:
    if re.fullmatch(_NUMBER, text):
        return text.replace(",", "").replace(MINUS, "-")
    return "" if text == BLANK else _FORMULA.sub(r"\1'", text)
