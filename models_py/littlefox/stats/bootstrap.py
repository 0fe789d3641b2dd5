"""Exact bootstrap metrics that resample people.

A resample is a count of how often each person was drawn. Once the predictions are sorted, every metric is made of sums
weighted by those counts, so a block of resamples costs a few matrix products and no further sort.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Protocol

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from scipy.special import chdtrc
from threadpoolctl import threadpool_limits

type Metrics = dict[str, np.ndarray]


class Scorer(Protocol):
    """Predictions, arranged for scoring under any resample of the people 0 to `person_count` - 1."""

    person_count: int

    def score_resamples(self, draws: np.ndarray) -> Metrics:
        """Each metric under each column of `draws` (people by resamples); not finite where it is undefined."""

    def compute_estimates(self) -> dict[str, float]:
        """The metrics without resampling."""
        metrics = self.score_resamples(np.ones((self.person_count, 1), np.float32))
        return {name: float(values[0]) for name, values in metrics.items()}


class RankScorer(Scorer):
    """AUROC, average precision and the Brier scores."""

    def __init__(self, person_count: int, person_index: np.ndarray, label: np.ndarray, risk: np.ndarray) -> None:
        self.person_count = person_count
        self.sums = sum_by_person(person_count, person_index, label, ~label, (risk - label) ** 2)

        # The thresholds are the distinct risks of positives. Each prediction maps to the highest one that it reaches.
        thresholds = np.unique(-risk[label])
        threshold_index = np.searchsorted(thresholds, -risk)
        is_false_alarm = ~label & (threshold_index < len(thresholds))
        is_tied = is_false_alarm & (np.pad(thresholds, (0, 1))[threshold_index] == -risk)

        def count_by_threshold(mask: np.ndarray) -> sparse.csr_array:
            ones = np.ones(np.count_nonzero(mask), np.float32)
            return sparse.csr_array(
                (ones, (threshold_index[mask], person_index[mask])), (len(thresholds), person_count)
            )

        self.positives, self.negatives = count_by_threshold(label), count_by_threshold(is_false_alarm)
        self.tied_thresholds = np.unique(threshold_index[is_tied])
        self.ties = count_by_threshold(is_tied)[self.tied_thresholds]

    def score_resamples(self, draws: np.ndarray) -> Metrics:
        positives, negatives, squared_error = self.sums @ draws
        new_positives = (self.positives @ draws).astype(float)
        true_alarms, false_alarms = new_positives.cumsum(axis=0), (self.negatives @ draws).astype(float).cumsum(axis=0)
        ties = _dot_columns(new_positives[self.tied_thresholds], self.ties @ draws)
        misordered = _dot_columns(new_positives, false_alarms) - ties / 2
        precision_sum = _dot_columns(new_positives, true_alarms / np.maximum(true_alarms + false_alarms, 1))
        with np.errstate(divide="ignore", invalid="ignore"):
            brier = squared_error / (positives + negatives)
            return {
                "auroc": 1 - misordered / (positives * negatives),
                "average_precision": np.where(negatives > 0, precision_sum / positives, np.nan),
                "brier": brier,
                "scaled_brier": 1 - brier * (positives + negatives) ** 2 / (positives * negatives),
            }


class RatioScorer(Scorer):
    """Metrics that are one sum over the predictions divided by another."""

    def __init__(
        self, person_count: int, person_index: np.ndarray, ratios: Mapping[str, tuple[np.ndarray, np.ndarray]]
    ) -> None:
        self.person_count, self.names = person_count, list(ratios)
        self.sums = sum_by_person(person_count, person_index, *chain(*ratios.values()))

    def score_resamples(self, draws: np.ndarray) -> Metrics:
        totals = self.sums @ draws
        with np.errstate(divide="ignore", invalid="ignore"):
            return dict(zip(self.names, totals[::2] / totals[1::2], strict=True))


class MedianScorer(Scorer):
    def __init__(self, person_count: int, person_index: np.ndarray, name: str, values: np.ndarray) -> None:
        order = np.argsort(values)
        self.person_count, self.name = person_count, name
        self.person_index, self.values = person_index[order], np.append(values[order], np.nan)

    def score_resamples(self, draws: np.ndarray) -> Metrics:
        counts = draws[self.person_index]
        cumulative, half = counts.cumsum(axis=0), counts.sum(axis=0) / 2
        lower, upper = (cumulative < half).sum(axis=0), (cumulative <= half).sum(axis=0)
        return {self.name: (self.values[lower] + self.values[upper]) / 2}


def sum_by_person(person_count: int, person_index: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    return np.stack([np.bincount(person_index, column, person_count) for column in columns])


def run_bootstrap(scorers: Sequence[Scorer], replicate_count: int, seed: int, worker_count: int) -> list[Metrics]:
    """Each scorer's metrics under the same resamples, so that they can be subtracted in pairs."""
    person_count = scorers[0].person_count

    def score_block(block: int, size: int) -> list[Metrics]:
        draws = draw_resamples(person_count, size, seed, block)
        return [scorer.score_resamples(draws) for scorer in scorers]

    calls = (delayed(score_block)(*block) for block in list_blocks(person_count, replicate_count))
    with threadpool_limits(1):
        by_scorer = zip(*Parallel(worker_count, prefer="threads")(calls), strict=True)
    return [{name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]} for blocks in by_scorer]


def list_blocks(person_count: int, replicate_count: int) -> list[tuple[int, int]]:
    """The index and size of each block of resamples, sized to fit in the CPU cache."""
    size = int(np.clip(2**19 // person_count // 32 * 32, 32, 256))
    return [(block, min(size, replicate_count - start)) for block, start in enumerate(range(0, replicate_count, size))]


def draw_resamples(person_count: int, size: int, seed: int, block: int) -> np.ndarray:
    """How often each person is drawn in each of a block's resamples."""
    random = np.random.default_rng([seed, block])
    counts = np.empty((size, person_count), np.float32)
    for row, indices in zip(counts, random.integers(person_count, size=(size, person_count)), strict=True):
        row[:] = np.bincount(indices, minlength=person_count)
    return np.ascontiguousarray(counts.T)


def compute_interval(replicates: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval, over the resamples in which the metric is defined. NaN if it has no width."""
    defined = replicates[np.isfinite(replicates)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return (float(low), float(high)) if low < high else (np.nan, np.nan)


def draw_mean_errors(values: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Draws of the error in the mean of `values`, from Student's t distribution. All zero for one value."""
    if len(values) < 2:
        return np.zeros(size)
    return np.random.default_rng(seed).standard_t(len(values) - 1, size) * values.std(ddof=1) / np.sqrt(len(values))


def compute_heterogeneity(estimates: np.ndarray, variances: np.ndarray) -> tuple[float, float]:
    """Cochran's Q and its p-value, for the hypothesis that independent estimates share one mean."""
    statistic = np.sum((estimates - np.average(estimates, weights=1 / variances)) ** 2 / variances)
    return float(statistic), float(chdtrc(len(estimates) - 1, statistic))


def _dot_columns(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right)
