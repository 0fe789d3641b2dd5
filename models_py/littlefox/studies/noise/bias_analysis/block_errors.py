"""Taking errors in the blocks out of one regression, by a chart review and by error rates."""

import numpy as np
import pandas as pd
from scipy.special import logit

from littlefox.stats.firth import Z_95
from littlefox.stats.misclassification import compute_amplification, correct_prevalence, derive_specificity
from littlefox.stats.regression_calibration import calibrate_effects, summarize_records
from littlefox.stats.review_imputation import BlockReview, count_review, fit_imputed
from littlefox.studies.noise.bias_analysis.draws import (
    DRAW_COUNT,
    MAX_IMPOSSIBLE_SHARE,
    Correction,
    Dimension,
    draw_rate,
)
from littlefox.studies.noise.bias_analysis.inputs import AnalysisData, Evidence, ModelColumns

_DIMENSIONS = {
    False: (Dimension.CONTROL_SENSITIVITY, Dimension.CONTROL_SPECIFICITY),
    True: (Dimension.CASE_SENSITIVITY, Dimension.CASE_SPECIFICITY),
}


def correct_blocks(correction: Correction, evidence: Evidence, data: AnalysisData, block_ids: pd.Series) -> None:
    """A review that measures a block's sensitivity comes first, then error rates, then a review of its PPV alone."""
    ids, matched, reviews = block_ids.to_numpy(), evidence.match_review(data), {}
    is_rated = np.array([evidence.get_rates(block_id, True) is not None for block_id in ids])
    for position in np.flatnonzero(block_ids.isin(matched.keys())).tolist():
        review = count_review(data.get_columns([position])[:, 0], data.is_case, *matched[ids[position]])
        if review.measures_sensitivity or (review.measures_ppv and not is_rated[position]):
            reviews[position], is_rated[position] = review, False
    for model in data.models:
        if in_model := {column: reviews[at] for column, at in enumerate(model.columns) if at in reviews}:
            _apply_reviews(correction, data, model, in_model)
        if is_rated[model.columns].any():
            _apply_rates(correction, evidence, data, model, np.where(is_rated, ids, np.array(None)))


def _apply_reviews(
    correction: Correction, data: AnalysisData, model: ModelColumns, reviews: dict[int, BlockReview]
) -> None:
    design, naive = data.fit_model(model)
    first = data.covariates.shape[1]
    coefficients, variance = fit_imputed(design, first, data.is_case, reviews, naive)
    columns = first + np.searchsorted(model.columns, model.exposures)
    error_ratio = np.sqrt(variance / naive.covariance.diagonal())
    correction.rescale(model.exposures, (coefficients - naive.coefficients)[columns], error_ratio[columns])
    for column, review in reviews.items():
        if (position := model.columns[column]) in model.exposures:
            correction.add_evidence(np.array([position]), "chart_review")
            correction.has_measured_ratio[position] = review.measures_sensitivity
            if review.measures_sensitivity:
                correction.control_prevalence[position] = review.control_prevalence


def _apply_rates(
    correction: Correction, evidence: Evidence, data: AnalysisData, model: ModelColumns, rated_ids: np.ndarray
) -> None:
    """Calibrate all blocks together at the median rates, and vary each block around that by its own table."""
    sensitivity, specificity = draw_block_rates(evidence, data, model.columns, rated_ids)
    summary = summarize_records(data.blocks_by_column[:, model.columns].tocsr(), data.is_case, data.covariates)
    columns, positions = np.searchsorted(model.columns, model.exposures), model.exposures
    table = calibrate_effects(summary, sensitivity[0], specificity[0]).iloc[columns]
    naive_error = np.sqrt(summary.effects.expand_values(summary.effects.covariance.diagonal()))[columns]

    recorded, rates = data.prevalence[:, positions], (sensitivity[:, :, columns], specificity[:, :, columns])
    true = correct_prevalence(recorded, *rates)
    table_estimate = logit(true[:, 1]) - logit(true[:, 0])
    logit_variance = 1 / (data.group_sizes * recorded * (1 - recorded)).clip(min=1e-9)
    table_variance = (compute_amplification(recorded, *rates) ** 2 * logit_variance).sum(axis=1)
    # The joint interval allows for errors in the other blocks, and the table's for rates that differ by group.
    error_ratio = np.sqrt(table_variance / logit_variance.sum(axis=0))
    joint_error = (table["ci_high"] - table["ci_low"]).to_numpy() / (2 * Z_95)
    error_ratio *= np.maximum(1, joint_error / naive_error / error_ratio[0])
    shift = ((table["ci_low"] + table["ci_high"]) / 2 - table["naive"]).to_numpy() + table_estimate - table_estimate[0]
    shift[0] = table["corrected"] - table["naive"]

    is_rated = pd.notna(rated_ids[positions])
    is_changed = is_rated | table["reason"].isna().to_numpy()
    correction.rescale(positions[is_changed], shift[:, is_changed], error_ratio[:, is_changed])
    rated = positions[is_rated]
    correction.add_evidence(rated, "error_rates")
    correction.control_prevalence[rated] = true[0, 0, is_rated]
    correction.refusal[rated] = table["reason"].fillna("").to_numpy(str)[is_rated]
    correction.refuse_impossible(
        rated, f"unstable: over {MAX_IMPOSSIBLE_SHARE:.0%} of the draws of the rates imply an impossible prevalence"
    )
    for position in rated:
        by_group = (evidence.get_rates(rated_ids[position], is_case) for is_case in (False, True))
        correction.has_measured_ratio[position] = any(rates and not rates.is_pooled for rates in by_group)


def draw_block_rates(
    evidence: Evidence, data: AnalysisData, positions: np.ndarray, block_ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sensitivity and specificity by draw, group and block. Both are 1 where a block has no rates or no id."""
    sensitivity, specificity = np.ones((2, DRAW_COUNT + 1, 2, len(positions)))
    pooled_prevalence = (data.prevalence * data.group_sizes).sum(axis=0) / data.group_sizes.sum()
    for column, position in enumerate(positions):
        for group, is_case in enumerate((False, True)):
            rates = evidence.get_rates(block_ids[position], is_case) if block_ids[position] else None
            if not rates or not rates.sensitivity:
                continue
            sensitivity_dimension, specificity_dimension = _DIMENSIONS[is_case and not rates.is_pooled]
            drawn = sensitivity[:, group, column] = draw_rate(rates.sensitivity, sensitivity_dimension)
            if rates.specificity:
                specificity[:, group, column] = draw_rate(rates.specificity, specificity_dimension)
            elif rates.ppv:
                recorded = pooled_prevalence[position] if rates.is_pooled else data.prevalence[group, position]
                ppv = draw_rate(rates.ppv, specificity_dimension)
                specificity[:, group, column] = derive_specificity(recorded, drawn, ppv)
    return sensitivity, specificity
