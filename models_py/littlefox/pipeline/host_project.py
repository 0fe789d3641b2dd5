"""`source.format: dbt`: using the marts that the user's own dbt project built, where they are."""

import json
import re
from functools import reduce
from pathlib import Path
from typing import Any

from littlefox.config import NoiseStudy, Study
from littlefox.config.source_files import FileSettings
from littlefox.core.errors import InputError
from littlefox.core.version import __version__
from littlefox.sources.user_tables import get_file_settings
from littlefox.storage.connections import open_external_engine
from littlefox.storage.engine import Engine

# The var that names the host's model for each setting that names a file in a study of its own.
_MODEL_VARS = {
    "cohort.outcome": "littlefox_outcome_codes",
    "cohort.outcome_events": "littlefox_outcome_events",
    "cohort.exclude_features": "littlefox_excluded_codes",
    "features": "littlefox_feature_codes",
    "source.gem": "littlefox_gem",
    "noise.error_rates": "littlefox_error_rates",
    "correction.chart_review": "littlefox_chart_review",
}


def read_built_settings(study: Study) -> dict[str, Any]:
    """The settings that the marts were built with, nested as in a study file. A host model's name stands for a file."""
    try:
        with open_external_engine(study, read_only=True) as engine:
            built = _read_vars(engine, study)
    except InputError:
        # Stored results still open, and the build stage reports the cause.
        return {}
    current, paths = study.get_dbt_vars(), study.get_dbt_var_paths()
    values = {paths[name]: value for name, value in built.items() if name in paths and value != current[name]}
    if isinstance(study, NoiseStudy):
        models = {path: Path(built[name]) for path, name in _MODEL_VARS.items() if built.get(name)}
        bundled = (
            [built["littlefox_features"]]
            if isinstance(built["littlefox_features"], str)
            else built["littlefox_features"]
        )
        features = [*bundled, *filter(None, [models.get("features")])]
        values |= models | ({"features": features} if features else {})
    settings: dict[str, Any] = {}
    for path, value in values.items():
        *sections, name = path.split(".")
        reduce(lambda parent, section: parent.setdefault(section, {}), sections, settings)[name] = value
    return settings


def check_host_marts(study: Study) -> Any:
    """Refuse marts that do not match the study or their own inputs, and return what identifies them."""
    _check_unused_settings(study)
    with open_external_engine(study, read_only=True) as engine:
        built = _read_vars(engine, study)
        if built.get("littlefox_version") != __version__:
            raise InputError(f"the marts were built by another release; use the package {__version__}, and build again")
        _check_settings(study, built)
        _check_outcome_codes(engine, study)
        _check_rare_codes(engine, study, built)
        sql = f"select * from intermediate.int_{study.mart_prefix}_{{}}_inputs order by model_name"
        stored, current = (engine.query_arrow(sql.format(state)).to_pylist() for state in ("built", "current"))
    if names := [row["model_name"] for row in current if row not in stored]:
        raise InputError(f"the marts are older than the models {', '.join(names)}; run `dbt build` in your project")
    return [built, stored]


def _read_vars(engine: Engine, study: Study) -> dict[str, Any]:
    rows = engine.query_arrow(f"select name, value from marts.{study.mart_prefix}_settings order by name").to_pylist()
    return {row["name"]: json.loads(row["value"]) for row in rows}


def _check_unused_settings(study: Study) -> None:
    if isinstance(study, NoiseStudy):
        names = [name for name, path in get_file_settings(study) if path.is_file() and name != "cohort.outcome"]
        names += ["cohort.exclude_features"] * bool(isinstance(codes := study.cohort.exclude_features, list) and codes)
    else:
        given = {"split": study.split.train or study.split.test, "source.variables": study.source.variables}
        names = [name for name, value in given.items() if value]
    for name in names + ["engine"] * (study.engine != "duckdb"):
        advice = f"; name a model in the var {_MODEL_VARS[name]} instead" if name in _MODEL_VARS else ""
        raise InputError(f"{name}: no effect with `source.format: dbt`, whose marts are already built{advice}")


def _check_settings(study: Study, built: dict[str, Any]) -> None:
    expected, paths = study.get_dbt_vars(), study.get_dbt_var_paths() | {"littlefox_features": "features"}
    if expected.get("littlefox_icu_features") and not built["littlefox_icu_features"]:
        raise InputError("models: xgboost and ensemble need the var `littlefox_icu_features: true` in your dbt project")
    if built.get("littlefox_features") == [] and not built["littlefox_feature_codes"]:
        built = built | {"littlefox_features": ["icd10_sections"]}
    if names := [
        f"`{paths[name]}: {json.dumps(value)}`"
        for name, value in built.items()
        if name in paths and value != "auto" and _normalize_value(value) != _normalize_value(expected[name])
    ]:
        raise InputError(f"your dbt project built the marts with {', '.join(names)}; remove these from the study file")


def _normalize_value(value: Any) -> set[str]:
    return set(map(str, value if isinstance(value, list) else [value]))


def _check_rare_codes(engine: Engine, study: Study, built: dict[str, Any]) -> None:
    """A block that is named after a code of the data must have more people than `small_count`."""
    is_too_low = int(built.get("littlefox_rare_code_people", study.small_count)) < study.small_count
    if is_too_low and engine.query_arrow("select 1 from intermediate.int_recorded_blocks limit 1"):
        raise InputError(f"small_count: set the var `littlefox_rare_code_people: {study.small_count}`, and build again")


def _check_outcome_codes(engine: Engine, study: Study) -> None:
    outcome = study.cohort.outcome if isinstance(study, NoiseStudy) else None
    if isinstance(outcome, list) or (isinstance(outcome, Path) and outcome.is_file()):
        from littlefox.sources.code_lists import build_entry_table, read_code_setting

        entries = read_code_setting(outcome, "cohort.outcome", FileSettings(encoding=study.source.encoding))
        sql = "select code from staging.stg_code_lists where list_name = 'outcome_codes'"
        given, built = (
            {re.sub(r"[\s.]", "", str(code).upper()) for code in table["code"].to_pylist()}
            for table in (build_entry_table(entries), engine.query_arrow(sql))
        )
        if given != built:
            raise InputError("cohort.outcome lists other codes than your dbt project built the cohort with; remove it")
