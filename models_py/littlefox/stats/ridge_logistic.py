"""Logistic regression on a sparse design with a weak normal prior, for corrections that need many similar fits.

A fit takes a few products with the design, because the covariance of a similar fit preconditions it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky
from scipy.optimize import minimize
from scipy.special import expit, logit

PRIOR_PRECISION = 1 / 5.0**2

type Predictor = Callable[[np.ndarray], tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]]
"""Takes coefficients. Returns the margins, and a function that multiplies a vector by their transposed Jacobian."""


@dataclass(frozen=True)
class RidgeFit:
    coefficients: np.ndarray
    covariance: np.ndarray


def stack_design(covariates: np.ndarray, blocks: sparse.csr_array) -> sparse.csc_array:
    return sparse.hstack([sparse.csc_array(covariates), sparse.csc_array(blocks)], format="csc", dtype=float)


def compute_information(design: sparse.csc_array, margin: np.ndarray | float) -> np.ndarray:
    weight = np.broadcast_to(expit(margin) * expit(-np.asarray(margin)), design.shape[0])
    return (design.T @ (sparse.diags_array(weight) @ design)).toarray()


def invert_information(information: np.ndarray) -> np.ndarray:
    return np.linalg.inv(information + PRIOR_PRECISION * np.eye(len(information)))


def fit_ridge(design: sparse.csc_array, is_case: np.ndarray, start: RidgeFit | None = None) -> RidgeFit:
    if start is None:
        information = compute_information(design, logit(is_case.mean()))
        start = RidgeFit(np.zeros(design.shape[1]), invert_information(information))
    coefficients = maximize_likelihood(build_linear_predictor(design), is_case, start)
    return RidgeFit(coefficients, invert_information(compute_information(design, design @ coefficients)))


def build_linear_predictor(design: sparse.csc_array) -> Predictor:
    return lambda coefficients: (design @ coefficients, lambda residual: design.T @ residual)


def maximize_likelihood(predict: Predictor, is_case: np.ndarray, start: RidgeFit) -> np.ndarray:
    """The posterior mode, to a hundredth of a standard error, by L-BFGS in the coordinates that whiten `start`."""
    root = cholesky(start.covariance, lower=True)

    def compute_loss(whitened: np.ndarray) -> tuple[float, np.ndarray]:
        coefficients = start.coefficients + root @ whitened
        margin, multiply_jacobian = predict(coefficients)
        loss = np.logaddexp(0, np.where(is_case, -margin, margin)).sum()
        gradient = multiply_jacobian(expit(margin) - is_case) + PRIOR_PRECISION * coefficients
        return loss + PRIOR_PRECISION * (coefficients @ coefficients) / 2, gradient @ root

    solution = minimize(
        compute_loss, np.zeros(len(root)), jac=True, method="L-BFGS-B", options={"gtol": 0.01, "ftol": 0}
    )
    return start.coefficients + root @ solution.x


def solve_intercept(margin: np.ndarray, mean_probability: float) -> float:
    """The intercept at which the mean of expit(intercept + margin) is `mean_probability`."""
    target = logit(mean_probability)
    intercept = target - margin.mean()
    for _ in range(100):
        # The logit of the mean rises with the intercept at a slope of at most 1, so these steps never overshoot.
        step = target - logit(expit(intercept + margin).mean())
        intercept += step
        if abs(step) < 1e-8:
            break
    return intercept
