"""Tuning and fitting every model of a study. Nothing here reads the test split."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, product
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from littlefox.config.missingness import MissingnessStudy
from littlefox.core.hashing import hash_implementation, hash_values
from littlefox.modeling.estimator import Arrays, hash_estimator
from littlefox.modeling.fit_cache import Fit
from littlefox.storage.state import StateStore
from littlefox.studies.missingness.dataset import DatasetReader, Examples
from littlefox.studies.missingness.estimators import ESTIMATORS, Ensemble, IcuEstimator
from littlefox.studies.missingness.estimators.shortcut import ShortcutEstimator
from littlefox.studies.missingness.metrics import ModelScorer, choose_threshold, compute_risk
from littlefox.studies.missingness.models import Member, Model, Predictor, fit_fold, run_in_processes
from littlefox.studies.missingness.tasks import FOLD_COUNT, Targets, Task


@dataclass(frozen=True)
class _Job:
    task: Task
    name: str
    estimator: IcuEstimator
    inputs: str
    seed: int
    held_out_fold: int | None = None

    def list_folds(self) -> list[_Job]:
        return [replace(self, held_out_fold=fold) for fold in range(FOLD_COUNT)]


@dataclass(frozen=True)
class _Plan:
    name: str
    members: list[_Job]
    validators: list[_Job]
    """The fits whose held-out predictions give the member weights, the threshold and the validation metrics."""


class _JobRunner:
    def __init__(self, reader: DatasetReader, state: StateStore, worker_count: int) -> None:
        self.state, self.worker_count = state, worker_count
        self.fitted: dict[_Job, Arrays] = {}
        self.cache_keys: dict[_Job, str] = {}
        self._read_examples: Callable[..., Examples] = cache(
            lambda estimator, *arguments: estimator.read_training_examples(reader, *arguments)
        )

    def run_jobs(self, jobs: Iterable[_Job], description: str) -> None:
        pending = [job for job in dict.fromkeys(jobs) if job not in self.fitted]
        fits = [self._build_fit(job) for job in pending]
        self.fitted |= zip(pending, run_in_processes(self.state, fits, description, self.worker_count), strict=True)

    def get_held_out(self, jobs: list[_Job]) -> tuple[Targets, np.ndarray]:
        """The training examples that `jobs` held out, and their log-odds."""
        targets = jobs[0].task.train
        log_odds, is_held_out = np.zeros(len(targets.label)), np.zeros(len(targets.label), bool)
        for job in jobs:
            mask = targets.fold == job.held_out_fold
            log_odds[mask], is_held_out[mask] = self.fitted[job]["held_out"], True
        return targets.select_rows(is_held_out), log_odds[is_held_out]

    def build_member(self, job: _Job, weight: float) -> Member:
        columns = self._read_examples(job.estimator, job.inputs, job.task.train).columns
        return Member(job.name, job.estimator, self.cache_keys[job], self.fitted[job], weight, columns)

    def _build_fit(self, job: _Job) -> Fit:
        data = self._read_examples(job.estimator, job.inputs, job.task.train)
        arguments = job.task.train.label, job.task.train.fold == job.held_out_fold, job.seed
        key = hash_values(hash_estimator(job.estimator), hash_implementation(fit_fold), data.digest, arguments)
        self.cache_keys[job] = key
        return Fit(key, partial(fit_fold, job.estimator, data, *arguments))


def train_models(
    study: MissingnessStudy, reader: DatasetReader, state: StateStore, tasks: list[Task]
) -> tuple[list[Model], list[dict[str, Any]]]:
    """The fitted models of each task and of its folds, and the rows of the search table."""
    tasks = [part for task in tasks for part in (task, *task.folds)]
    runner = _JobRunner(reader, state, study.resources.cores)
    selected, search_rows = _search_grid(study, runner, tasks) if study.tuning == "cv" else ({}, [])
    plans = []
    for task in tasks:
        seeds = range(study.seed, study.seed + (1 if task.folds else study.seeds))
        for name, inputs, seed in product(study.models, study.inputs, seeds):
            jobs = [_Job(task, *member, inputs, seed) for member in _configure_members(study, name).items()]
            plans.append(_plan_model(runner, name, jobs, selected, (seed - study.seed) % FOLD_COUNT))
        name = "elapsed_time" if task.train.is_hourly else "record_length"
        plans.append(_plan_model(runner, name, [_Job(task, name, ShortcutEstimator(), "none", study.seed)], {}, 0))
    runner.run_jobs((job for plan in plans for job in plan.members + plan.validators), "Fitting")
    return [_build_model(runner, plan) for plan in plans], search_rows


def _configure_members(study: MissingnessStudy, name: str) -> dict[str, IcuEstimator]:
    members = entry.members if isinstance(entry := ESTIMATORS[name], Ensemble) else {name: entry}
    return {member_name: estimator.apply_settings(study) for member_name, estimator in members.items()}


def _search_grid(
    study: MissingnessStudy, runner: _JobRunner, tasks: list[Task]
) -> tuple[dict[tuple[Task, str, str], _Job], list[dict[str, Any]]]:
    """The best candidate for each task, estimator name and input set, and the score of every candidate and fold."""
    estimators = dict(member for name in study.models for member in _configure_members(study, name).items())
    searches = {
        (task, name, inputs): [_Job(task, name, item, inputs, study.seed) for item in estimator.list_candidates(study)]
        for task, (name, estimator), inputs in product(tasks, estimators.items(), study.inputs)
        if estimator.is_tunable
    }
    runner.run_jobs((fold for job in chain(*searches.values()) for fold in job.list_folds()), "Searching the grid")
    selected: dict[tuple[Task, str, str], _Job] = {}
    search_rows = []
    for key, candidates in searches.items():
        rows = [[_build_search_row(runner, fold) for fold in job.list_folds()] for job in candidates]
        best_index = int(np.argmax([np.nanmean([row["score"] for row in folds]) for folds in rows]))
        selected[key] = candidates[best_index]
        if key[0].fold is None:
            search_rows += [
                row | {"is_chosen": index == best_index} for index, folds in enumerate(rows) for row in folds
            ]
    return selected, search_rows


def _plan_model(
    runner: _JobRunner, name: str, jobs: list[_Job], selected: dict[tuple[Task, str, str], _Job], held_out_fold: int
) -> _Plan:
    """`jobs` has one job for each of the model's estimators, with no fold held out.

    `held_out_fold` differs between seeds, so that their variance includes that of the stopping point.
    """
    tuned_jobs = [selected.get((job.task, job.name, job.inputs), job) for job in jobs]
    job, tuned_job = jobs[0], tuned_jobs[0]
    if len(jobs) > 1:
        folds = [fold for member in tuned_jobs for fold in replace(member, seed=job.seed).list_folds()]
        return _Plan(name, folds, folds)
    if tuned_job is not job:
        folds = tuned_job.list_folds()
        estimator = tuned_job.estimator.prepare_refit([runner.fitted[fold] for fold in folds])
        return _Plan(name, [replace(job, estimator=estimator)], folds)
    validators = [job.list_folds()[held_out_fold]]
    return _Plan(name, validators if job.estimator.stops_early else jobs, validators)


def _build_model(runner: _JobRunner, plan: _Plan) -> Model:
    names = list(dict.fromkeys(job.name for job in plan.members))
    held_out = [runner.get_held_out([job for job in plan.validators if job.name == name]) for name in names]
    targets, log_odds = held_out[0][0], np.column_stack([column for _, column in held_out])
    weights, intercept = np.ones(1), 0.0
    if len(names) > 1:
        stack = LogisticRegression(solver="newton-cholesky").fit(log_odds, targets.label)
        weights, intercept = stack.coef_[0], stack.intercept_.item()
    fit_weights = dict(zip(names, weights * len(names) / len(plan.members), strict=True))
    members = [runner.build_member(job, fit_weights[job.name]) for job in plan.members]
    job, validation = plan.members[0], _score_held_out(targets, log_odds @ weights + intercept)
    return Model(job.task, plan.name, job.inputs, job.seed, Predictor(members, intercept), *validation)


def _score_held_out(targets: Targets, log_odds: np.ndarray) -> tuple[float, dict[str, float]]:
    """The alarm threshold, and the metrics at that threshold."""
    risk = compute_risk(log_odds)
    threshold = choose_threshold(targets, risk)
    return threshold, ModelScorer(targets, risk, risk >= threshold).compute_estimates()


def _build_search_row(runner: _JobRunner, job: _Job) -> dict[str, Any]:
    criterion = "utility" if job.task.train.is_hourly else "auroc"
    score = _score_held_out(*runner.get_held_out([job]))[1][criterion]
    row: dict[str, Any] = {"task": job.task.name, "model": job.name, "inputs": job.inputs}
    row |= {"fold": job.held_out_fold, "criterion": criterion}
    epochs = runner.fitted[job].get("epochs")
    return job.estimator.get_hyperparameters() | row | {"score": score, "epochs": epochs and int(epochs)}
