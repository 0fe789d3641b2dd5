"""The real-error benchmark: verdicts from NHAMCS's codes, against the odds ratios of the same charts' checklists."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import nhamcs, sensitivity_ratio
from benchmarks.verdict_study import build_analysis
from littlefox.studies.noise.associations.estimation import Analysis
from littlefox.studies.noise.bias_analysis.inputs import Evidence
from littlefox.studies.noise.bias_analysis.verdicts import analyze_bias

REVIEW_SIZE = 2000
_Z_SCORES = {"odds_ratio": 0, "ci_low": -1.96, "ci_high": 1.96}
_REVIEW_COUNTS = {"small": 1, "real": 10, "large": 40}


def assess_outcomes(visits: pd.DataFrame, directory: Path, review_count: int) -> pd.DataFrame:
    """Each outcome's findings and references: without evidence (`review` 0), and with each random review."""
    nhamcs.write_flat_tables(visits, directory)
    checklist, tables = nhamcs.get_checklist_blocks(visits), []
    for outcome in nhamcs.OUTCOMES:
        (directory / "outcome.csv").write_text(f"code_system,code\nICD10CM,{nhamcs.MARKER_CODES[outcome]}\n")
        cohort = {"outcome": "outcome.csv", "history": "through_index"}
        analysis, evidence = build_analysis(directory, cohort=cohort, correction={"chart_review": "review.csv"})
        reference = nhamcs.fit_reference(visits, outcome, checklist)
        for review in range(review_count + 1):
            sample = np.random.default_rng(review).choice(len(visits), REVIEW_SIZE if review else 0, replace=False)
            answers = evidence.review[evidence.review["person_id"].isin(sample.astype(str))]
            findings = _assess_all_blocks(analysis, replace(evidence, review=answers))
            tables.append(findings.join(reference, on="block_id").assign(outcome=outcome, review=review))
    return pd.concat(tables, ignore_index=True)


def _assess_all_blocks(analysis: Analysis, evidence: Evidence) -> pd.DataFrame:
    """Also estimates the blocks in 20 cases or fewer. They keep `is_ranked` false, and are never significant."""
    fit = analysis.recorded_fit
    estimates = analysis.estimate_associations().assign(log_odds_ratio=fit["estimate"], standard_error=fit["error"])
    limits = {name: np.exp(fit["estimate"] + z * fit["error"]) for name, z in _Z_SCORES.items()}
    return estimates.assign(**limits).join(analyze_bias(evidence, analysis.bias_data, estimates))


def score_findings(rows: pd.DataFrame) -> dict[str, float]:
    reference, is_robust = np.exp(rows["reference"]), rows["verdict"] == "robust"
    is_opposite = rows["sign"] * rows["reference"] < -1.96 * rows["reference_error"]
    return {
        "odds ratios": len(rows),
        "coverage": reference.between(rows["ci_low"], rows["ci_high"]).mean(),
        "corrected coverage": reference.between(rows["corrected_ci_low"], rows["corrected_ci_high"]).mean(),
        "log RMSE": np.sqrt((np.log(rows["odds_ratio"] / reference) ** 2).mean()),
        "corrected log RMSE": np.sqrt((np.log(rows["corrected_odds_ratio"] / reference) ** 2).mean()),
        "robust": is_robust.sum(),
        "reversed": (is_robust & is_opposite).sum(),
    }


def measure(data: Path, size: str) -> list[dict[str, Any]]:
    visits, started = nhamcs.read_visits(data), time.perf_counter()
    with tempfile.TemporaryDirectory() as directory:
        rows = assess_outcomes(visits, Path(directory), _REVIEW_COUNTS[size])
    seconds, reviewed, measured = time.perf_counter() - started, rows[rows["review"] > 0], []
    parts = {
        "no evidence": rows[rows["review"] == 0],
        "no evidence, estimable blocks": rows[(rows["review"] == 0) & rows["is_ranked"]],
        "chart review": reviewed,
        "chart review, admission": reviewed[reviewed["outcome"] == "admission"],
    }
    for name, part in parts.items():
        scores = pd.DataFrame(score_findings(review) for _, review in part.groupby("review"))
        figures = [
            f"{key} {values.mean():.3g}" + f" ({values.min():.3g} to {values.max():.3g})" * (values.nunique() > 1)
            for key, values in scores.items()
        ]
        measured.append({"name": f"real_errors, {name}", "littlefox_seconds": seconds, "agreement": ", ".join(figures)})
    spreads = f"NHAMCS {sensitivity_ratio.measure_nhamcs(visits):.2f}, MEPS {sensitivity_ratio.measure_meps(data):.2f}"
    measured[0]["agreement"] += f". SD of the log sensitivity ratio: {spreads}"
    return measured
