"""Test metrics, overall and by subgroup, with their intervals, paired differences and interaction tests."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from littlefox.config.missingness import MissingnessStudy
from littlefox.stats.bootstrap import compute_heterogeneity, compute_interval, draw_mean_errors, run_bootstrap
from littlefox.studies.missingness.dataset import OBSERVED
from littlefox.studies.missingness.metrics import ModelScorer, find_onset_stays
from littlefox.studies.missingness.models import Prediction
from littlefox.studies.missingness.tasks import Targets, Task

type Row = dict[str, Any]
type _Estimates = dict[tuple[str, str, str], np.ndarray]
"""By model, inputs and metric, an array with a row per seed: the value, followed by its bootstrap replicates."""

_GROUPINGS = ("age_group", "icu_type", "site")
_REFERENCE_INPUTS = "values"
_MAX_SHIFT_REPLICATES = 1000
_NULL_REASONS = {
    "calibration_slope": "the risks of positives and negatives do not overlap",
    "precision": "no alarm was raised",
    "hours_of_warning": "no alarm came before an onset",
    "share_warned": "every positive stay is positive from its first hour",
    "false_alarms_per_patient_day": "every stay is positive",
}


class TaskEvaluator:
    """Its methods yield the table name and content of each row. Call `evaluate_observed` first."""

    def __init__(self, study: MissingnessStudy, task: Task) -> None:
        self.study, self.task = study, task
        self._observed: _Estimates = {}

    def evaluate_observed(self, predictions: list[Prediction]) -> Iterator[tuple[str, Row]]:
        gains = defaultdict(list)
        for grouping, subgroup, mask in _list_subgroups(self.task.test):
            targets, parts = self.task.test.select_rows(mask), [part.select_rows(mask) for part in predictions]
            group = self._describe_group(targets, OBSERVED, grouping, subgroup)
            estimates = self._estimate_metrics(targets, parts, self.study.bootstrap_replicates, grouping == "all")
            self._observed = self._observed or estimates
            yield from self._build_metric_rows(group, estimates, targets)
            for (model, inputs, metric), values in estimates.items():
                reference = estimates.get((model, _REFERENCE_INPUTS, metric))
                if reference is not None and inputs != _REFERENCE_INPUTS and metric != "stays_with_onset":
                    gain = values - reference
                    row = _summarise_seeds(metric, gain, targets, self.study.seed)
                    yield "differences", group | {"model": model, "inputs": inputs} | row
                    if metric == "auroc" and grouping != "all" and np.isfinite(row.get("ci_low", np.nan)):
                        gains[model, inputs, grouping].append(gain)
        yield from self._build_interaction_rows(gains)

    def evaluate_shift(self, predictions: list[Prediction], scenario: str) -> Iterator[tuple[str, Row]]:
        """The resamples are the first of those of `observed`, so that changes from it are paired."""
        targets, replicate_count = self.task.test, min(self.study.bootstrap_replicates, _MAX_SHIFT_REPLICATES)
        group = self._describe_group(targets, scenario, "all", "all")
        estimates = self._estimate_metrics(targets, predictions, replicate_count, is_detailed=True)
        yield from self._build_metric_rows(group, estimates, targets)
        for (model, inputs, metric), values in estimates.items():
            change = values - self._observed[model, inputs, metric][:, : values.shape[1]]
            row = _summarise_seeds(metric, change, targets, self.study.seed)
            yield "shifts", group | {"model": model, "inputs": inputs} | row

    def _describe_group(self, targets: Targets, scenario: str, grouping: str, subgroup: str) -> Row:
        group = {"task": self.task.name, "scenario": scenario, "grouping": grouping, "subgroup": subgroup}
        return group | targets.count_stays() | {"has_enough_events": targets.has_enough_events}

    def _estimate_metrics(
        self, targets: Targets, predictions: list[Prediction], replicate_count: int, is_detailed: bool
    ) -> _Estimates:
        scorers = [ModelScorer(targets, part.risk, part.is_alarm, is_detailed) for part in predictions]
        resampled: list[dict[str, np.ndarray]] = [{}] * len(scorers)
        if targets.has_enough_events:
            resampled = run_bootstrap(scorers, replicate_count, self.study.seed, self.study.resources.cores)
        counts = {"stays_with_onset": find_onset_stays(targets).sum()} if is_detailed and targets.is_hourly else {}
        by_seed = defaultdict(list)
        for part, scorer, replicates in zip(predictions, scorers, resampled, strict=True):
            for metric, value in (scorer.compute_estimates() | counts).items():
                estimate = np.r_[value, replicates.get(metric, [])]
                by_seed[part.model, part.inputs, metric].append(np.where(np.isfinite(estimate), estimate, np.nan))
        return {key: np.array(rows) for key, rows in by_seed.items()}

    def _build_metric_rows(self, group: Row, estimates: _Estimates, targets: Targets) -> Iterator[tuple[str, Row]]:
        for (model, inputs, metric), values in estimates.items():
            columns = group | {"model": model, "inputs": inputs}
            for seed, estimate in enumerate(values, self.study.seed):
                yield "metrics", columns | {"seed": seed} | _summarise_seeds(metric, estimate[None], targets)
            yield "summary", columns | _summarise_seeds(metric, values, targets)

    def _build_interaction_rows(self, gains: dict[tuple[str, str, str], list[np.ndarray]]) -> Iterator[tuple[str, Row]]:
        """Tests of whether the gain in AUROC differs between subgroups, adjusted for a model's number of tests."""
        tested = {key: subgroups for key, subgroups in gains.items() if len(subgroups) > 1}
        for (model, inputs, grouping), subgroups in tested.items():
            values = np.array([gain[:, 0].mean() for gain in subgroups])
            statistic, p_value = compute_heterogeneity(values, np.array(list(map(_compute_variance, subgroups))))
            test_count = sum(key[:2] == (model, inputs) for key in tested)
            row = {"task": self.task.name, "model": model, "inputs": inputs, "grouping": grouping}
            test = {"statistic": statistic, "p_value": p_value, "adjusted_p_value": min(p_value * test_count, 1)}
            yield "interactions", row | test | {"subgroups": len(subgroups)}


