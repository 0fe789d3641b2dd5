"""Finding a table's header among the first rows of a file, and matching its cells to columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.sources.readers import name_hints
from littlefox.sources.readers.layout import TITLE_ROWS, Column, MissingColumnError, Table, is_ignored
from littlefox.sources.readers.name_hints import compact_name

type Indices = dict[Column, tuple[int, ...]]
"""The cells that make each column. Several cells are joined into one value."""

# Other checks report these columns when they are absent and needed.
_UNCHECKED_COLUMNS = ("time", "admitted_at", "position")


@dataclass
class Header:
    row: int
    """Counted from 0."""
    names: Sequence[str]
    indices: Indices
    repetitions: list[tuple[int, Indices]] = field(default_factory=list)
    """For a file with DX1 to DXn: each position, and the cells that replace those of `indices` there."""
    synonyms: list[tuple[Column, int]] = field(default_factory=list)
    """Cells that have another name of a timestamp column, and must agree with it."""

    def list_used_cells(self) -> dict[int, Column]:
        groups = [self.indices, *(indices for _, indices in self.repetitions)]
        cells = {index: column for group in groups for column, indices in group.items() for index in indices}
        return cells | {index: column for column, index in self.synonyms}

    def list_unused_names(self) -> list[str]:
        used = self.list_used_cells()
        names = [name.strip() for name in self.names]
        while names and not names[-1]:
            names.pop()
        return [name or f"(column {index + 1})" for index, name in enumerate(names) if index not in used]


def match_header(rows: Sequence[Sequence[str]], table: Table, source: FileSettings, use_hints: bool = False) -> Header:
    """The first row that names every required column, or else the row that names the most."""
    best = Header(0, [], {})
    for row, names in enumerate(rows):
        header = _match_row(Header(row, names, {}), table, source, use_hints)
        if not list_missing_columns(header, table, source):
            return header
        best = max(best, header, key=lambda candidate: len(candidate.indices))
    return best


def list_missing_columns(header: Header, table: Table, source: FileSettings) -> list[Column]:
    mapping = source.columns.get(table.name, {})
    present = {name for column in header.indices for name in (column.name, column.fallback_for)}
    return [
        column
        for column in table.columns
        if (column not in header.indices if column.name in mapping else column.required and column.name not in present)
    ]


def find_header(rows: Sequence[Sequence[str]], table: Table, source: FileSettings, location: str) -> Header:
    """The header of `table`. The rows before it are titles."""
    if not any(cell.strip() for row in rows for cell in row):
        raise InputError(f"{location} is empty")
    header = match_header(rows, table, source)
    if missing := list_missing_columns(header, table, source):
        # The file's own names are not quoted: without a header they would be a patient's values.
        names = [name for column in missing for name in _get_mapped_names(column, table, source) or [column.name]]
        advice = f"; if it has another name, set `source.columns.{table.name}.{missing[0].name}`" if table.name else ""
        raise MissingColumnError(
            f"{location} has no column {', '.join(f'`{name}`' for name in names)} in a header among its first "
            f"{TITLE_ROWS} lines{advice}"
        )
    location = f"{location}, line {header.row + 1}"
    compact_names = list(map(compact_name, header.names))
    for index, column in header.list_used_cells().items():
        if compact_names.count(compact_names[index]) > 1 and not _has_unique_name(header, index, column, table, source):
            raise InputError(f"{location}: two columns are called `{column.name}`")
    if table.other_columns:
        taken = {name.casefold() for name in ("source_file", "source_row", *(column.name for column in table.columns))}
        used = header.list_used_cells()
        for index, name in enumerate(map(str.strip, header.names)):
            if name and index not in used and not is_ignored(name, source):
                if name.casefold() in taken:
                    raise InputError(f"{location}: two columns are called `{name}`; rename one")
                taken.add(name.casefold())
                header.indices[Column(name, table.other_columns, required=False)] = (index,)
    return header


def check_unused_columns(header: Header, table: Table, source: FileSettings, location: str) -> None:
    """Stop if an unused column looks like an absent optional column, or like another diagnosis code."""
    unused = [name for name in header.list_unused_names() if not is_ignored(name, source)]
    for column in table.columns:
        suspects = [name for name in unused if name_hints.suggests_column(name, column.name)]
        setting = f"source.columns.{table.name}.{column.name}"
        if column.repeats and not isinstance(source.columns.get(table.name, {}).get(column.name), list):
            # A column that is called only `diagnosis`, beside a code, is its description.
            suspects = [name for name in suspects if compact_name(name) != "diagnosis"]
            advice = f"list every code column in `{setting}`"
        elif column not in header.indices and not column.fallback_for and column.name not in _UNCHECKED_COLUMNS:
            advice = f"set `{setting}` to its name"
        else:
            continue
        if suspects:
            raise InputError(
                f"{location}: the column `{suspects[0]}` looks like `{column.name}` but is not read; {advice}, "
                "or add it to `source.ignore`"
            )


def _get_mapped_names(column: Column, table: Table, source: FileSettings) -> list[str]:
    names = source.columns.get(table.name, {}).get(column.name, [])
    return [names] if isinstance(names, str) else names


def _has_unique_name(header: Header, index: int, column: Column, table: Table, source: FileSettings) -> bool:
    """Whether `source.columns` spells the cell's name exactly, as it must to tell `Neut %` from `Neut #`."""
    name = header.names[index].strip()
    return name in _get_mapped_names(column, table, source) and list(map(str.strip, header.names)).count(name) == 1


