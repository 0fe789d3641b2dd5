"""Tests and intervals of log odds ratios."""

import numpy as np
import pandas as pd
from scipy import stats

from littlefox.stats.firth import Z_95
from littlefox.studies.noise.thresholds import FALSE_DISCOVERY_RATE


def compute_significance(estimate: np.ndarray, error: np.ndarray, is_tested: np.ndarray) -> pd.DataFrame:
    """Wald tests and intervals, with Benjamini-Hochberg control over `is_tested`. `sign` is 0 for no finding."""
    p_value = 2 * stats.norm.sf(np.abs(estimate / error))
    q_value = adjust_p_values(p_value, is_tested)
    return pd.DataFrame(
        {
            "log_odds_ratio": estimate,
            "standard_error": np.where(np.isnan(estimate), np.nan, error),
            "odds_ratio": np.exp(estimate),
            "ci_low": np.exp(estimate - Z_95 * error),
            "ci_high": np.exp(estimate + Z_95 * error),
            "p_value": p_value,
            "q_value": q_value,
            "sign": np.where(q_value <= FALSE_DISCOVERY_RATE, np.sign(estimate), 0),
        }
    )


def adjust_p_values(p_values: np.ndarray, is_tested: np.ndarray) -> np.ndarray:
    """Benjamini-Hochberg q-values, NaN outside `is_tested`. A missing p-value counts towards the family's size."""
    q_values = np.full(len(p_values), np.nan)
    if is_tested.any():
        q_values[is_tested] = stats.false_discovery_control(np.nan_to_num(p_values[is_tested], nan=1))
    return np.where(np.isnan(p_values), np.nan, q_values)
