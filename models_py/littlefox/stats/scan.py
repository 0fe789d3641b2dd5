"""Firth's logistic regression of one outcome on each of many blocks, one block at a time, with shared covariates.

The rows without a block enter its model only through the covariates' coefficients, which a rare block barely moves. So
their log-likelihood is replaced by its quadratic expansion around the null model, and an iteration visits only the rows
that have the block. Where the coefficients do move, the expansion is repeated at their new values.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from littlefox.stats.design_matrix import SparseDesign
from littlefox.stats.firth import fit_firth

_MAX_ITERATIONS = 100
_TOLERANCE = 1e-3  # In standard errors.
_EXPANSION_RADIUS = 0.01  # The root mean square change in margin up to which an expansion is used.


@dataclass(frozen=True)
class _Expansion:
    """The model of the covariates alone, at `coefficients`."""

    coefficients: np.ndarray
    residuals: np.ndarray
    weights: np.ndarray
    score: np.ndarray
    information: np.ndarray


def scan_blocks(
    blocks: csr_array, is_case: np.ndarray, covariates: np.ndarray, clusters: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each block's log odds ratio and standard error; NaN where the covariates determine the block.

    The covariates are orthogonal, with mean square 1. `clusters` is as for `fit_effects`.
    """
    results = np.full((blocks.shape[1], 2), np.nan)
    coefficients, covariance = fit_firth(SparseDesign(covariates, blocks[:, :0]), is_case)
    if np.isnan(coefficients).any():
        return results[:, 0], results[:, 1]

    def expand_likelihood(center: np.ndarray, covariance: np.ndarray) -> _Expansion:
        risk = expit(covariates @ center)
        weights = risk * (1 - risk)
        weighted = covariates * weights[:, None]
        residuals = is_case - risk + np.vecdot(covariates @ covariance, weighted) * (0.5 - risk)
        return _Expansion(center, residuals, weights, residuals @ covariates, weighted.T @ covariates)

    null_expansion, by_block = expand_likelihood(coefficients, covariance), blocks.tocsc()
    for index, rows in enumerate(np.split(by_block.indices, by_block.indptr[1:-1])[: blocks.shape[1]]):
        design = np.column_stack([covariates[rows], np.ones(len(rows))])
        if len(rows) - np.square(design[:, :-1].sum(axis=0)).sum() / len(is_case) < 1e-6:
            continue
        expansion, estimate = null_expansion, 0.0
        for _ in range(_MAX_ITERATIONS):
            fitted, covariance, residuals = _fit_block(expansion, rows, design, is_case[rows], estimate)
            estimate, movement = fitted[-1], fitted[:-1] - expansion.coefficients
            if not (distance := np.linalg.norm(movement)) > _EXPANSION_RADIUS:
                break
            expansion = expand_likelihood(expansion.coefficients + movement / max(distance, 1), covariance[:-1, :-1])
        else:
            continue
        variance = covariance[-1, -1]
        if clusters is not None:
            influence = expansion.residuals * (covariates @ covariance[-1, :-1])
            influence[rows] = residuals * (design @ covariance[-1])
            variance += max(0, np.square(np.bincount(clusters, influence)).sum() - influence @ influence)
        results[index] = estimate, np.sqrt(variance)
    return results[:, 0], results[:, 1]


def _fit_block(
    expansion: _Expansion, rows: np.ndarray, design: np.ndarray, outcome: np.ndarray, estimate: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The coefficients (the block's last; NaN without convergence), their covariance and the residuals of `rows`."""
    center = np.append(expansion.coefficients, 0)
    other_score = np.append(expansion.score - expansion.residuals[rows] @ design[:, :-1], 0)
    other_information = np.zeros((len(center), len(center)))
    other_information[:-1, :-1] = expansion.information - design[:, :-1].T * expansion.weights[rows] @ design[:, :-1]
    coefficients = np.append(expansion.coefficients, estimate)
    for _ in range(_MAX_ITERATIONS):
        risk = expit(design @ coefficients)
        weighted = design * (risk * (1 - risk))[:, None]
        covariance = np.linalg.inv(other_information + weighted.T @ design)
        residuals = outcome - risk + np.vecdot(design @ covariance, weighted) * (0.5 - risk)
        step = covariance @ (other_score - other_information @ (coefficients - center) + residuals @ design)
        coefficients += step / max(1, np.abs(design @ step).max())
        if (np.square(step) < _TOLERANCE**2 * covariance.diagonal()).all():
            return coefficients, covariance, residuals
    return coefficients * np.nan, covariance, residuals


def compute_crude_effects(
    blocks: csr_array, is_case: np.ndarray, clusters: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The log odds ratio of each block's 2 x 2 table, and Woolf's standard error. NaN where a cell is empty."""
    groups = np.array([is_case, ~is_case], float)
    present = groups @ blocks
    absent = groups.sum(axis=1, keepdims=True) - present
    present, absent = np.where((present * absent).all(axis=0), [present, absent], np.nan)
    variance = (1 / present + 1 / absent).sum(axis=0)
    if clusters is not None:
        # A row's influence is `slope` if it has the block, minus `offset`. These are summed by cluster, then squared.
        slope, offset = (1 / present + 1 / absent) * [[1], [-1]], 1 / absent * [[1], [-1]]
        membership = [csr_array((group, (clusters, np.arange(len(clusters))))) for group in groups]
        sums = (membership[0] @ blocks) * slope[0] + (membership[1] @ blocks) * slope[1]
        sizes = np.array([group.sum(axis=1) for group in membership])
        clustered = sums.power(2).sum(axis=0) + (offset * (sizes @ sizes.T @ offset - 2 * (sizes @ sums))).sum(axis=0)
        variance = np.maximum(variance, clustered)
    log_odds = np.log(present / absent)
    return log_odds[0] - log_odds[1], np.sqrt(variance)
