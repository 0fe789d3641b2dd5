"""10,000 bootstrap replicates of AUROC and Brier score, against scikit-learn in a loop.

The stays and labels are the test site's. The risks are synthetic and all distinct, which is littlefox's slowest case.
littlefox's time also covers average precision and the scaled Brier score.
"""

import time
from pathlib import Path
from typing import Any, Literal

import numpy as np
from joblib import cpu_count
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

from benchmarks.icu_marts import build_marts
from littlefox.stats.bootstrap import RankScorer, draw_resamples, list_blocks, run_bootstrap
from littlefox.studies.missingness.tasks import Targets, read_tasks

REPLICATE_COUNT = 10_000


def measure(data: Path, size: Literal["small", "real", "large"]) -> dict[str, Any]:
    """One prediction per stay."""
    return compare_bootstraps(_read_test_targets(data, size, "sepsis"), baseline_count=256)


def measure_hourly(data: Path, size: Literal["small", "real", "large"]) -> dict[str, Any]:
    """One prediction per hour, resampling stays."""
    return compare_bootstraps(_read_test_targets(data, size, "sepsis_hourly"), baseline_count=32)


def compare_bootstraps(targets: Targets, baseline_count: int) -> dict[str, Any]:
    stay_index, label, stay_count = targets.stay_index, targets.label, len(targets.stays)
    risk = expit(np.random.default_rng(0).normal(-4, 1, len(stay_index)) + 1.2 * label)

    start_time = time.perf_counter()
    [actual] = run_bootstrap(
        [RankScorer(stay_count, stay_index, label, risk)], REPLICATE_COUNT, seed=1, worker_count=cpu_count()
    )
    littlefox_seconds = time.perf_counter() - start_time

    draws = np.hstack(
        [draw_resamples(stay_count, count, 1, block) for block, count in list_blocks(stay_count, baseline_count)]
    ).astype(int)
    start_time = time.perf_counter()
    expected = []
    for counts in draws.T:
        rows = np.repeat(np.arange(len(stay_index)), counts[stay_index])
        expected.append((roc_auc_score(label[rows], risk[rows]), brier_score_loss(label[rows], risk[rows])))
    baseline_seconds = (time.perf_counter() - start_time) * REPLICATE_COUNT / baseline_count

    max_error = np.abs(np.column_stack([actual["auroc"], actual["brier"]])[:baseline_count] - expected).max()
    assert max_error < 1e-9
    return {
        "littlefox_seconds": littlefox_seconds,
        "baseline_seconds": baseline_seconds,
        "agreement": f"{len(stay_index):,} predictions; within {max_error:.0e} on the first {baseline_count} "
        "resamples, from which the baseline's time is extrapolated",
    }


def _read_test_targets(data: Path, size: str, task: str) -> Targets:
    with build_marts(data, size) as reader:
        return read_tasks(reader.engine, [task])[0].test
