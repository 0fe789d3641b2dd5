"""What made this report: settings, input files and versions."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from littlefox.config import Study
from littlefox.core.hashing import hash_values
from littlefox.core.version import __version__
from littlefox.reporting.content import Items, Section, Table
from littlefox.reporting.data import Query, ReportData, Warehouse, iter_rows
from littlefox.stats.suppression import bucket_count

_NAMED_BY_ID = r"(?i)p?\d+\..*"


def _query_files(warehouse: Warehouse) -> pd.DataFrame:
    """Sizes are omitted, and so are the names and number of files that may be one per stay: each counts people."""
    files = warehouse.query("select file_name, sha256 from raw.input_files")
    is_numbered = files["file_name"].astype(str).str.fullmatch(_NAMED_BY_ID)
    checksums = list(files.loc[is_numbered, "sha256"])
    pooled = [("All numbered files together", hash_values(checksums))] if checksums else []
    return pd.DataFrame([*iter_rows(files[~is_numbered]), *pooled], columns=["File", "SHA-256"])


_FILES = Query(_query_files, requires="raw.input_files")
_TRAINING = Query("select finished_at, versions from results.provenance")


def build_section(data: ReportData) -> Section:
    versions = {name: version(name) for name in ("dbt-core", "duckdb", "great-expectations")}
    versions["littlefox"] = __version__
    text = f"Every random draw follows from seed {data.study.seed}."
    for run in iter_rows(data.get_table(_TRAINING)):
        versions = json.loads(run.versions)
        text += f" The models were fitted at {run.finished_at:%H:%M UTC on %Y-%m-%d}."
    settings = pd.DataFrame(_flatten_settings(_dump_settings(data.study)), columns=["Setting", "Value"])
    items: Items = [
        text,
        Table("settings", "Settings, defaults included", settings),
        Table("input_files", "Input files", data.get_table(_FILES)),
        Table("versions", "Software", pd.DataFrame(sorted(versions.items()), columns=["Package", "Version"])),
    ]
    return Section("provenance", "Provenance", items)


def _dump_settings(study: Study) -> dict[str, Any]:
    demo_settings = {name for var, name in study.source.get_dbt_var_paths().items() if var.startswith("littlefox_demo")}
    unused = set() if study.source.format == "demo" else demo_settings
    settings = study.model_dump(exclude={"output": True, "resources": True, "source": unused})
    # The demo's size is the total of the attrition table's first step.
    for size in {"people", "stays"} & set(settings["source"]):
        settings["source"][size] = bucket_count(settings["source"][size], study.small_count)
    return settings


def _flatten_settings(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten_settings(value, f"{prefix}{key}.")
        elif value is not None and value != []:
            yield f"{prefix}{key}", _format_setting(value)


def _format_setting(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_format_setting, value))
    # A file's parent directories name the machine and its user.
    return value.name if isinstance(value, Path) else json.dumps(value) if isinstance(value, bool) else str(value)
