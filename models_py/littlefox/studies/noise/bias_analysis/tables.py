"""The result tables of the bias analysis, other than its columns of `findings`."""

import numpy as np
import pandas as pd

from littlefox.config import NoiseStudy
from littlefox.core import progress
from littlefox.core.errors import InputError
from littlefox.studies.noise.bias_analysis.inputs import OUTCOME, AnalysisData, Evidence
from littlefox.studies.noise.bias_analysis.outcome_errors import draw_outcome_rates
from littlefox.studies.noise.bias_analysis.review_sample import suggest_review

BIAS_SCHEMAS = {
    "corrected_findings": "scenario:text block_id:text naive corrected ci_low ci_high reason:text",
    "chart_review_sample": "person_id:text block_id:text index_date:text probability",
    "chart_review_plan": """
        block_id:text charts:int current_interval_ratio expected_interval_ratio expected_narrowing robust_probability
    """,
    "bias_evidence": """
        is_single_visit:bool median_visit_count sensitivity_ratio_sd reviewed_members:int reviewed_non_members:int
        unused_review_blocks:int negative_controls:int unused_negative_controls:int outcome_ppv outcome_npv
    """,
}


def compute_bias_tables(
    study: NoiseStudy, evidence: Evidence, data: AnalysisData, findings: pd.DataFrame
) -> dict[str, list[pd.DataFrame]]:
    """All of BIAS_SCHEMAS but `corrected_findings`. `findings` joins the estimates with their bias analysis."""
    sample, plan = suggest_review(data, findings, study.correction.review_size, study.seed)
    return {
        "chart_review_sample": sample,
        "chart_review_plan": plan,
        "bias_evidence": [_summarize_evidence(evidence, data, findings)],
    }


def _summarize_evidence(evidence: Evidence, data: AnalysisData, findings: pd.DataFrame) -> pd.DataFrame:
    is_member = evidence.review["person_id"].astype(str).drop_duplicates().isin(data.review_rows.index)
    if len(is_member) and not is_member.any():
        raise InputError(
            "correction.chart_review: none of its `person_id` values is in marts.finding_cohort; "
            "write the ids as the source's `people` table does"
        )
    outcome = draw_outcome_rates(evidence, data)
    used = set(findings.loc[findings["evidence"].str.startswith("chart_review", na=False), "block_id"])
    used |= {OUTCOME} if outcome and outcome.reviewed_rows else set()
    # A reviewed covariate has no estimate to report, but corrects the exposures' adjustment.
    for model in data.models if len(is_member) else []:
        used |= set(findings["block_id"].iloc[np.setdiff1d(model.columns, model.exposures)])
    estimable = findings.loc[findings["log_odds_ratio"].notna(), "block_id"]
    if unused_blocks := sorted(set(evidence.review["block_id"]) - used):
        progress.log_info(
            f"correction.chart_review gives no corrected estimate of {', '.join(unused_blocks)}: too few charts were "
            "reviewed, or the block is not estimated."
        )
    if unused_controls := sorted(set(evidence.negative_controls) - set(estimable)):
        progress.log_info(f"findings.negative_controls: not estimable, and so not used: {', '.join(unused_controls)}.")
    row = {
        "is_single_visit": data.is_single_visit,
        "median_visit_count": data.members["visit_count"].median(),
        "sensitivity_ratio_sd": evidence.get_ratio_sd(data),
        "reviewed_members": is_member.sum(),
        "reviewed_non_members": (~is_member).sum(),
        "unused_review_blocks": len(unused_blocks),
        "negative_controls": estimable.isin(evidence.negative_controls).sum(),
        "unused_negative_controls": len(unused_controls),
        "outcome_ppv": outcome.true_shares[1, 0] if outcome else np.nan,
        "outcome_npv": 1 - outcome.true_shares[0, 0] if outcome else np.nan,
    }
    return pd.DataFrame([row])
