"""A phecodeX scan of dementia in NHDS at 55 or older, from files to estimates, against PheTK 0.3.7.

PHETK_PYTHON names the interpreter of an environment that has PheTK, which needs an older Python. PheTK regresses each
phecode on dementia, and littlefox dementia on each phecode. Both estimate the odds ratio adjusted for age and sex.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from benchmarks.commands import study_file, timed


def measure(data: Path, size: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        directory, source = Path(name), data / "nhds2010_flat"
        measured = run_littlefox(data, directory)
        if "PHETK_PYTHON" not in os.environ:
            return measured | {"agreement": "Set PHETK_PYTHON to compare with PheTK."}
        baseline = timed(source, directory, module="benchmarks.phetk_scan", python=os.environ["PHETK_PYTHON"])
        cpu_times = f"CPU {measured['cpu_seconds']:.0f} s against {baseline['cpu_seconds']:.0f} s"
        agreement = f"{cpu_times}; {describe_agreement(directory)}"
        return measured | {"baseline_seconds": baseline["littlefox_seconds"], "agreement": agreement}


def run_littlefox(data: Path, directory: Path) -> dict[str, float]:
    settings = {
        "study": "noise",
        "source": {"format": "flat", "path": str(data / "nhds2010_flat")},
        "cohort": {"history": "through_index"},
        "features": str(data / "code_sets" / "phecodeX.csv.gz"),
        "covariates": ["age", "sex"],
    }
    return timed("train", study_file(directory, settings))


def describe_agreement(directory: Path) -> str:
    with duckdb.connect(directory / "out" / "warehouse.duckdb", read_only=True) as connection:
        findings = connection.sql("select block_id, odds_ratio from results.findings where odds_ratio > 0").df()
    baseline = pd.read_csv(directory / "phewas.tsv", sep="\t", usecols=["phecode", "beta", "standard_error"])
    shared = findings.merge(baseline, left_on="block_id", right_on="phecode")
    estimates = np.log(shared["odds_ratio"])
    differences, correlation = (estimates - shared["beta"]).abs(), estimates.corr(shared["beta"])
    assert correlation > 0.98, correlation
    return (
        f"littlefox estimates {len(findings)} phecodes and PheTK {len(baseline)}; on the {len(shared)} shared, log "
        f"odds ratios correlate at {correlation:.4f}, with a median difference of {differences.median():.3f}, and "
        f"{(differences < shared['standard_error']).mean():.1%} are within one standard error"
    )