def _match_row(header: Header, table: Table, source: FileSettings, use_hints: bool) -> Header:
    cells = {index: name.strip() for index, name in enumerate(header.names) if compact_name(name)}
    index_by_name = {compact_name(name): index for index, name in reversed(cells.items())}
    exact_index_by_name = {name: index for index, name in cells.items()}
    cells = {index: name for index, name in cells.items() if not is_ignored(name, source)}
    for column in table.columns:
        if mapped_names := _get_mapped_names(column, table, source):
            indices = [
                exact_index_by_name.get(name, index_by_name.get(compact_name(name), -1)) for name in mapped_names
            ]
            if -1 not in indices:
                header.indices[column] = tuple(indices)
            continue
        if any(present.name == column.fallback_for for present in header.indices):
            continue
        matches = [index_by_name.get(compact_name(name), -1) for name in (column.name, *column.aliases)]
        matches = list(dict.fromkeys(index for index in matches if index in cells))
        if column.kind == "timestamp":
            header.synonyms += [(column, index) for index in matches[1:]]
        if column.repeats and not matches:
            matches = [index for index, name in cells.items() if name_hints.is_ranked_diagnosis(name)]
        if use_hints and not matches:
            free_cells = [index for index in cells if index not in header.list_used_cells()]
            matches = [index for index in free_cells if name_hints.suggests_column(cells[index], column.name)]
        if matches:
            header.indices[column] = (matches[0],)
    for column in header.indices:
        if column.repeats:
            is_listed = isinstance(source.columns.get(table.name, {}).get(column.name), list)
            _add_repetitions(header, column, cells, is_listed)
    return header


def _add_repetitions(header: Header, column: Column, cells: dict[int, str], is_listed: bool) -> None:
    """Find every code column and its position. A date or code system that is numbered likewise goes with its code."""
    first = header.indices[column][0]
    if is_listed:
        positions = {index: position for position, index in enumerate(header.indices[column], 1)}
    else:
        series = [_list_series(first, cells) or [first]]
        for index, name in cells.items():
            if name_hints.is_ranked_diagnosis(name) and not any(index in indices for indices in series):
                series.append(_list_series(index, cells))
        if not name_hints.is_ranked_diagnosis(header.names[first]) and all(len(indices) == 1 for indices in series):
            # Beside one plain code column, `primary_dx` is more likely a flag than a code.
            return
        # A principal diagnosis, or the one unnumbered code column, precedes each numbered series.
        leading = [
            indices
            for indices in series
            if len(indices) == 1 and (name_hints.is_principal_diagnosis(header.names[indices[0]]) or first in indices)
        ]
        leading = sorted(leading, key=lambda indices: not name_hints.is_principal_diagnosis(header.names[indices[0]]))
        positions = {
            index: position
            for indices in series
            for position, index in enumerate(indices, 1 if indices in leading[:1] or not leading else 2)
        }
    if len(positions) == 1:
        return
    header.repetitions = [(position, {column: (index,)}) for index, position in positions.items()]
    header.repetitions.sort(key=lambda repetition: repetition[0])
    for other, indices in header.indices.items():
        if other != column and other.kind != "id" and len(paired := _list_series(indices[0], cells)) == len(positions):
            for (_, repetition), index in zip(header.repetitions, paired, strict=True):
                repetition[other] = (index,)


def _list_series(index: int, cells: dict[int, str]) -> list[int]:
    """The cells whose names differ from that of cell `index` only in their last number, in its order."""
    # The number in icd9_code is a version.
    pattern = re.compile(r"((?:.*icd(?:9|10)(?=\D))?.*?)(\d*)(\D*)")
    parts = {other: pattern.fullmatch(compact_name(name)) for other, name in cells.items()}
    keys = {other: (match[1] + match[3], int(match[2] or 0)) for other, match in parts.items() if match}
    return sorted((other for other in keys if index in keys and keys[other][0] == keys[index][0]), key=keys.__getitem__)
