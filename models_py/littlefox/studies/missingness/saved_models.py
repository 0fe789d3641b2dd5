"""Saving and loading trained models as JSON, NumPy arrays and Parquet, none of which runs code when it is read."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet
from pydantic import BaseModel

from littlefox.config.missingness import MissingnessStudy
from littlefox.core.errors import InputError
from littlefox.core.managed_files import replace_managed_files
from littlefox.core.version import __version__
from littlefox.storage.engine import Engine
from littlefox.studies.missingness.estimators import ESTIMATORS, Ensemble
from littlefox.studies.missingness.models import Member, Model, Predictor

FORMAT_VERSION = 1
FITTED_RELATIONS = (
    "marts.icu_variables",
    "marts.icu_tasks",
    "intermediate.int_icu_categories",
    "intermediate.int_icu_variable_groups",
    "intermediate.int_icu_target_units",
    "marts.icu_type_ranks",
)
"""The dbt models with the tag `fitted`: all that SQL learns from the training stays."""


class _SavedMember(BaseModel):
    estimator: str
    weight: float
    columns: list[str]


class _SavedModel(BaseModel):
    task: str
    model: str
    inputs: str
    seed: int
    threshold: float
    intercept: float
    members: list[_SavedMember]


class _Version(BaseModel):
    format_version: int


class _Manifest(_Version):
    littlefox_version: str
    variable_rules: dict[str, Any]
    models: list[_SavedModel]


@dataclass(frozen=True)
class LoadedModel:
    task: str
    name: str
    inputs: str
    threshold: float
    predictor: Predictor


def save_models(study: MissingnessStudy, engine: Engine, models: list[Model]) -> None:
    files, entries = {}, []
    for index, model in enumerate(models):
        members, intercept = [], model.predictor.intercept
        for member_index, member in enumerate(model.predictor.members):
            members.append(_SavedMember(estimator=member.name, weight=member.weight, columns=member.columns))
            # `held_out` has a prediction for each held-out training stay.
            arrays = {name: array for name, array in member.fitted.items() if name != "held_out"}
            np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
            files[_get_weights_name(index, member_index)] = buffer.getvalue()
        values = {"seed": model.seed, "threshold": model.threshold, "intercept": intercept, "members": members}
        entries.append(_SavedModel.model_validate(model.key_columns | values))
    for relation in FITTED_RELATIONS:
        parquet.write_table(engine.query_arrow(f"select * from {relation}"), buffer := io.BytesIO())
        files[_get_table_name(relation)] = buffer.getvalue()
    manifest = _Manifest(
        format_version=FORMAT_VERSION, littlefox_version=__version__, variable_rules=_dump_rules(study), models=entries
    )
    files[study.manifest_path.name] = manifest.model_dump_json(indent=1).encode()
    directory = study.manifest_path.parent.name
    replace_managed_files(study.output, "models", {f"{directory}/{name}": content for name, content in files.items()})


def load_models(study: MissingnessStudy) -> tuple[list[LoadedModel], dict[str, pa.Table]]:
    """The saved models, and the rows of each of FITTED_RELATIONS."""
    path, advice = study.manifest_path, "run `littlefox train` on the study"
    if not path.exists():
        raise InputError(f"{path} does not exist, so the study has no saved models; {advice}")
    try:
        if (version := _Version.model_validate_json(path.read_bytes()).format_version) > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a newer littlefox (model format {version}); upgrade to use it")
        manifest = _Manifest.model_validate_json(path.read_bytes())
        models = [_load_model(path.parent, index, entry) for index, entry in enumerate(manifest.models)]
        tables = {name: parquet.read_table(path.with_name(_get_table_name(name))) for name in FITTED_RELATIONS}
    except (ValueError, KeyError, OSError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path.parent} is not as littlefox saved it ({type(error).__name__}); delete it, and {advice}"
        ) from None
    if manifest.variable_rules != _dump_rules(study):
        raise InputError(f"`source.variables` has changed since the models were trained; {advice}")
    if not models:
        raise InputError("the study trained no model, because `models` is empty")
    return models, tables


def _load_model(directory: Path, index: int, entry: _SavedModel) -> LoadedModel:
    members = []
    for member_index, member in enumerate(entry.members):
        if isinstance(estimator := ESTIMATORS[member.estimator], Ensemble):
            raise KeyError(member.estimator)
        content = (directory / _get_weights_name(index, member_index)).read_bytes()
        fitted = dict(np.load(io.BytesIO(content), allow_pickle=False))
        members.append(Member(member.estimator, estimator, "", fitted, member.weight, member.columns))
    return LoadedModel(entry.task, entry.model, entry.inputs, entry.threshold, Predictor(members, entry.intercept))


def _dump_rules(study: MissingnessStudy) -> dict[str, Any]:
    return {name: rule.model_dump(mode="json", exclude_defaults=True) for name, rule in study.source.variables.items()}


def _get_weights_name(model_index: int, member_index: int) -> str:
    return f"model_{model_index}_{member_index}.npz"


def _get_table_name(relation: str) -> str:
    return f"{relation.partition('.')[2]}.parquet"
