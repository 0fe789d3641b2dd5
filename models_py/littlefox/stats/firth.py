"""Logistic regression with Firth's penalty, which gives finite and nearly unbiased estimates from sparse data.

The penalised score is the ordinary one with half of each row's leverage added to both of its outcomes. Leverages are
expensive and barely depend on the coefficients, while a step is one matrix-vector product. So each round computes the
leverages and the information once, and takes several steps with them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular
from scipy.sparse import csr_array
from scipy.special import expit, ndtri

from littlefox.stats.design_matrix import Design, build_design, compute_cross_products

Z_95 = float(ndtri(0.975))

_MAX_ROUNDS = 100
_STEPS_PER_ROUND = 10
_TOLERANCE = 1e-3  # In standard errors.


@dataclass(frozen=True)
class Effects:
    """The adjusted log odds ratios of blocks."""

    in_model: np.ndarray
    """Which of the given blocks are in the model. The other arrays cover only those."""
    is_identified: np.ndarray
    """False where a block is collinear with other blocks."""
    coefficients: np.ndarray
    covariance: np.ndarray

    def expand_values(self, values: np.ndarray) -> np.ndarray:
        """Values of the model's blocks, indexed by all the given blocks. NaN where an effect is not identified."""
        expanded = np.full(len(self.in_model), np.nan)
        expanded[self.in_model] = np.where(self.is_identified, values, np.nan)
        return expanded


def fit_effects(
    blocks: csr_array, is_case: np.ndarray, covariates: np.ndarray, clusters: np.ndarray | None = None
) -> Effects:
    """One regression on all the blocks. The covariates are orthogonal, with mean square 1.

    `clusters` numbers each row's person from 0, where people have several rows.
    """
    projection = blocks.T @ covariates
    residual_products = compute_cross_products(blocks) - projection @ projection.T / len(is_case)
    in_model, is_identified = find_independent_columns(residual_products)
    design = build_design(covariates, blocks if in_model.all() else blocks[:, in_model])
    coefficients, covariance = fit_firth(design, is_case)
    if clusters is not None:
        covariance = _cluster_covariance(design, is_case - expit(design.multiply(coefficients)), covariance, clusters)
    first = covariates.shape[1]
    return Effects(in_model, is_identified[in_model], coefficients[first:], covariance[first:, first:])


def _cluster_covariance(
    design: Design, residuals: np.ndarray, covariance: np.ndarray, clusters: np.ndarray
) -> np.ndarray:
    """The sandwich estimator, with the model's information in place of each row's own squared score.

    Only the products of different rows of a cluster are estimated, which is more stable for rare blocks. No variance
    is made smaller.
    """
    rows = np.flatnonzero(np.bincount(clusters)[clusters] > 1)
    by_cluster, by_row = (
        design.compute_combined_gram(csr_array((residuals[rows], (groups, rows)), (len(rows), len(clusters))))
        for groups in (np.unique(clusters[rows], return_inverse=True)[1], np.arange(len(rows)))
    )
    clustered = covariance + covariance @ (by_cluster - by_row) @ covariance
    np.fill_diagonal(clustered, np.maximum(clustered.diagonal(), covariance.diagonal()))
    return clustered


def fit_firth(design: Design, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients of a full-rank design and their covariance, all NaN if the fit does not converge."""
    coefficients, margin = np.zeros(design.shape[1]), np.zeros(design.shape[0])
    risk = expit(margin)
    for _ in range(_MAX_ROUNDS):
        weight = risk * (1 - risk)
        factor, status = lapack.dpotrf(design.compute_gram(weight))
        if status:
            break
        covariance = lapack.dpotri(factor)[0]
        covariance += np.triu(covariance, 1).T
        leverage = weight * design.compute_quadratic_forms(covariance)

        for step in range(_STEPS_PER_ROUND):
            score = design.multiply_transposed(outcome - risk + leverage * (0.5 - risk))
            direction = covariance @ score
            if (np.abs(direction) < _TOLERANCE * np.sqrt(covariance.diagonal())).all():
                if step == 0:
                    return coefficients + direction, covariance
                break
            shift = design.multiply(direction)
            curvature = (risk * (1 - risk) * (1 + leverage)) @ shift**2
            # A Newton step along one line cannot decrease the likelihood if it changes no margin by more than 1.
            length = float(min(score @ direction / curvature, 1 / np.abs(shift).max()))
            coefficients += length * direction
            margin += length * shift
            risk = expit(margin)
    return np.full_like(coefficients, np.nan), np.full((len(coefficients),) * 2, np.nan)


def find_independent_columns(cross_products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which columns to keep so that they have full rank, and which of those have an identified coefficient.

    Of two identical columns one is kept, so that the others are adjusted for it, but its effect belongs to both.
    """
    is_kept, is_identified = np.zeros((2, len(cross_products)), bool)
    if len(cross_products) and cross_products.diagonal().max() > 1e-6:
        factor, pivots, rank, _ = lapack.dpstrf(cross_products, tol=1e-6)
        dependencies = solve_triangular(factor[:rank, :rank], factor[:rank, rank:])
        is_kept[pivots[:rank] - 1] = True
        is_identified[pivots[:rank] - 1] = (np.abs(dependencies) < 1e-4).all(axis=1)
    return is_kept, is_identified