def _list_subgroups(targets: Targets) -> Iterator[tuple[str, str, np.ndarray]]:
    yield "all", "all", np.ones(len(targets.label), bool)
    groupings = [name for name in _GROUPINGS if name != "site" or targets.stays["site"].nunique() > 1]
    columns = {grouping: targets.stays[grouping].fillna("unknown") for grouping in groupings}
    for grouping, column in columns.items():
        reserved_names = {"all"}.union(*(other.unique() for key, other in columns.items() if key != grouping))
        for name in sorted(column.unique()):
            if (mask := (column == name).to_numpy(bool)[targets.stay_index]).any():
                yield grouping, f"{name} ({grouping})" if name in reserved_names else name, mask


def _summarise_seeds(metric: str, estimates: np.ndarray, targets: Targets, seed: int | None = None) -> Row:
    """The mean of `estimates`, which has a row per seed. For the interval, the mean is taken within each resample.

    With `seed`, each resample also gets a draw of that mean's error, from the variance between the seeds.
    """
    values, replicates = estimates[:, 0], estimates[:, 1:].mean(axis=0)
    row = {"metric": metric, "value": values.mean(), "seed_low": values.min(), "seed_high": values.max()}
    if np.isnan(row["value"]):
        only_class = "negative" if not targets.label.any() else "positive" if targets.label.all() else None
        row["reason"] = f"every label is {only_class}" if only_class else _NULL_REASONS.get(metric, "it is undefined")
    elif replicates.size:
        errors = 0 if seed is None else draw_mean_errors(values, len(replicates), seed)
        row["ci_low"], row["ci_high"] = compute_interval(replicates + errors)
    return row | {"seeds": len(estimates)}


def _compute_variance(estimates: np.ndarray) -> float:
    """The variance of the mean over seeds, from the test people and from the seeds."""
    seed_variance = estimates[:, 0].var(ddof=1) / len(estimates) if len(estimates) > 1 else 0
    return np.nanvar(estimates[:, 1:].mean(axis=0)) + seed_variance
