"""The comparison behind the choice of correction, on synthetic blocks and on NHDS with outcomes other than dementia.

Usage: python -m benchmarks.correction_methods
"""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit
from threadpoolctl import threadpool_limits

from benchmarks.plain_noise_study import read_cohort
from benchmarks.synthetic_blocks import Simulation, misclassify_blocks, simulate_cohort
from littlefox.stats.firth import fit_effects
from littlefox.stats.regression_calibration import calibrate_effects, summarize_records

# Atrial fibrillation, urinary infection, COPD and mood disorders.
OTHER_OUTCOMES = [("4273",), ("5990",), ("491", "492", "496"), ("296", "311")]


def fit_uncorrected(recorded: np.ndarray, data: Simulation, rate: float = 0) -> np.ndarray:
    effects = fit_effects(csr_array(recorded, dtype=float), data.is_case, data.covariates)
    return effects.expand_values(effects.coefficients)


def calibrate_by_block(recorded: np.ndarray, data: Simulation, rate: float) -> np.ndarray:
    without, with_block = _compute_true_probabilities(recorded, rate)
    return fit_uncorrected(recorded, data) / (with_block - without)


def run_mc_simex(recorded: np.ndarray, data: Simulation, rate: float) -> np.ndarray:
    """Add 0.5 to 2 times the noise again, five draws each, and extrapolate a parabola back to none."""
    extras, means = [0, 0.5, 1, 1.5, 2], [fit_uncorrected(recorded, data)]
    for extra in extras[1:]:
        accuracy = (1 + (1 - 2 * rate) ** extra) / 2
        means.append(
            np.mean(
                [fit_uncorrected(misclassify_blocks(recorded, accuracy, accuracy, 1000 + n), data) for n in range(5)],
                axis=0,
            )
        )
    return np.polyval(np.polyfit(extras, np.nan_to_num(means), 2), -1)


def maximize_likelihood(recorded: np.ndarray, data: Simulation, rate: float) -> np.ndarray:
    """The likelihood given the records, with independent true blocks, a normal sum and a standard normal prior."""
    without, with_block = _compute_true_probabilities(recorded, rate)
    probability, count = np.where(recorded, with_block, without), recorded.shape[1]
    means, variances = (
        np.column_stack([probability - probability.mean(axis=0), data.covariates]),
        probability * (1 - probability),
    )

    def compute_loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        damping = (1 + 0.346 * variances @ coefficients[:count] ** 2) ** -0.5
        margin = damping * (means @ coefficients)
        residual = data.is_case - expit(margin)
        score = residual * damping @ means - coefficients
        score[:count] -= 0.346 * (residual * margin * damping**2) @ variances * coefficients[:count]
        return coefficients @ coefficients / 2 - log_expit(np.where(data.is_case, margin, -margin)).sum(), -score

    return minimize(compute_loss, np.zeros(means.shape[1]), jac=True, method="L-BFGS-B").x[:count]


def calibrate_jointly(recorded: np.ndarray, data: Simulation, rate: float) -> np.ndarray:
    return _calibrate_flips(recorded, data, rate)["corrected"].to_numpy()


def _calibrate_flips(recorded: np.ndarray, data: Simulation, rate: float) -> pd.DataFrame:
    summary = summarize_records(csr_array(recorded, dtype=float), data.is_case, data.covariates)
    return calibrate_effects(summary, 1 - rate, 1 - rate, np.inf)


def _compute_true_probabilities(recorded: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    prevalence = recorded.mean(axis=0)
    true = ((prevalence - rate) / (1 - 2 * rate)).clip(1e-4, 1 - 1e-4)
    return true * rate / (1 - prevalence), true * (1 - rate) / prevalence


def compare_methods(data: Simulation, seed: int) -> Iterator[dict[str, float | str]]:
    clean, is_common = fit_uncorrected(data.blocks, data), data.blocks.mean(axis=0) >= 0.05
    for rate in (0.05, 0.1):
        recorded = misclassify_blocks(data.blocks, 1 - rate, 1 - rate, seed)
        for method in (fit_uncorrected, calibrate_by_block, run_mc_simex, maximize_likelihood, calibrate_jointly):
            started = time.process_time()
            estimate = method(recorded, data, rate)
            seconds, is_scored = time.process_time() - started, is_common & np.isfinite(estimate)
            yield {
                "rate": rate,
                "method": method.__name__,
                "slope": np.polyfit(clean[is_scored], estimate[is_scored], 1)[0],
                "rmse": np.sqrt(np.mean((estimate - clean)[is_scored] ** 2)),
                "cpu_seconds": seconds,
            }


def measure_coverage(rate: float) -> float:
    """The share of intervals that hold the true coefficient, over 20 synthetic cohorts."""
    covers = []
    for seed in range(300, 320):
        data = simulate_cohort(seed, person_count=15_000, block_count=100)
        table = _calibrate_flips(misclassify_blocks(data.blocks, 1 - rate, 1 - rate, seed), data, rate).assign(
            truth=data.coefficients
        )
        covers += list(table.dropna(subset="corrected").eval("ci_low <= truth <= ci_high"))
    return np.mean(covers)


def main(directory: Path) -> None:
    rows = []
    for seed, outcome in enumerate(OTHER_OUTCOMES):
        rows += [{"data": "synthetic"} | row for row in compare_methods(simulate_cohort(200 + seed, 15_000, 100), seed)]
        blocks, is_case = read_cohort(directory / "nhds2010" / "NHDS10.PU.txt.bz2", directory / "icd", outcome)
        real = Simulation(blocks[:, blocks.sum(axis=0) > 20], is_case, np.ones((len(blocks), 1)), np.array([]))
        rows += [{"data": "nhds"} | row for row in compare_methods(real, seed)]
    print(pd.DataFrame(rows).groupby(["data", "rate", "method"]).mean().round(3))
    for rate in (0.05, 0.1, 0.3):
        print(f"coverage at {rate}: {measure_coverage(rate):.3f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(Path(os.environ["LITTLEFOX_DATA"]))
