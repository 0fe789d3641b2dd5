"""Regression calibration of many misclassified binary blocks at once.

Logistic coefficients are close to S^-1 d, where d is the difference in the blocks' prevalence between cases and
controls and S their covariance within those groups. Known error rates change d and S in known ways. So the naive
coefficients are turned into d, both are restored to what the true blocks have, and the equation is solved again.
docs/bias-analysis.md gives the steps and how well they work.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.sparse import csr_array
from scipy.special import logit

from littlefox.stats.design_matrix import compute_cross_products
from littlefox.stats.firth import Z_95, Effects, fit_effects
from littlefox.stats.misclassification import compute_amplification

MAX_AMPLIFICATION = 5
"""Reached when four of five recorded blocks in a group are false, or when the prevalence nears the sensitivity."""
_MAX_INTERVAL_RATIO = 100
_WEAK_PRIOR_VARIANCE = 2.0**2
_TAIL_DEGREES_OF_FREEDOM = 4
_SHRINKAGE_ROUNDS = 15


@dataclass(frozen=True)
class RecordedSummary:
    """All that the correction needs of the recorded data. Arrays by group have controls first, then cases."""

    effects: Effects
    group_sizes: np.ndarray
    prevalence: np.ndarray
    """By group and block, for all the blocks given."""
    covariance: np.ndarray
    """Of the model's blocks, less what the outcome and the covariates explain."""


def summarize_records(blocks: csr_array, is_case: np.ndarray, covariates: np.ndarray) -> RecordedSummary:
    effects, groups = fit_effects(blocks, is_case, covariates), np.array([~is_case, is_case])
    group_sizes = groups.sum(axis=1, keepdims=True)
    projection = blocks.T @ orth(np.column_stack([covariates, is_case]))
    covariance = (compute_cross_products(blocks) - projection @ projection.T) / len(is_case)
    in_model = np.ix_(effects.in_model, effects.in_model)
    return RecordedSummary(effects, group_sizes, groups @ blocks / group_sizes, covariance[in_model])


def calibrate_effects(
    summary: RecordedSummary,
    sensitivity: np.ndarray | float,
    specificity: np.ndarray | float,
    max_amplification: float = MAX_AMPLIFICATION,
) -> pd.DataFrame:
    """Each block's naive and corrected log odds ratio, or the reason for refusing it. Rates broadcast by group.

    With an infinite `max_amplification`, only impossible corrections are refused, and no unstable one.
    """
    effects, shape = summary.effects, summary.prevalence.shape
    false_positive = np.broadcast_to(1 - np.asarray(specificity), shape)
    signal = sensitivity - false_positive
    with np.errstate(divide="ignore", invalid="ignore"):
        prevalence = (summary.prevalence - false_positive) / signal
    naive = effects.expand_values(effects.coefficients)
    refusals = {
        "recorded more often than the sensitivity allows": (summary.prevalence >= sensitivity).any(axis=0),
        "recorded less often than false positives alone would be": ~(summary.prevalence > false_positive).all(axis=0),
        f"unstable: these rates multiply any error in the recorded prevalence by more than {max_amplification:g}": (
            compute_amplification(summary.prevalence, sensitivity, specificity) > max_amplification
        ).any(axis=0),
    }
    is_possible = ~np.any(list(refusals.values()), axis=0)
    refusals = {"sensitivity and specificity add up to 1 or less": (signal <= 0).any(axis=0)} | refusals
    refusals["cannot be told apart from other blocks"] = np.isnan(naive)

    # A refused block may still confound the others, so they stay adjusted for it as it was recorded.
    prevalence, signal = np.where(is_possible, prevalence, summary.prevalence), np.where(is_possible, signal, 1)
    usable = effects.in_model & (prevalence * (1 - prevalence)).any(axis=0)
    is_reported = is_possible & np.isfinite(naive)
    corrected = np.full((3, shape[1]), np.nan)
    if is_reported.any():
        corrected[:, usable] = _correct_coefficients(
            summary, usable, prevalence[:, usable], signal[:, usable], is_possible[usable]
        )
    if np.isfinite(max_amplification):
        is_unstable = corrected[2] - corrected[1] > np.log(_MAX_INTERVAL_RATIO)
        refusals[f"unstable: the corrected limits differ by a factor of more than {_MAX_INTERVAL_RATIO}"] = is_unstable
        is_reported &= ~is_unstable
    table = pd.DataFrame(np.where(is_reported, corrected, np.nan).T, columns=["corrected", "ci_low", "ci_high"])
    reason = pd.Series(np.select(list(refusals.values()), list(refusals), ""))
    return table.assign(naive=naive, reason=reason.where(reason != ""))


