"""Multiple imputation of the true blocks from a chart review of part of the cohort.

Each reviewed block has a logistic model of its true value, fitted to the reviewed rows. The model has an intercept for
each of the four cells of outcome by recorded value, so errors may differ by outcome, and the review may sample those
cells at any rates. Its slopes carry the block's association with the covariates and the other blocks.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats
from scipy.linalg import cholesky
from scipy.special import expit, softmax

from littlefox.core.rate_distribution import NEUTRAL_PRIOR
from littlefox.stats.ridge_logistic import (
    PRIOR_PRECISION,
    RidgeFit,
    build_linear_predictor,
    compute_information,
    fit_ridge,
    invert_information,
    maximize_likelihood,
    solve_intercept,
)

IMPUTATION_COUNT = 60
MIN_REVIEWED = 20
"""Reviewed rows that an error rate needs: unrecorded ones in each group for sensitivity, recorded ones for the PPV."""
_CORRECTION_PRIOR = stats.t(4, scale=0.3)
_MAX_NEIGHBOURS = 12
_SLOPE_PRIOR_SD = 0.6
_POOLED_PRIOR_WEIGHT = 2


@dataclass(frozen=True)
class BlockReview:
    """One block's review. Arrays by cell are indexed [is_case, is_recorded]."""

    rows: np.ndarray
    is_present: np.ndarray
    cell_sizes: np.ndarray
    reviewed: np.ndarray
    present: np.ndarray

    @property
    def beta_parameters(self) -> tuple[np.ndarray, np.ndarray]:
        """The posterior of the share present in each cell. Recorded cells are small, and borrow from each other."""
        pooled_ppv = (self.present[:, 1].sum() + NEUTRAL_PRIOR) / (self.reviewed[:, 1].sum() + 2 * NEUTRAL_PRIOR)
        return (
            self.present + np.array([NEUTRAL_PRIOR, _POOLED_PRIOR_WEIGHT * pooled_ppv]),
            self.reviewed - self.present + np.array([NEUTRAL_PRIOR, _POOLED_PRIOR_WEIGHT * (1 - pooled_ppv)]),
        )

    @property
    def control_prevalence(self) -> float:
        return float(stats.beta.mean(*self.beta_parameters)[0] @ self.cell_sizes[0] / self.cell_sizes[0].sum())

    @property
    def measures_sensitivity(self) -> bool:
        return bool((self.reviewed[:, 0] >= np.minimum(MIN_REVIEWED, self.cell_sizes[:, 0])).all())

    @property
    def measures_ppv(self) -> bool:
        return bool(self.reviewed[:, 1].sum() >= MIN_REVIEWED)


def count_review(is_recorded: np.ndarray, is_case: np.ndarray, rows: np.ndarray, is_present: np.ndarray) -> BlockReview:
    cells = 2 * is_case + is_recorded
    counts = (np.bincount(part, minlength=4).reshape(2, 2) for part in (cells, cells[rows], cells[rows[is_present]]))
    return BlockReview(rows, is_present, *counts)


@dataclass(frozen=True)
class _Imputer:
    """One block's imputation model, with one draw of its parameters for each imputation."""

    review: BlockReview
    predictors: np.ndarray
    cells: np.ndarray
    is_imputed: np.ndarray
    """By row. The other rows keep their recorded value, because the review did not measure their error rate."""
    slopes: np.ndarray
    intercepts: np.ndarray

    def draw_block(self, features: np.ndarray, imputation: int, random: np.random.Generator) -> np.ndarray:
        margin = features[:, self.predictors] @ self.slopes[imputation] + self.intercepts[imputation, self.cells]
        values = random.random(len(margin), dtype=np.float32) < expit(margin)
        values[self.review.rows] = self.review.is_present
        return np.where(self.is_imputed, values, self.cells % 2 == 1)


