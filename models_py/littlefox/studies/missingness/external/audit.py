"""An external model's predictions under every scenario, and its dependence on ordering."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from littlefox.config.missingness import MissingnessStudy
from littlefox.config.missingness_training import ExternalModel
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.modeling.estimator import Arrays
from littlefox.stats.bootstrap import RankScorer, compute_interval, run_bootstrap
from littlefox.studies.missingness import thresholds
from littlefox.studies.missingness.dataset import OBSERVED, DatasetReader
from littlefox.studies.missingness.evaluation.reliance import build_reliance_rows, compute_measuring_rates
from littlefox.studies.missingness.evaluation.summaries import Row
from littlefox.studies.missingness.external.alignment import align_risks
from littlefox.studies.missingness.external.callables import Predict, load_callable
from littlefox.studies.missingness.external.prediction_files import read_predictions
from littlefox.studies.missingness.external.scenarios import (
    COMPLETE,
    REPEATED,
    list_external_scenarios,
    read_observations,
)
from littlefox.studies.missingness.metrics import choose_threshold, compute_auroc, compute_log_odds
from littlefox.studies.missingness.models import Prediction
from littlefox.studies.missingness.tasks import Targets, Task

EXTERNAL_INPUTS = "external"
_DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Audit:
    task: Task
    predictions: dict[str, Prediction]
    """By scenario."""
    rows: list[tuple[str, Row]]
    """Table names and rows."""


def audit_model(study: MissingnessStudy, model: ExternalModel, tasks: list[Task], reader: DatasetReader) -> Audit:
    task = next((task for task in tasks if task.name == model.task), None)
    if task is None:
        names = ", ".join(task.name for task in tasks)
        raise InputError(f"external model `{model.name}`: its `task` is not among the study's `tasks`: {names}")
    if absent := [path for path in model.list_files() if not path.is_file()]:
        advice = "; `littlefox scenarios` writes the inputs to score" if absent[0] == model.predictions else ""
        raise InputError(f"external model `{model.name}`: {absent[0]} is not a file{advice}")
    key = {"task": task.name, "model": model.name, "inputs": EXTERNAL_INPUTS}
    read, scenarios = partial(read_observations, reader.engine, task.name), list_external_scenarios(reader.engine)
    rows: list[tuple[str, Row]] = []
    parts = dict.fromkeys((task, *task.folds), _DEFAULT_THRESHOLD if model.threshold is None else model.threshold)
    if model.callable:
        predict = load_callable(model.name, model.callable)
        scenarios_in_progress = progress.track_progress(scenarios, "Calling an external model", len(scenarios))
        risks = {name: predict(read(name), task.test, name) for name in scenarios_in_progress}
        if model.threshold is None:
            parts = _choose_thresholds(task, predict(read(OBSERVED, "train"), task.train, OBSERVED))
        if study.indicator_reliance:
            arrays = _measure_reliance(predict, task.test, risks[OBSERVED], read(OBSERVED), read(COMPLETE), reader)
            folds = [
                (arrays | compute_measuring_rates(reader, part), len(part.test.label)) for part in task.tested_parts
            ]
            reliance = build_reliance_rows((task.name, model.name, EXTERNAL_INPUTS), reader.variables, folds)
            rows += [("indicators", row) for row in reliance]
    else:
        assert model.predictions
        risks = {
            name: align_risks(part, task.test, read(name), f"{model.predictions}, scenario {name}")
            for name, part in read_predictions(model.predictions, task.test.is_hourly, scenarios).items()
        }
    rows += [("fits", key | {"seed": study.seed, "fold": part.fold, "threshold": parts[part]}) for part in parts]
    if COMPLETE in risks:
        rows.append(("ordering", key | assess_dependence(study, task.test, risks)))
    threshold = np.concatenate([np.full(len(part.test.label), parts[part]) for part in task.tested_parts])
    build_prediction = partial(Prediction, model.name, EXTERNAL_INPUTS, study.seed)
    return Audit(task, {name: build_prediction(risk, risk >= threshold) for name, risk in risks.items()}, rows)


def assess_dependence(study: MissingnessStudy, targets: Targets, risks: dict[str, np.ndarray]) -> Row:
    """Whether risks change when the same values are measured every hour. A model that reads only values is stable."""
    names = OBSERVED, REPEATED, COMPLETE
    scorers = [RankScorer(targets.person_count, targets.person_index, targets.label, risks[name]) for name in names]
    aurocs = [scorer.compute_estimates()["auroc"] for scorer in scorers]
    worst = 1 if aurocs[1] < aurocs[2] else 2
    drop, low, high = aurocs[0] - aurocs[worst], np.nan, np.nan
    if targets.has_enough_events:
        pair = [scorers[0], scorers[worst]]
        before, after = run_bootstrap(pair, study.bootstrap_replicates, study.seed, study.resources.cores)
        low, high = compute_interval(before["auroc"] - after["auroc"])
    log_odds = compute_log_odds(risks[OBSERVED])
    shift = (compute_log_odds(risks[REPEATED]) - log_odds).mean() / max(log_odds.std(), 1e-6)
    min_drop = max(thresholds.MIN_AUROC_DROP, thresholds.MIN_AUROC_DROP_SHARE * (aurocs[0] - 0.5))
    # With enough events, an interval is NaN only if it has no width.
    is_clear_drop = targets.has_enough_events and np.fmin(low, drop) > 0 and drop >= min_drop
    is_dependent = bool(abs(shift) >= thresholds.MIN_LOG_ODDS_SHIFT or is_clear_drop)
    row = {"auroc": aurocs[0], "auroc_drop": drop, "ci_low": low, "ci_high": high, "log_odds_shift": shift}
    return row | {"is_dependent_on_ordering": is_dependent if is_dependent or targets.has_enough_events else None}


def _choose_thresholds(task: Task, training_risk: np.ndarray) -> dict[Task, float]:
    """A fold's training examples are among the task's, in the same order."""
    masks = {part: task.train.stay_id.isin(part.train.stays["stay_id"]) for part in (task, *task.folds)}
    return {part: choose_threshold(part.train, training_risk[mask]) for part, mask in masks.items()}


def _measure_reliance(
    predict: Predict,
    targets: Targets,
    risk: np.ndarray,
    observed: pd.DataFrame,
    complete: pd.DataFrame,
    reader: DatasetReader,
) -> Arrays:
    """One variable at a time is measured in every hour, so that its indicator is constant."""
    aurocs, changes = [], []
    for variable in progress.track_progress(reader.variables, "Measuring reliance", len(reader.variables)):
        rows = pd.concat([observed[observed["variable"] != variable], complete[complete["variable"] == variable]])
        rows = rows.sort_values(["stay_id", "hour", "variable"], ignore_index=True)
        ablated = predict(rows, targets, f"{COMPLETE} for {variable}")
        aurocs.append(compute_auroc(targets.label, ablated))
        changes.append(np.abs(compute_log_odds(ablated) - compute_log_odds(risk)).mean())
    return {"auroc_drop": compute_auroc(targets.label, risk) - np.array(aurocs), "log_odds_change": np.array(changes)}
