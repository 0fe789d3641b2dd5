"""Each block's corrected odds ratio and interval, its tipping ratio, and the verdict that follows from them."""

import numpy as np
import pandas as pd

from littlefox.stats.empirical_null import draw_systematic_error
from littlefox.stats.firth import Z_95
from littlefox.stats.misclassification import compute_tipping_ratio, equalize_sensitivity
from littlefox.studies.noise.bias_analysis.block_errors import correct_blocks
from littlefox.studies.noise.bias_analysis.draws import Correction, Dimension, draw_normal, get_quantiles
from littlefox.studies.noise.bias_analysis.inputs import AnalysisData, Evidence
from littlefox.studies.noise.bias_analysis.outcome_errors import correct_for_outcome, draw_outcome_rates

BIAS_COLUMNS = """
    corrected_odds_ratio corrected_ci_low corrected_ci_high tipping_ratio control_prevalence evidence:text
    refusal_reason:text
"""


def analyze_bias(evidence: Evidence, data: AnalysisData, estimates: pd.DataFrame) -> pd.DataFrame:
    """BIAS_COLUMNS, `verdict` and `has_measured_ratio`, on the index of `estimates`.

    `estimates` has a row for each column of `data.blocks`: block_id, log_odds_ratio, standard_error, and `sign`, which
    is 0 unless the block is significant.
    """
    estimate, error, sign = (estimates[name].to_numpy(float) for name in ("log_odds_ratio", "standard_error", "sign"))
    is_estimable = np.isfinite(estimate)
    correction = Correction(
        estimate + error * draw_normal(Dimension.SAMPLING),
        data.prevalence[0].copy(),
        np.zeros(len(estimates), bool),
        *np.full((2, len(estimates)), "", np.dtypes.StringDType()),
    )
    if is_estimable.any():
        correct_blocks(correction, evidence, data, estimates["block_id"])
        _add_systematic_error(correction, evidence, data, estimates)
        if outcome_rates := draw_outcome_rates(evidence, data):
            correct_for_outcome(correction, outcome_rates, data, estimate)

    is_corrected = is_estimable & (correction.refusal == "")
    corrected = np.full((3, len(estimates)), np.nan)
    if is_corrected.any():
        draws = correction.draws[:, is_corrected]
        low, high = np.nanquantile(draws[1:], [0.025, 0.975], axis=0)
        corrected[:, is_corrected] = draws[0], np.minimum(low, draws[0]), np.maximum(high, draws[0])
    # An interval on the other side of 1 contradicts the finding, so it is not robust either.
    is_robust = np.where(sign > 0, corrected[1] > 0, corrected[2] < 0)
    nearer_limit = np.exp(estimate - np.where(estimate > 0, Z_95, -Z_95) * error)
    columns = {
        "verdict": np.select(
            [~is_estimable, sign == 0, is_robust], ["not_estimable", "no_evidence", "robust"], "fragile"
        ),
        "corrected_odds_ratio": np.exp(corrected[0]),
        "corrected_ci_low": np.exp(corrected[1]),
        "corrected_ci_high": np.exp(corrected[2]),
        "tipping_ratio": compute_tipping_ratio(nearer_limit, data.prevalence[0]),
        "control_prevalence": data.prevalence[0],
        "evidence": np.where(is_estimable, correction.evidence.astype(object), np.array(None)),
        "has_measured_ratio": correction.has_measured_ratio,
        "refusal_reason": np.where(is_estimable & ~is_corrected, correction.refusal.astype(object), np.array(None)),
    }
    return pd.DataFrame(columns, index=estimates.index)


def _add_systematic_error(
    correction: Correction, evidence: Evidence, data: AnalysisData, estimates: pd.DataFrame
) -> None:
    """Allow for cases and controls being recorded differently, in the blocks where no evidence measures it."""
    positions = np.flatnonzero(~correction.has_measured_ratio)
    estimate, error = estimates["log_odds_ratio"].to_numpy(float), estimates["standard_error"].to_numpy(float)
    controls = np.flatnonzero(estimates["block_id"].isin(evidence.negative_controls) & np.isfinite(estimate))
    if len(controls):
        # A negative control stands for the other blocks, so it must not have had a correction that they lack.
        draws = correction.draws[:, controls]
        is_comparable = ~correction.has_measured_ratio[controls] & (correction.refusal[controls] == "")
        control_estimates, control_errors = estimate[controls], error[controls]
        control_estimates[is_comparable] = draws[0, is_comparable]
        control_errors[is_comparable] = np.nanstd(draws[:, is_comparable], axis=0)
        quantiles = get_quantiles(Dimension.SYSTEMATIC_SD), get_quantiles(Dimension.SYSTEMATIC)
        systematic = draw_systematic_error(control_estimates, control_errors, data.default_sd, *quantiles)
        correction.draws[:, positions] -= systematic[:, None]
        correction.add_evidence(positions, "negative_controls")
        return
    log_ratio = evidence.get_ratio_sd(data) * draw_normal(Dimension.SYSTEMATIC)
    correction.draws[:, positions] = equalize_sensitivity(
        correction.draws[:, positions], correction.control_prevalence[positions].clip(1e-9, 1 - 1e-9), log_ratio
    )
    correction.add_evidence(positions, "default" if evidence.sensitivity_ratio_sd is None else "given_spread")