def _correct_coefficients(
    summary: RecordedSummary, usable: np.ndarray, true: np.ndarray, signal_by_group: np.ndarray, is_possible: np.ndarray
) -> np.ndarray:
    """Estimates and their lower and upper limits, for the usable blocks, whose true prevalence by group is `true`."""
    effects, row_count = summary.effects, summary.group_sizes.sum()
    share = summary.group_sizes / row_count
    signal = (share * signal_by_group).sum(axis=0)
    rows, recorded = usable[effects.in_model], summary.prevalence[:, usable]

    scale_factor = _compute_scale_factor(summary.prevalence[:, effects.in_model], share)
    to_difference = (summary.covariance * np.outer(scale_factor, scale_factor))[rows] / signal[:, None]
    # This is zero unless the error rates differ between cases and controls.
    differential_bias = (recorded[1] - recorded[0]) / signal - (true[1] - true[0])
    difference = to_difference @ effects.coefficients - differential_bias
    sampling = to_difference @ effects.covariance @ to_difference.T

    true_variance = _compute_pooled_variance(true, share)
    error_variance = (_compute_pooled_variance(recorded, share) / signal**2 - true_variance).clip(min=0)
    scaled = summary.covariance[np.ix_(rows, rows)] / np.outer(signal, signal)
    covariance, entry_variance = _estimate_true_covariance(scaled, difference, true_variance, error_variance, row_count)
    covariance *= np.outer(_compute_scale_factor(true, share), _compute_scale_factor(true, share))

    noise = sampling.diagonal() * error_variance / (error_variance + true_variance)
    estimate, mean_square = _solve_with_shrinkage(covariance, difference, noise, entry_variance, is_possible)
    # Shrinkage helps the estimates on average but not the largest of them, so the intervals do without it.
    weak_prior = np.full(len(difference), _WEAK_PRIOR_VARIANCE)
    gain, bias = _compute_gain(covariance, weak_prior, noise + entry_variance @ mean_square)
    variance = ((gain @ (sampling + np.diag(entry_variance @ mean_square))) * gain).sum(axis=1) + bias**2 @ weak_prior
    centre, half_width = gain @ difference, Z_95 * np.sqrt(variance)
    return np.array([estimate, np.minimum(centre - half_width, estimate), np.maximum(centre + half_width, estimate)])


def _compute_pooled_variance(prevalence: np.ndarray, share: np.ndarray) -> np.ndarray:
    return (share * prevalence * (1 - prevalence)).sum(axis=0)


def _compute_scale_factor(prevalence: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The factor on a block's standard deviation that makes d / S its exact log odds ratio, were it the only block."""
    controls, cases = prevalence.clip(1e-6, 1 - 1e-6)
    cases = np.where(np.abs(cases - controls) < 1e-9, controls + 1e-9, cases)
    exact_variance = (cases - controls) / (logit(cases) - logit(controls))
    return np.sqrt(exact_variance / _compute_pooled_variance(np.array([controls, cases]), share))


def _estimate_true_covariance(
    recorded: np.ndarray, difference: np.ndarray, true_variance: np.ndarray, error_variance: np.ndarray, row_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The true blocks' covariance, and the variance that the errors leave in each of its entries.

    Errors are independent between blocks, so on average they add only to the diagonal. But they make every entry
    noisy, and for rare blocks that noise dominates the inverse. Patterns that exceed it, across many blocks or in
    one pair, are kept; the rest is shrunk towards zero.
    """
    total = true_variance + error_variance
    scale, signal_scale = np.outer(total, total), np.outer(true_variance, true_variance)
    noise = (scale - signal_scale) / row_count + 1e-30
    off_diagonal = recorded - np.diag(recorded.diagonal())
    # Two causes of one outcome are correlated among cases and among controls, in proportion to both their effects.
    pattern = np.outer(difference, difference) - np.diag(difference**2)
    through_outcome = pattern * (pattern * off_diagonal / scale).sum() / ((pattern**2 / scale).sum() or 1)
    values, vectors = np.linalg.eigh((off_diagonal - through_outcome) / np.sqrt(scale))
    # Noise alone gives eigenvalues up to 2 sqrt(blocks / row_count), and inflates those beyond by a known amount.
    values = np.sign(values) * np.sqrt((values**2 - 4 * len(total) / row_count).clip(min=0))
    low_rank = through_outcome + (vectors * values) @ vectors.T * np.sqrt(scale)
    residual = off_diagonal - low_rank
    np.fill_diagonal(residual, 0)

    weight = signal_scale / scale**2 * (1 - np.eye(len(total)))
    typical = (weight * (residual**2 - noise)).sum() / ((weight * signal_scale).sum() or 1)
    prior_variance = np.maximum(max(typical, 1 / row_count) * signal_scale, residual**2 - 6 * noise)
    covariance = low_rank + residual * prior_variance / (prior_variance + noise)
    np.fill_diagonal(covariance, np.maximum(recorded.diagonal() - error_variance, 0.2 * true_variance))
    np.fill_diagonal(noise, error_variance / row_count)
    return covariance, noise


def _solve_with_shrinkage(
    covariance: np.ndarray,
    difference: np.ndarray,
    noise: np.ndarray,
    entry_variance: np.ndarray,
    sets_scale: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients and their posterior mean squares, under a Student's t prior whose scale is fitted too."""
    tail, scale = _TAIL_DEGREES_OF_FREEDOM, 0.5**2
    prior = mean_square = np.full(len(difference), scale)
    for _ in range(_SHRINKAGE_ROUNDS):
        # Shrinking the covariance removed part of its noise. The intervals, to be conservative, allow for all of it.
        gain, bias = _compute_gain(covariance, prior, noise + entry_variance @ mean_square / 2)
        estimate = gain @ difference
        mean_square = estimate**2 + prior * bias.diagonal().clip(min=0)
        prior = (tail * scale + mean_square) / (tail + 1)
        scale = 1 / np.mean(1 / prior[sets_scale])
    # Shrinking the other blocks stabilises a block's adjustment, but shrinking the block itself biases it. That part is
    # undone, up to a doubling: beyond it the errors have left too little to restore.
    return estimate / (1 - bias.diagonal()).clip(min=0.5), mean_square


def _compute_gain(covariance: np.ndarray, prior: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The matrix that takes differences to coefficients, and the part of the coefficients that it misses.

    Without noise it is the inverse of the covariance, so perfect data is unchanged.
    """
    weighted = covariance * prior
    gain = np.linalg.solve(weighted @ covariance + np.diag(noise), weighted).T
    return gain, np.eye(len(prior)) - gain @ covariance
