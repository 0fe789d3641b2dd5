"""Reading a user's code lists and feature files as written. The model int_code_list_entries interprets the entries."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic import TypeAdapter, ValidationError

from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.sources.code_validation import ICD9_SYSTEM_HINT, check_stripped_codes
from littlefox.sources.readers.delimited import read_lines
from littlefox.sources.readers.layout import WORKBOOKS, Column, MissingColumnError, Table
from littlefox.sources.readers.tables import read_rows

type Entry = dict[str, Any]

_CODE = Column("code", "code", aliases=("codes", "icd_code", "icd", "prefix", "concept_code", "diagnosis_code"))
_SYSTEM = Column("code_system", aliases=("system", "vocabulary", "vocabulary_id", "icd_version"), required=False)
_CONCEPT = Column("concept_id", "id")
_FLAGS = (
    Column("include_descendants", aliases=("descendants",), required=False),
    Column("is_excluded", aliases=("exclude", "excluded"), required=False),
)
_CODE_LAYOUTS = ((_CODE, _SYSTEM, replace(_CONCEPT, required=False), *_FLAGS), (_CONCEPT, *_FLAGS))
_BLOCK_COLUMNS = (
    Column("block_id", "verbatim", aliases=("block",)),
    Column("name", "verbatim", aliases=("block_name",), required=False),
    Column("chapter", "verbatim", required=False),
)
_PHECODE_MAP = Table(
    "",
    (
        Column("phecode", "verbatim"),
        _CODE,
        replace(_SYSTEM, aliases=(*_SYSTEM.aliases, "flag"), required=True),
        Column("name", "verbatim", aliases=("phecode_string",), required=False),
        Column("chapter", "verbatim", aliases=("phecode_category", "category"), required=False),
    ),
)
_WHOLE_ICD_CODE = re.compile(r"(?:[A-Z]\d[0-9A-Z]|QA0|E?\d{3})(?:\.?[0-9A-Z]{1,4})?[*+†]?", re.IGNORECASE)
# More than this is a damaged file, as when a spreadsheet has dropped the leading zeros.
_MAX_MALFORMED_CODES = 5
_RANGE_MARK = r"(?:[-\u2010-\u2014\u2212]| (?i:to|through) )"
_FLAG_TYPE: TypeAdapter[bool | None] = TypeAdapter(bool | None)
_TEXT_FIELDS = ("source_name", "location", "block_id", "name", "chapter", "code_system", "code", "concept_id")


def read_code_setting(value: str | Path | list[str], setting: str, text: FileSettings) -> list[Entry]:
    """The entries of a setting that is a file or a list of codes. A bundled list is a seed, and has none here."""
    if isinstance(value, str) or value == []:
        return []
    if isinstance(value, list):
        entries = [{"location": f"{setting}, item {number}", "code": code} for number, code in enumerate(value, 1)]
        return _check_entries(entries, setting)
    if value.suffix.lower() == ".json":
        return _read_concept_set(value, text)
    try:
        entries = _read_entries(value, (Column("person_id", "id", required=False),), text)
    except MissingColumnError:
        return _read_headerless_entries(value, text)
    if any(entry["person_id"] for entry in entries):
        raise InputError(f"{setting}: {value} lists people; a table of events belongs in `cohort.outcome_events`")
    return entries


def read_feature_file(path: Path, text: FileSettings) -> list[Entry]:
    if path.suffix.lower() == ".json":
        return [entry | {"block_id": path.stem} for entry in _read_concept_set(path, text)]
    try:
        return _read_entries(path, _BLOCK_COLUMNS, text)
    except MissingColumnError as error:
        try:
            return _read_phecode_map(path, text)
        except MissingColumnError:
            raise error from None


def build_entry_table(entries: list[Entry]) -> pa.Table:
    types = dict.fromkeys(_TEXT_FIELDS, pa.string()) | {flag.name: pa.bool_() for flag in _FLAGS}
    table = pa.Table.from_pylist(entries, pa.schema(types))
    return table.append_column("entry_number", pa.array(range(len(entries)), pa.int64()))


def _read_entries(path: Path, columns: tuple[Column, ...], text: FileSettings) -> list[Entry]:
    with_codes, with_concepts = (Table("", (*columns, *layout)) for layout in _CODE_LAYOUTS)
    try:
        rows = read_rows(path, with_codes, text)
    except MissingColumnError as error:
        try:
            rows = read_rows(path, with_concepts, text)
        except MissingColumnError:
            raise error from None
    entries = [
        row | {"location": f"{path}, line {row['source_row']}"}
        for row in rows
        if not (row.get("code") or row.get("code_system") or row.get("block_id") or "").startswith("#")
    ]
    return _check_entries(entries, str(path))


def _read_phecode_map(path: Path, text: FileSettings) -> list[Entry]:
    """A published map of phecodes. It lists whole codes, which are not prefixes."""
    entries = read_rows(path, _PHECODE_MAP, text)
    for entry in entries:
        entry.update(
            block_id=entry["phecode"], location=f"{path}, line {entry['source_row']}", include_descendants=False
        )
    malformed = [entry for entry in entries if not _WHOLE_ICD_CODE.fullmatch(entry["code"] or "")]
    if 0 < len(malformed) <= _MAX_MALFORMED_CODES:
        skipped = {entry["source_row"]: entry["code"] for entry in malformed}
        names = ", ".join(f"`{code or ''}` on line {line}" for line, code in skipped.items())
        progress.log_info(f"load: {path}: skipped {len(skipped)} of {len(entries):,} codes as malformed: {names}")
        entries = [entry for entry in entries if entry["source_row"] not in skipped]
    return _check_entries(entries, str(path))


def _read_concept_set(path: Path, text: FileSettings) -> list[Entry]:
    """A concept set expression, as ATLAS exports it."""
    try:
        content = json.loads("\n".join(read_lines(path, text, limit=16 << 20)))
        items = content if isinstance(content, list) else content.get("expression", content)["items"]
        entries = [
            {
                "location": f"{path}, item {number}",
                "concept_id": str(item["concept"]["CONCEPT_ID"]),
                "code": str(item["concept"].get("CONCEPT_CODE") or "") or None,
                "code_system": str(item["concept"].get("VOCABULARY_ID") or "unstated"),
                "include_descendants": item.get("includeDescendants", False),
                "is_excluded": item.get("isExcluded"),
            }
            for number, item in enumerate(items, 1)
        ]
    except ValueError, KeyError, TypeError, AttributeError:
        raise InputError(
            f"{path} is not an ATLAS concept set expression: JSON with `items`, each with a `concept.CONCEPT_ID`"
        ) from None
    return _check_entries(entries, str(path))


def _read_headerless_entries(path: Path, text: FileSettings) -> list[Entry]:
    """A file with no header holds nothing but codes and # comments."""
    error = InputError(f"{path} needs a header with a column `code` or `concept_id`, or nothing but codes in it")
    if path.suffix.lower() in (*WORKBOOKS, ".parquet", ".pq"):
        raise error
    entries = [
        {"location": f"{path}, line {number}", "code": code}
        for number, line in enumerate(read_lines(path, text, limit=16 << 20), 1)
        for code in re.findall(r"[^\s,;|\"'\x1a]+", re.sub(rf" *{_RANGE_MARK} *(?=\w)", "-", line.partition("#")[0]))
    ]
    if not all(re.fullmatch(r"[A-Za-z]?\d[\w.*%?-]*", entry["code"]) for entry in entries):
        raise error
    return _check_entries(entries, str(path))


def _check_entries(entries: list[Entry], source_name: str) -> list[Entry]:
    if not entries:
        raise InputError(f"{source_name} lists no codes")
    written = {(entry.get("code_system"), entry.get("code")) for entry in entries if not entry.get("concept_id")}
    codes = [
        bound.strip().rstrip(".xX*%?_")
        for code_system, code in written
        if re.search(ICD9_SYSTEM_HINT, code_system or "9")
        # The end of a range may be abbreviated, as in I60-64.
        for bound in re.split(_RANGE_MARK, code or "")[:1]
        if not re.match(r"\d\d?[xX*%?_]", bound)
    ]
    check_stripped_codes(codes, source_name, allow_prefixes=True)
    for entry in entries:
        entry.update(_parse_flags(entry), source_name=source_name)
    return entries


def _parse_flags(entry: Entry) -> Entry:
    flags = {}
    for flag in _FLAGS:
        if isinstance(entry.get(flag.name), bool | None):
            continue
        try:
            flags[flag.name] = _FLAG_TYPE.validate_python(entry.get(flag.name))
        except ValidationError:
            raise InputError(f"{entry['location']}: `{flag.name}` is not true or false") from None
    return flags
