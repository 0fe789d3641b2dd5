"""Study settings, restricted to the registered source formats and estimators."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, TypeAdapter, create_model, model_validator

from littlefox.config import MissingnessStudy, NoiseStudy, Study, loader
from littlefox.pipeline.host_project import read_built_settings
from littlefox.sources.formats import FORMATS
from littlefox.studies.missingness.defaults import derive_defaults
from littlefox.studies.missingness.estimators import ESTIMATORS
from littlefox.studies.noise.classifiers import CLASSIFIERS


class _MissingnessStudy(MissingnessStudy):
    @model_validator(mode="after")
    def _check_model_names(self) -> Self:
        tunable = [name for name, estimator in ESTIMATORS.items() if estimator.is_tunable]
        if self.tuning == "cv" and not set(tunable) & set(self.models):
            raise ValueError(f"`tuning: cv` tunes the GRU, so `models` needs {' or '.join(tunable)}")
        if reserved := {model.name for model in self.external_models} & {*ESTIMATORS, "record_length", "elapsed_time"}:
            raise ValueError(f"`external_models`: littlefox has a model named {min(reserved)}; choose another `name`")
        return self

    def derive_graph_vars(self) -> dict[str, Any]:
        uses_features = any(ESTIMATORS[name].uses_tabular_features for name in self.models)
        return super().derive_graph_vars() | {"littlefox_icu_features": uses_features}


def _override_types(model: Any, **annotations: Any) -> Any:
    """A subclass of `model` whose named fields have other types, with their defaults and constraints unchanged."""
    fields: Any = {name: (annotation, model.model_fields[name]) for name, annotation in annotations.items()}
    return create_model(model.__name__.lstrip("_"), __base__=model, __doc__=model.__doc__, **fields)


def _restrict_study(model: type[BaseModel], study_name: str, estimator_names: Iterable[str]) -> Any:
    literal: Any = Literal
    source = _override_types(model.model_fields["source"].annotation, format=literal[*FORMATS[study_name]])
    sources = {"source": source} | ({"test_source": source | None} if "test_source" in model.model_fields else {})
    return _override_types(model, **sources, models=list[literal[*estimator_names]])


STUDY_MODELS: dict[str, type[Study]] = {
    "noise": _restrict_study(NoiseStudy, "noise", CLASSIFIERS),
    "missingness": _restrict_study(_MissingnessStudy, "missingness", ESTIMATORS),
}


def read_study(path: Path) -> Study:
    return parse_study(loader.read_yaml(path, loader.TextConstructor), path)


def parse_study(settings: Any, path: Path) -> Study:
    """Validate the settings of a study whose file is, or would be, at `path`."""
    return loader.validate_study(settings, path, STUDY_MODELS, _get_defaults)


def _get_defaults(study: Study) -> Mapping[str, Any]:
    defaults = FORMATS[study.study][study.source.format].default_settings
    if study.is_host_built:
        return read_built_settings(study)
    if not isinstance(study, MissingnessStudy):
        return defaults
    if study.test_source:
        test_defaults = FORMATS[study.study][study.test_source.format].default_settings
        defaults = {**defaults, "test_source": test_defaults.get("source", {})}
    return derive_defaults(study, defaults)


def build_json_schema() -> str:
    study_union: Any = STUDY_MODELS["noise"] | STUDY_MODELS["missingness"]
    schema = TypeAdapter(study_union).json_schema()
    for section in schema["$defs"].values():
        # The default output depends on the study file's name, so the model has none of its own.
        if "output" in section.get("required", []):
            section["required"].remove("output")
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "littlefox study file"}
    return json.dumps(header | schema, indent=2)
