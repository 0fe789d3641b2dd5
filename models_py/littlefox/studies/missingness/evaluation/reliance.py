"""Indicator reliance: the change in predictions when one variable's indicators are fixed at their training mean."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from littlefox.core.hashing import hash_implementation, hash_values
from littlefox.modeling.estimator import Arrays
from littlefox.modeling.fit_cache import Fit
from littlefox.storage.state import StateStore
from littlefox.studies.missingness.dataset import DatasetReader, Examples, find_indicator_columns, split_matrix
from littlefox.studies.missingness.metrics import compute_auroc
from littlefox.studies.missingness.models import Model, Predictor, run_in_processes
from littlefox.studies.missingness.tasks import Task


def measure_reliance(
    models: list[Model], reader: DatasetReader, state: StateStore, worker_count: int
) -> list[dict[str, Any]]:
    """The figures of a task's folds are averaged, weighted by their test examples."""
    models = [model for model in models if "mask" in model.inputs and not model.task.folds]
    fits, folds = [], defaultdict(list)
    for model in models:
        training, data = (model.read_examples(reader, targets) for targets in (model.task.train, model.task.test))
        means = {name: _compute_column_means(examples) for name, examples in training.items()}
        arguments = means, model.task.test.label, reader.variables
        key = hash_values(hash_implementation(_ablate_indicators), model.predictor.hash_prediction(data), arguments)
        fits.append(Fit(key, partial(_ablate_indicators, model.predictor, data, *arguments)))
    for model, arrays in zip(models, run_in_processes(state, fits, "Measuring reliance", worker_count), strict=True):
        arrays |= compute_measuring_rates(reader, model.task)
        folds[model.task.name, model.name, model.inputs].append((arrays, len(model.task.test.label)))
    return [row for key, parts in folds.items() for row in build_reliance_rows(key, reader.variables, parts)]


def compute_measuring_rates(reader: DatasetReader, task: Task) -> Arrays:
    splits = {"train_rate": task.train, "test_rate": task.test}
    return {name: _compute_column_means(reader.read_sequence_examples("mask", part)) for name, part in splits.items()}


def build_reliance_rows(
    key: tuple[str, str, str], variables: list[str], folds: list[tuple[Arrays, int]]
) -> list[dict[str, Any]]:
    """`key` is the task, model and inputs. `folds` has each fold's figures by variable, and its weight."""
    rows = pd.DataFrame(dict(zip(("task", "model", "inputs"), key, strict=True)) | {"variable": variables})
    for name in folds[0][0]:
        values = np.ma.masked_invalid([arrays[name] for arrays, _ in folds])
        rows[name] = np.ma.average(values, axis=0, weights=[weight for _, weight in folds]).filled(np.nan)
    return [dict(zip(rows.columns, row, strict=True)) for row in rows.to_numpy()]


def _compute_column_means(data: Examples) -> np.ndarray:
    """NaN values are ignored."""
    total = count = np.zeros(len(data.columns))
    for chunk in split_matrix(data.matrix):
        total, count = total + np.nansum(chunk, axis=0, dtype=float), count + (~np.isnan(chunk)).sum(axis=0)
    return total / np.maximum(count, 1)


def _ablate_indicators(
    predictor: Predictor,
    data: dict[str, Examples],
    means: dict[str, np.ndarray],
    labels: np.ndarray,
    variables: list[str],
) -> Arrays:
    baseline = predictor.predict(data)["log_odds"]
    ablated = {name: replace(examples, matrix=np.array(examples.matrix)) for name, examples in data.items()}
    aurocs, changes = [], []
    for variable in variables:
        columns = {name: find_indicator_columns(examples.columns, variable) for name, examples in data.items()}
        for name, indices in columns.items():
            ablated[name].matrix[:, indices] = means[name][indices]
        log_odds = predictor.predict(ablated)["log_odds"]
        aurocs.append(compute_auroc(labels, log_odds))
        changes.append(np.abs(log_odds - baseline).mean())
        for name, indices in columns.items():
            ablated[name].matrix[:, indices] = data[name].matrix[:, indices]
    return {"auroc_drop": compute_auroc(labels, baseline) - np.array(aurocs), "log_odds_change": np.array(changes)}
