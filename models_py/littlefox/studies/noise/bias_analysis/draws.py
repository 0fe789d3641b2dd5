"""The draws of a probabilistic bias analysis. They are fixed Sobol points, so no seed decides a verdict."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
from scipy import stats

from littlefox.core.rate_distribution import RateDistribution

DRAW_COUNT = 2048
MAX_IMPOSSIBLE_SHARE = 0.25


class Dimension(IntEnum):
    """Each uncertain quantity has its own dimension, which every block shares."""

    SAMPLING = 0
    SYSTEMATIC = 1
    CONTROL_SENSITIVITY = 2
    CONTROL_SPECIFICITY = 3
    CASE_SENSITIVITY = 4
    CASE_SPECIFICITY = 5
    OUTCOME_PPV = 6
    OUTCOME_NPV = 7
    SYSTEMATIC_SD = 8


@cache
def get_quantiles(dimension: Dimension) -> np.ndarray:
    """The first is 0.5 in every dimension, so the first draw of a correction is its point estimate."""
    points = stats.qmc.Sobol(len(Dimension), rng=0).random(DRAW_COUNT)[:, dimension]
    return np.r_[0.5, points.clip(1e-9, 1 - 1e-9)]


def draw_normal(dimension: Dimension) -> np.ndarray:
    return stats.norm.ppf(get_quantiles(dimension))[:, None]


@cache
def draw_rate(distribution: RateDistribution, dimension: Dimension) -> np.ndarray:
    quantiles = get_quantiles(dimension)
    if distribution.family == "beta":
        return stats.beta.ppf(quantiles, *distribution.parameters)
    if distribution.is_point:
        return np.full_like(quantiles, distribution.parameters[0])
    low, mode_low, mode_high, high = distribution.parameters
    return stats.trapezoid.ppf(
        quantiles, (mode_low - low) / (high - low), (mode_high - low) / (high - low), low, high - low
    )


@dataclass
class Correction:
    """The corrections so far. The last axis of every array is the block's position."""

    draws: np.ndarray
    """Of the log odds ratio, with sampling error. NaN where the drawn rates cannot have produced the data."""
    control_prevalence: np.ndarray
    has_measured_ratio: np.ndarray
    """Whether the evidence measures the sensitivity in cases and in controls separately."""
    evidence: np.ndarray
    """The identifiers of the evidence used, joined by +."""
    refusal: np.ndarray
    """The reason why a block has no correction, or an empty string."""

    def add_evidence(self, positions: np.ndarray, identifier: str) -> None:
        self.evidence[positions] = np.strings.lstrip(self.evidence[positions] + "+" + identifier, "+")

    def refuse_impossible(self, positions: np.ndarray, reason: str) -> None:
        is_impossible = np.isnan(self.draws[:, positions])
        is_refused = is_impossible[0] | (is_impossible.mean(axis=0) > MAX_IMPOSSIBLE_SHARE)
        self.refusal[positions[is_refused & (self.refusal[positions] == "")]] = reason

    def rescale(self, positions: np.ndarray, shift: np.ndarray, error_ratio: np.ndarray) -> None:
        """Move the estimates by `shift`, and multiply the draws' distances from them by `error_ratio`."""
        estimate = self.draws[0, positions]
        self.draws[:, positions] = estimate + shift + error_ratio * (self.draws[:, positions] - estimate)
