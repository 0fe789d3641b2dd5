"""`littlefox predict` and `littlefox scenarios`: the commands of a missingness study that write patient-level files."""

import re
from pathlib import Path

import pandas as pd
from pyarrow import parquet

from littlefox.config import MissingnessStudy, Study
from littlefox.config.missingness import MissingnessSource
from littlefox.core.errors import InputError
from littlefox.core.files import write_atomically
from littlefox.core.names import normalize_name
from littlefox.pipeline import second_source
from littlefox.pipeline.runner import Pipeline, translate_resource_errors
from littlefox.sources.formats import FORMATS
from littlefox.storage.connections import open_engine
from littlefox.studies.missingness.external.scenarios import encode_table, export_scenarios
from littlefox.studies.missingness.saved_models import load_models
from littlefox.studies.missingness.scoring import score_stays
from littlefox.studies.missingness.tasks import read_tasks

_MARTS = "icu_model_inputs icu_scenario_inputs icu_task_stays icu_rejected_rows icu_attrition icu_observations"
_FEATURE_MARTS = "icu_stay_features icu_landmark_features icu_hourly_features"


def predict_stays(study: Study, directory: Path, source_format: str | None = None) -> pd.DataFrame:
    """The same dbt models build the new stays, from the saved scaling in place of their own."""
    study = _require_missingness(study, "predict")
    models, fitted = load_models(study)
    source = _describe_source(study, directory, source_format)
    new_study = study.copy_for_source(source, ".littlefox-predict", needs_labels=False)
    new_study.models = list(dict.fromkeys(model.name for model in models))
    marts = f"{_MARTS} {_FEATURE_MARTS * new_study.get_dbt_vars()['littlefox_icu_features']}".split()
    with (
        translate_resource_errors(new_study),
        second_source.build_models(new_study, marts, fitted),
        open_engine(new_study) as engine,
    ):
        return score_stays(engine, models, new_study.output)


def write_predictions(study: Study, directory: Path, path: Path, source_format: str | None) -> None:
    """An earlier file of predictions is replaced, and any other file is not."""
    if path.exists() and _read_column_names(path)[:5] != ["stay_id", "task", "model", "inputs", "risk"]:
        raise InputError(f"{path} exists and holds no predictions, so it is not overwritten; choose another --output")
    content = encode_table(predict_stays(study, directory, source_format), path.suffix)
    try:
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def write_scenarios(study: Study, directory: Path) -> list[Path]:
    study = _require_missingness(study, "scenarios")
    Pipeline(study).run("build")
    names = [model.task for model in study.external_models] or study.tasks
    with translate_resource_errors(study), open_engine(study, read_only=True) as engine:
        return export_scenarios(engine, read_tasks(engine, names), directory)


def _require_missingness(study: Study, command: str) -> MissingnessStudy:
    if not isinstance(study, MissingnessStudy):
        raise InputError(f"`littlefox {command}` needs a study file with `study: missingness`")
    return study


def _describe_source(study: MissingnessStudy, directory: Path, source_format: str | None) -> MissingnessSource:
    """The new stays are read with the settings of the study's source in their format, if it has one."""
    if not directory.exists():
        raise InputError(f"{directory} does not exist")
    formats = {name: entry for name, entry in FORMATS[study.study].items() if name not in ("demo", "dbt")}
    names = [normalize_name(path.stem) for path in (directory, *directory.glob("*"))]
    detected = [
        name for name, entry in formats.items() if any(re.fullmatch(entry.name_pattern or "", stem) for stem in names)
    ]
    own_formats = [source.format for source in (study.source, study.test_source) if source and source.format in formats]
    name = source_format or next(iter([*filter(detected.__contains__, own_formats), *detected, *own_formats]), "flat")
    if name not in formats:
        raise InputError(f"--format: {name} is not one of {', '.join(formats)}")
    known = (source for source in (study.source, study.test_source) if source and source.format == name)
    source = next(known, MissingnessSource(format=name))
    rules = {"variables": study.source.variables, "unknown_variables": study.source.unknown_variables}
    files = {table: file for table, file in source.files.items() if table != "labels" and not Path(file).is_absolute()}
    layout = {"path": directory.resolve(), "tables": {}, "files": files, "wide": [*set(source.wide) - {"labels"}]}
    return source.model_copy(update=rules | layout)


def _read_column_names(path: Path) -> list[str]:
    try:
        return parquet.read_schema(path).names if path.suffix == ".parquet" else [*pd.read_csv(path, nrows=0).columns]
    except ValueError, OSError:
        return []
