"""The simulation benchmark: verdicts on synthetic longitudinal records whose true hazard ratios are known."""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.synthetic_records import HAZARD_RATIOS, SCENARIOS, Scenario, write_records
from benchmarks.verdict_study import build_analysis
from littlefox.studies.noise.associations.findings import assess_blocks

_SEED_COUNTS = {"small": 1, "real": 8, "large": 24}


def score_seed(directory: Path, scenario: Scenario, seed: int) -> dict[str, float]:
    write_records(directory, scenario, seed)
    correction = {"outcome_ppv": scenario.outcome_ppv} if scenario.outcome_ppv < 1 else {}
    analysis, evidence = build_analysis(directory, seed=seed, correction=correction)
    findings = assess_blocks(analysis, evidence).sort_values("block_id")
    is_null, is_robust = HAZARD_RATIOS == 1, findings["verdict"] == "robust"
    covers = (findings["ci_low"] <= HAZARD_RATIOS) & (findings["ci_high"] >= HAZARD_RATIOS)
    corrected_covers = (findings["corrected_ci_low"] <= HAZARD_RATIOS) & (
        findings["corrected_ci_high"] >= HAZARD_RATIOS
    )
    slopes = np.polyfit(np.log(HAZARD_RATIOS), np.log(findings[["odds_ratio", "corrected_odds_ratio"]]), 1)[0]
    return {
        "cases": analysis.cohort.members["is_case"].sum(),
        "nulls significant": (findings["sign"][is_null] != 0).sum(),
        "nulls robust": is_robust[is_null].sum(),
        "null coverage": covers[is_null].mean(),
        "corrected null coverage": corrected_covers[is_null].mean(),
        "corrected true coverage": corrected_covers[~is_null].mean(),
        "slope": slopes[0],
        "corrected slope": slopes[1],
        "true effects robust": is_robust[~is_null].mean(),
    }


def measure_scenario(directory: Path, name: str, seed_count: int) -> dict[str, Any]:
    started = time.perf_counter()
    means = pd.DataFrame(score_seed(directory, SCENARIOS[name], seed) for seed in range(1, seed_count + 1)).mean()
    return {
        "name": f"simulation, {name}",
        "littlefox_seconds": (time.perf_counter() - started) / seed_count,
        "agreement": f"Means of {seed_count} seeds: " + ", ".join(f"{key} {mean:.4g}" for key, mean in means.items()),
    }


def measure(data: Path, size: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as directory:
        return [measure_scenario(Path(directory), name, _SEED_COUNTS[size]) for name in SCENARIOS]
