"""Closed-form corrections of one block's two-by-two table. Every function broadcasts over draws and blocks.

Arrays by group have controls first, then cases. A correction that implies a prevalence outside (0, 1) gives NaN.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit


def correct_prevalence(recorded: np.ndarray, sensitivity: ArrayLike, specificity: ArrayLike) -> np.ndarray:
    """The true prevalence that these rates turn into the `recorded` one."""
    false_positive_rate = 1 - np.asarray(specificity)
    signal = np.asarray(sensitivity) - false_positive_rate
    return _mask_impossible((recorded - false_positive_rate) / np.where(signal > 0, signal, np.nan))


def derive_specificity(recorded: np.ndarray, sensitivity: ArrayLike, ppv: ArrayLike) -> np.ndarray:
    """The specificity that gives `ppv` to a block with this recorded prevalence; NaN where none does."""
    true = np.asarray(ppv) * recorded / np.asarray(sensitivity)
    return 1 - (1 - np.asarray(ppv)) * recorded / np.where(true < 1, 1 - true, np.nan)


def compute_amplification(recorded: np.ndarray, sensitivity: ArrayLike, specificity: ArrayLike) -> np.ndarray:
    """The derivative of the true prevalence's logit by the recorded prevalence's logit."""
    true = correct_prevalence(recorded, sensitivity, specificity)
    signal = np.asarray(sensitivity) + np.asarray(specificity) - 1
    return recorded * (1 - recorded) / (signal * true * (1 - true))


def correct_exposure(
    log_odds_ratio: ArrayLike,
    control_prevalence: ArrayLike,
    control_sensitivity: ArrayLike,
    case_sensitivity: ArrayLike,
) -> np.ndarray:
    """The log odds ratio without false negatives, at perfect specificity."""
    controls = _mask_impossible(np.asarray(control_prevalence) / np.asarray(control_sensitivity))
    cases = _mask_impossible(_get_case_prevalence(log_odds_ratio, control_prevalence) / np.asarray(case_sensitivity))
    return logit(cases) - logit(controls)


def equalize_sensitivity(log_odds_ratio: ArrayLike, control_prevalence: ArrayLike, log_ratio: np.ndarray) -> np.ndarray:
    """The log odds ratio if both groups had the lower of two sensitivities, whose ratio is cases' to controls'.

    Lowering the higher sensitivity needs only the ratio, and cannot give an impossible prevalence.
    """
    return correct_exposure(
        log_odds_ratio, control_prevalence, np.exp(-log_ratio.clip(max=0)), np.exp(log_ratio.clip(min=0))
    )


def compute_tipping_ratio(limit: np.ndarray, control_prevalence: np.ndarray) -> np.ndarray:
    """The ratio of cases' to controls' sensitivity that takes a confidence limit of an odds ratio to 1."""
    return limit / (1 - control_prevalence + control_prevalence * limit)


def correct_outcome(
    log_odds_ratio: ArrayLike, control_prevalence: ArrayLike, ppv: ArrayLike, npv: ArrayLike
) -> np.ndarray:
    """The log odds ratio between true cases and true non-cases, if the outcome's errors do not depend on the block."""
    cases, controls = _get_case_prevalence(log_odds_ratio, control_prevalence), np.asarray(control_prevalence)
    signal = np.asarray(ppv) + np.asarray(npv) - 1
    difference = (cases - controls) / np.where(signal > 0, signal, np.nan)
    non_cases = controls - (1 - np.asarray(npv)) * difference
    return logit(_mask_impossible(non_cases + difference)) - logit(_mask_impossible(non_cases))


def _get_case_prevalence(log_odds_ratio: ArrayLike, control_prevalence: ArrayLike) -> np.ndarray:
    return expit(logit(np.asarray(control_prevalence)) + np.asarray(log_odds_ratio))


def _mask_impossible(prevalence: np.ndarray) -> np.ndarray:
    return np.where((prevalence > 0) & (prevalence < 1), prevalence, np.nan)
