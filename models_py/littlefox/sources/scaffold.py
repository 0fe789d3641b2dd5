"""`littlefox init`: a commented study file, with the format recognised from the names of the data's files."""

import json
import os
import re
from pathlib import Path
from typing import Any

from littlefox.config.source_files import FileSettings
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name
from littlefox.sources.formats import FORMATS
from littlefox.sources.readers.layout import DATABASES, WORKBOOKS, Table, get_table_stem

_HEADER = """\
# Check the data with `littlefox validate {name}`, then run the study with `littlefox run {name}`.
# Paths are relative to this file. Remove a leading # to change a setting; docs/settings.md lists them all.
study: {study}

source:
  format: {format}
"""
_FILE_EXAMPLES = {
    "files": '{{{table}: "export_*.csv"}}  # a table under another name',
    "columns": "{{{table}: {{{column}: PATIENT}}}}  # a column under another name",
    "ignore": '["*_old.csv"]  # files, sheets and columns to leave out',
    "date_order": "dmy  # how to read 03/04/2010, where a file does not determine it",
    "encoding": "windows-1252  # for text that is not UTF-8",
}
_SINGLE_VISIT = "  history: through_index  # each person has one date, so no diagnosis precedes the index date\n"
_SETTINGS = {
    "noise": """
cohort:
  outcome: adrd  # dementia; or your own file of code prefixes, with the columns code_system and code
  # min_age: 65
  # lookback_days: 1825  # use at most this much history
  # gap_days: 365  # leave out the days just before diagnosis, when the outcome may already show
  # exclude_features: [R41, "780.93"]  # early signs of the outcome

noise:
  # mechanisms: [ncar, undercoding, false_positives]
  # rates: [0.05, 0.1, 0.2]
  # replicates: 3
""",
    "missingness": """
# split: {train: [a], test: [b]}  # sites
# tasks: [mortality]
# models: [gru, xgboost]
""",
}
_FOOTER = """
# output: results  # the directory for the warehouse and the report
# small_count: 10  # suppress counts of people from 1 to this
"""


def write_study_file(data: Path | None, target: Path) -> str:
    """Write a study file for the data, or for the demo, and return its format."""
    study, format_name = detect_format(data) if data else ("noise", "demo")
    text = _HEADER.format(name=" ".join(target.name.split()), study=study, format=format_name)
    if data:
        # A JSON string is also a YAML one, whatever is in the path.
        text += f"  path: {json.dumps(_get_relative_path(target, data), ensure_ascii=False)}\n"
    settings = _SETTINGS[study]
    if data and (tables := tuple(table for table in FORMATS[study][format_name].tables if not table.is_skipped)):
        from littlefox.sources import proposals

        proposed = proposals.propose_source_settings(data, tables)
        text += _format_source_settings(proposed, tables)
        source = FileSettings(path=data, files=proposed.get("files", {}), columns=proposed.get("columns", {}))
        if proposals.has_numeric_sex(source, tables):
            progress.log_info("sex is coded as numbers; set `source.sex_codes`")
            text += "  # sex_codes: {female: 2, male: 1}  # required: check it against the data dictionary\n"
        if proposals.is_single_visit(source, tables):
            progress.log_info("each person has one date, so `cohort.history` is set to through_index")
            settings = settings.replace("  # min_age", _SINGLE_VISIT + "  # min_age")
    try:
        with target.open("x", encoding="utf-8") as file:
            file.write(text + settings + _FOOTER)
    except FileExistsError:
        raise InputError(f"{target} exists, so it is left unchanged; name another file with --to") from None
    except OSError as error:
        raise InputError(f"{target}: {error.strerror}") from None
    return format_name


def _format_source_settings(proposed: dict[str, Any], tables: tuple[Table, ...]) -> str:
    lines = []
    for name, value in proposed.items():
        lines.append(f"  {name}:  # proposed from the names in the data; check them")
        entries = value.items() if isinstance(value, dict) else []
        lines += [f"    {table}: {json.dumps(entry, ensure_ascii=False)}" for table, entry in entries] or [
            f"    - {table}" for table in value
        ]
    for name, example in _FILE_EXAMPLES.items():
        if name not in proposed:
            lines.append(f"  # {name}: {example.format(table=tables[1].name, column=tables[1].columns[0].name)}")
    return "".join(f"{line}\n" for line in lines)


def _get_relative_path(target: Path, data: Path) -> str:
    return data.as_posix() if data.is_absolute() else os.path.relpath(data.resolve(), target.resolve().parent)


def detect_format(data: Path) -> tuple[str, str]:
    if not data.exists():
        raise InputError(f"{data} does not exist")
    if data.suffix.lower() in DATABASES:
        return "noise", "omop"
    if data.suffix.lower() in WORKBOOKS:
        from littlefox.sources.readers.typed_files import list_sheets

        names = [normalize_name(sheet.member) for sheet in list_sheets(data, FileSettings())]
    else:
        names = [
            get_table_stem(path) or normalize_name(path.name) for path in (data.iterdir() if data.is_dir() else [data])
        ]
    for study, formats in FORMATS.items():
        for format_name, source_format in formats.items():
            if (pattern := source_format.name_pattern) and any(re.fullmatch(pattern, name) for name in names):
                return study, format_name
    from littlefox.sources.proposals import list_candidate_files

    for study in ("noise", "missingness"):
        if all(list_candidate_files(data, table) for table in FORMATS[study]["flat"].tables[:2]):
            return study, "flat"
    if data.is_dir() and sum(bool(get_table_stem(path)) for path in data.iterdir()) > 1:
        return "noise", "flat"
    raise InputError(
        f"{data} has no table called condition_occurrence, diagnoses or measurements, and none of the public data "
        "sets; run `littlefox init` alone, then set `source.format`, `source.path` and `source.files`"
    )
