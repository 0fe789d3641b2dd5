"""Logistic regression when only a known share of the cases, the positive predictive value, are true cases.

False cases have the blocks of controls. So the odds of being recorded as a case are proportional to
PPV * r + 1 - PPV, where r = exp(x @ beta) / m. The constant m makes the mean probability that a case is true equal
the PPV. That equals taking m as the controls' mean of exp(x @ beta), but no control with a large r dominates it.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from littlefox.stats.ridge_logistic import (
    RidgeFit,
    compute_information,
    invert_information,
    maximize_likelihood,
    solve_intercept,
)


def fit_with_ppv(
    design: sparse.csc_array, covariate_count: int, is_case: np.ndarray, ppv: float, naive: RidgeFit
) -> RidgeFit:
    """The true cases' coefficients. `design` has the covariates first, and `naive` is its fit at a PPV of 1."""
    if ppv >= 1:
        return naive
    covariates, blocks = design[:, :covariate_count], design[:, covariate_count:]

    def linearize(coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The margins, each row's probability of being true were it a case, and the gradient of log m."""
        true_odds = blocks @ coefficients[covariate_count:]
        true_odds += solve_intercept(true_odds[is_case], ppv)
        true_share = expit(true_odds)
        weight = is_case * true_share * (1 - true_share)
        margin = covariates @ coefficients[:covariate_count] + np.logaddexp(0, true_odds) + np.log1p(-ppv)
        return margin, true_share, blocks.T @ weight / weight.sum()

    def predict(coefficients: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
        margin, true_share, centre = linearize(coefficients)
        return margin, lambda residual: np.concatenate(
            [covariates.T @ residual, blocks.T @ (true_share * residual) - centre * (true_share @ residual)]
        )

    coefficients = maximize_likelihood(predict, is_case, naive)
    margin, true_share, centre = linearize(coefficients)
    # Centring the blocks would make them dense, so the centre is applied to the information instead.
    uncentred = sparse.hstack(
        [covariates, sparse.diags_array(true_share) @ blocks, sparse.csc_array(true_share[:, None])], format="csc"
    )
    centring = np.vstack([np.eye(len(coefficients)), np.r_[np.zeros(covariate_count), -centre]])
    return RidgeFit(coefficients, invert_information(centring.T @ compute_information(uncentred, margin) @ centring))


def standardize_share(share: np.ndarray, reviewed_margin: np.ndarray, margin: np.ndarray) -> np.ndarray:
    """Draws of the share of a group that truly has the outcome, from draws of it among the group's reviewed rows.

    The margins are x @ beta. A case with more risk factors is more often true, so a sample that was chosen by its
    blocks has another PPV than the whole group.
    """
    median = float(np.median(share))
    overall = expit(solve_intercept(reviewed_margin, median) + margin).mean()
    return expit(logit(share) + logit(overall) - logit(median))
