"""Calibration metrics under bootstrap resamples."""

import numpy as np
from scipy import sparse
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from littlefox.stats.bootstrap import Metrics, Scorer, sum_by_person

_BIN_COUNT = 10


class CalibrationScorer(Scorer):
    """The slope and intercept of a resample are one Newton step from the sample's, with the resample's own Hessian."""

    def __init__(
        self, person_count: int, person_index: np.ndarray, label: np.ndarray, risk: np.ndarray, log_odds: np.ndarray
    ) -> None:
        self.person_count, centred = person_count, log_odds - log_odds.mean()
        self.intercept, (offset, self.slope) = _fit_intercept(label, log_odds), _fit_line(label, centred)
        shifted, fitted = expit(log_odds + self.intercept), expit(offset + self.slope * centred)
        weight, residual = fitted * (1 - fitted), label - fitted
        line_terms = residual, residual * centred, weight, weight * centred, weight * centred**2
        intercept_terms = label - shifted, shifted * (1 - shifted)
        self.sums = sum_by_person(person_count, person_index, np.ones(len(label)), *intercept_terms, *line_terms)
        bins = np.searchsorted(np.quantile(risk, np.arange(1, _BIN_COUNT) / _BIN_COUNT), risk)
        self.bin_errors = sparse.csr_array((label - risk, (bins, person_index)), (_BIN_COUNT, person_count))

    def score_resamples(self, draws: np.ndarray) -> Metrics:
        count, score, information, score_0, score_1, hessian_00, hessian_01, hessian_11 = self.sums @ draws
        with np.errstate(divide="ignore", invalid="ignore"):
            step = (hessian_00 * score_1 - hessian_01 * score_0) / (hessian_00 * hessian_11 - hessian_01**2)
            return {
                "calibration_slope": self.slope + step,
                "calibration_intercept": self.intercept + score / information,
                "calibration_error": np.abs(self.bin_errors @ draws).sum(axis=0) / count,
            }


def _fit_intercept(label: np.ndarray, log_odds: np.ndarray) -> float:
    """The intercept of a logistic regression on `log_odds` whose slope is fixed at 1."""
    if not 0 < label.mean() < 1:
        return np.nan
    bound = np.abs(log_odds).max() + 30
    return brentq(lambda shift: expit(log_odds + shift).mean() - label.mean(), -bound, bound, xtol=1e-8)


def _fit_line(label: np.ndarray, log_odds: np.ndarray) -> tuple[float, float]:
    """The intercept and slope of a logistic regression on `log_odds`. They are infinite for separable classes."""
    positives, negatives = log_odds[label], log_odds[~label]
    if not (0 < label.mean() < 1 and positives.min() < negatives.max() and negatives.min() < positives.max()):
        return np.nan, np.nan
    regression = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-8).fit(log_odds[:, None], label)
    return regression.intercept_.item(), regression.coef_.item()
