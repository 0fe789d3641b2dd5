"""Fitted models, and the functions that fit and apply them in worker processes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from littlefox.core.hashing import hash_implementation, hash_values
from littlefox.modeling.estimator import Arrays
from littlefox.modeling.fit_cache import Fit, run_fits
from littlefox.storage.state import StateStore
from littlefox.studies.missingness.dataset import OBSERVED, DatasetReader, Examples
from littlefox.studies.missingness.estimators.base import IcuEstimator
from littlefox.studies.missingness.metrics import compute_risk
from littlefox.studies.missingness.tasks import Targets, Task


@dataclass(frozen=True)
class Member:
    name: str
    estimator: IcuEstimator
    cache_key: str
    fitted: Arrays
    weight: float
    columns: list[str]


@dataclass(frozen=True)
class Predictor:
    """The intercept plus a weighted sum of the members' log-odds. Only an ensemble has more than one member."""

    members: list[Member]
    intercept: float

    def predict(self, data: dict[str, Examples]) -> Arrays:
        """`data` is keyed by member name."""
        terms = [member.weight * member.estimator.predict(member.fitted, data[member.name]) for member in self.members]
        return {"log_odds": (self.intercept + np.sum(terms, axis=0)).astype(np.float32)}

    def read_examples(
        self, reader: DatasetReader, inputs: str, targets: Targets, scenario: str = OBSERVED
    ) -> dict[str, Examples]:
        estimators = {member.name: member.estimator for member in self.members}
        return {name: value.read_examples(reader, inputs, targets, scenario) for name, value in estimators.items()}

    def hash_prediction(self, data: dict[str, Examples]) -> str:
        members = [(member.cache_key, round(member.weight, 9), data[member.name].digest) for member in self.members]
        return hash_values(hash_implementation(Predictor), members, round(self.intercept, 9))


@dataclass(frozen=True, eq=False)
class Model:
    task: Task
    name: str
    inputs: str
    seed: int
    predictor: Predictor
    threshold: float
    validation_metrics: dict[str, float]
    """Metrics on held-out training stays."""

    @property
    def key_columns(self) -> dict[str, str]:
        return {"task": self.task.name, "model": self.name, "inputs": self.inputs}

    def read_examples(self, reader: DatasetReader, targets: Targets, scenario: str = OBSERVED) -> dict[str, Examples]:
        return self.predictor.read_examples(reader, self.inputs, targets, scenario)


@dataclass(frozen=True, eq=False)
class Prediction:
    """The risks and alarms of one model and seed, trained or external, for the test examples of a task."""

    model: str
    inputs: str
    seed: int
    risk: np.ndarray
    is_alarm: np.ndarray

    def select_rows(self, mask: np.ndarray) -> Prediction:
        return replace(self, risk=self.risk[mask], is_alarm=self.is_alarm[mask])


def fit_fold(estimator: IcuEstimator, data: Examples, labels: np.ndarray, is_held_out: np.ndarray, seed: int) -> Arrays:
    """Fit to the examples that are not held out. The log-odds of the others are returned under `held_out`."""
    if not is_held_out.any():
        return estimator.fit(data, labels, seed)
    held_out = data.select_rows(is_held_out)
    training = replace(data.select_rows(~is_held_out), validation=(held_out, labels[is_held_out]))
    fitted = estimator.fit(training, labels[~is_held_out], seed)
    return fitted | {"held_out": estimator.predict(fitted, held_out)}


def run_in_processes(state: StateStore, fits: list[Fit], description: str, worker_count: int) -> list[Arrays]:
    results = run_fits(state, fits, description=description, total=len(fits), workers=worker_count, prefer="processes")
    return list(results)


def predict_test_split(
    models: list[Model], reader: DatasetReader, state: StateStore, scenario: str, worker_count: int
) -> Iterator[np.ndarray]:
    """Each model's log-odds, which are cached like fits."""
    fits = []
    for model in models:
        data = model.read_examples(reader, model.task.test, scenario)
        fits.append(Fit(model.predictor.hash_prediction(data), partial(model.predictor.predict, data)))
    return (arrays["log_odds"] for arrays in run_in_processes(state, fits, f"Predicting ({scenario})", worker_count))


def predict_tasks(
    models: list[Model], reader: DatasetReader, state: StateStore, scenario: str, worker_count: int
) -> dict[str, list[Prediction]]:
    """The predictions of each task, by its name. Those of a task's folds are concatenated, as in `Task.test`."""
    models = [model for model in models if not model.task.folds]
    parts = defaultdict(list)
    for model, log_odds in zip(models, predict_test_split(models, reader, state, scenario, worker_count), strict=True):
        risk = compute_risk(log_odds)
        parts[model.task.name, model.name, model.inputs, model.seed].append((risk, risk >= model.threshold))
    predictions = defaultdict(list)
    for (task, *key), folds in parts.items():
        predictions[task].append(Prediction(*key, *map(np.concatenate, zip(*folds, strict=True))))  # type: ignore[arg-type]
    return predictions