def fit_imputed(
    design: sparse.csc_array,
    covariate_count: int,
    is_case: np.ndarray,
    by_column: dict[int, BlockReview],
    naive: RidgeFit,
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients with the reviewed blocks imputed, and their variances by Rubin's rules.

    `design` has the covariates first, and `naive` is its fit. The draws are fixed, so equal data gives equal results.
    """
    random = np.random.default_rng(0)
    ordered = sorted(by_column, key=lambda column: (-len(by_column[column].rows), -by_column[column].present.sum()))
    reviews, columns = [by_column[column] for column in ordered], covariate_count + np.array(ordered)
    features = _build_features(design, covariate_count, columns, naive)
    imputers = [_fit_imputer(features, is_case, reviews, index, random) for index in range(len(reviews))]

    others = np.setdiff1d(np.arange(design.shape[1]), columns)
    order, unreviewed = np.r_[others, columns], design[:, others]
    fit, estimates = RidgeFit(naive.coefficients[order], naive.covariance[np.ix_(order, order)]), []
    true_blocks = features[:, -len(reviews) :]
    for imputation in range(IMPUTATION_COUNT):
        for index, imputer in enumerate(imputers):
            true_blocks[:, index] = imputer.draw_block(features, imputation, random)
        completed = sparse.hstack([unreviewed, sparse.csc_array(true_blocks)], format="csc", dtype=float)
        if imputation == 0:
            # The variance within an imputation varies little, so only the first fit computes it.
            fit = fit_ridge(completed, is_case, fit)
        estimates.append(maximize_likelihood(build_linear_predictor(completed), is_case, fit))
    restored = order.argsort()
    shifts = np.array(estimates)[:, restored] - naive.coefficients
    shift, between = shifts.mean(axis=0), (1 + 1 / IMPUTATION_COUNT) * shifts.var(axis=0, ddof=1)
    shift[columns], between[columns] = _shrink_correction(shift[columns], between[columns])
    return naive.coefficients + shift, fit.covariance.diagonal()[restored] + between


def _shrink_correction(shift: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean and variance of each correction to a log odds ratio, under a heavy-tailed prior around 0.

    A few charts then move an estimate little, while a precise review overrides the prior.
    """
    deviations = np.linspace(-8, 8, 801)[:, None]
    grid = shift + np.sqrt(variance) * deviations
    weights = softmax(_CORRECTION_PRIOR.logpdf(grid) - deviations**2 / 2, axis=0)
    mean = (weights * grid).sum(axis=0)
    return mean, (weights * (grid - mean) ** 2).sum(axis=0)


def _build_features(design: sparse.csc_array, covariate_count: int, columns: np.ndarray, naive: RidgeFit) -> np.ndarray:
    """The covariates, then four groups with a column for each reviewed block.

    The groups are two scores of all other columns (for the outcome, and for the block), the recorded block, and the
    true block, which starts as the recorded one.
    """
    recorded = design[:, columns].astype(np.float32).toarray()
    risk_score = (design @ naive.coefficients)[:, None] - recorded * naive.coefficients[columns]
    inverse_gram = invert_information(compute_information(design, 0.0))
    block_score = recorded - design @ (inverse_gram[:, columns] / inverse_gram[columns, columns])
    scores = [(score - score.mean(axis=0)) / score.std(axis=0).clip(min=0.01) for score in (risk_score, block_score)]
    covariates = design[:, :covariate_count].toarray()
    parts = [covariates - covariates.mean(axis=0), *scores, recorded, recorded]
    return np.asfortranarray(np.concatenate(parts, axis=1, dtype=np.float32))


def _fit_imputer(
    features: np.ndarray, is_case: np.ndarray, reviews: list[BlockReview], index: int, random: np.random.Generator
) -> _Imputer:
    review, count = reviews[index], len(reviews)
    risk_score, block_score, recorded, true = features.shape[1] - count * np.arange(4, 0, -1)
    sample = features[review.rows].astype(float)
    # An earlier block's true value predicts this one only if most of the same charts were reviewed for it.
    earlier = [other for other in range(index) if np.isin(review.rows, reviews[other].rows).mean() >= 0.8]
    for other in earlier:
        _, own_rows, other_rows = np.intersect1d(review.rows, reviews[other].rows, return_indices=True)
        sample[own_rows, true + other] = reviews[other].is_present[other_rows]
    others = [other for other in range(count) if other != index]
    neighbours = np.r_[recorded + np.array(others[:_MAX_NEIGHBOURS]), true + np.array(earlier[:_MAX_NEIGHBOURS])]
    predictors = np.r_[np.arange(risk_score), risk_score + index, block_score + index, neighbours].astype(int)

    cells = (2 * is_case + features[:, recorded + index]).astype(np.int8)
    sample, sample_cells = sample[:, predictors], cells[review.rows]
    slopes = _draw_slopes(sample, sample_cells, review.is_present, random)
    # A normal approximation fails in a cell whose charts all agree, so the intercepts follow exact beta posteriors.
    quantiles = (np.arange(IMPUTATION_COUNT) + 0.5) / IMPUTATION_COUNT
    intercepts = np.empty((IMPUTATION_COUNT, 4), np.float32)
    for cell, parameters in enumerate(np.reshape(review.beta_parameters, (2, 4)).T):
        shares = stats.beta.ppf(random.permutation(quantiles), *parameters).clip(1e-6, 1 - 1e-6)
        margins = slopes @ sample[sample_cells == cell if review.reviewed.flat[cell] else slice(None)].T
        intercepts[:, cell] = [solve_intercept(margin, share) for margin, share in zip(margins, shares, strict=True)]
    is_imputed = np.where(cells % 2 == 1, review.reviewed[:, 1].any(), review.measures_sensitivity)
    return _Imputer(review, predictors, cells, is_imputed, slopes.astype(np.float32), intercepts)


def _draw_slopes(
    sample: np.ndarray, cells: np.ndarray, is_present: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Draws from the slopes' normal posterior, in antithetic pairs."""
    scale = _SLOPE_PRIOR_SD * np.sqrt(PRIOR_PRECISION)
    fit = fit_ridge(sparse.csc_array(np.column_stack([np.eye(4)[cells], scale * sample])), is_present)
    deviations = random.standard_normal((IMPUTATION_COUNT // 2, sample.shape[1])) @ cholesky(fit.covariance[4:, 4:])
    return scale * (fit.coefficients[4:] + np.vstack([deviations, -deviations]))
