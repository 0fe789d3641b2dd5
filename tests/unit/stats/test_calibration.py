import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from littlefox.stats.bootstrap import draw_resamples
from littlefox.stats.calibration import CalibrationScorer


def build_scorer(label, log_odds):
    return CalibrationScorer(len(label), np.arange(len(label)), label, expit(log_odds), log_odds)


def generate_labels(count):
    random = np.random.default_rng(0)
    log_odds = random.normal(-1, 1.5, count)
    return random.random(count) < expit(log_odds), log_odds


def test_a_known_slope_and_intercept_are_found():
    label, log_odds = generate_labels(50_000)
    assert build_scorer(label, 2 * log_odds).compute_estimates()["calibration_slope"] == pytest.approx(0.5, abs=0.02)
    shifted = build_scorer(label, log_odds + 0.7).compute_estimates()
    assert shifted["calibration_intercept"] == pytest.approx(-0.7, abs=0.04)
    assert shifted["calibration_error"] == pytest.approx(expit(log_odds + 0.7).mean() - label.mean())
    assert np.isnan(build_scorer(label, np.zeros(50_000)).compute_estimates()["calibration_slope"])


def test_one_newton_step_is_close_to_a_refit_of_each_resample():
    label, log_odds = generate_labels(600)
    draws = draw_resamples(600, 10, seed=1, block=0)
    actual = build_scorer(label, log_odds).score_resamples(draws)
    for index, counts in enumerate(draws.T):
        options = {"family": sm.families.Binomial(), "freq_weights": counts}
        slope = sm.GLM(label, sm.add_constant(log_odds), **options).fit().params[1]
        intercept = sm.GLM(label, np.ones(600), offset=log_odds, **options).fit().params[0]
        assert actual["calibration_slope"][index] == pytest.approx(slope, abs=0.035)
        assert actual["calibration_intercept"][index] == pytest.approx(intercept, abs=0.01)
