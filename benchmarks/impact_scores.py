"""XGBoost's impact scores for all blocks, against one prediction per block, each on one core.

The times are sums over the clean data and its six NCAR variants. `real` is the NHDS cohort; `small` and `large` are
synthetic cohorts of 3,000 and 150,000.
"""

import time
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array
from xgboost import XGBClassifier

from benchmarks.plain_noise_study import RATES, compute_impacts_by_prediction, read_cohort
from benchmarks.synthetic_blocks import misclassify_blocks, simulate_cohort
from littlefox.studies.noise.classifiers import CLASSIFIERS


def measure(data: Path, size: Literal["small", "real", "large"]) -> dict[str, Any]:
    if size == "real":
        clean, is_case = read_cohort(data / "nhds2010" / "NHDS10.PU.txt.bz2", data / "icd")
    else:
        simulation = simulate_cohort(seed=1, person_count=3000 if size == "small" else 150_000, block_count=285)
        clean, is_case = simulation.blocks, simulation.is_case
    train = np.arange(len(clean)) % 5 > 0

    seconds = baseline_seconds = max_difference = 0.0
    for rate in [0, *RATES]:
        blocks = misclassify_blocks(clean, 1 - rate, 1 - rate, seed=1)
        dense = blocks.astype(np.float32)
        classifier, matrix = CLASSIFIERS["xgboost"], csr_array(dense)
        fitted = classifier.fit(matrix[train], is_case[train], seed=1)
        plain = XGBClassifier(n_jobs=1).fit(dense[train], is_case[train])

        started = time.perf_counter()
        impacts = classifier.compute_impacts(fitted, matrix)
        halfway = time.perf_counter()
        expected = compute_impacts_by_prediction(partial(plain.predict, output_margin=True), dense)
        seconds, baseline_seconds = seconds + halfway - started, baseline_seconds + time.perf_counter() - halfway
        np.testing.assert_allclose(impacts, expected, atol=1e-5)
        max_difference = max(max_difference, np.nanmax(np.abs(impacts - expected)))
    agreement = f"impact scores differ by at most {max_difference:.0e}"
    return {"littlefox_seconds": seconds, "baseline_seconds": baseline_seconds, "agreement": agreement}
