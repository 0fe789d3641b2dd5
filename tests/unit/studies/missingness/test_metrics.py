import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from littlefox.studies.missingness.evaluation.curves import compute_plot_tables
from littlefox.studies.missingness.metrics import (
    ModelScorer,
    choose_threshold,
    compute_utility_gains,
    find_onset_stays,
)
from littlefox.studies.missingness.tasks import Targets


def build_targets(*stays, kind="hourly", draws=None):
    """Each stay is a string of its hourly labels."""
    frame = pd.DataFrame({"first_hour": 0, "draw": range(len(stays)) if draws is None else draws})
    rows = [
        (stay_index, step, label == "1") for stay_index, labels in enumerate(stays) for step, label in enumerate(labels)
    ]
    return Targets("test", kind, frame, *map(np.array, zip(*rows, strict=True)))


def compute_alarm_metrics(targets, is_alarm):
    return ModelScorer(targets, is_alarm.astype(float), is_alarm, is_detailed=True).compute_estimates()


def build_alarms(targets, *positions):
    return np.array([position in positions for position in zip(targets.stay_index, targets.step, strict=True)])


# Positive from hour 8, so onset is at hour 14 and the record runs until 4 hours after it.
SEPTIC = "0" * 8 + "1" * 11


def test_utility_gains_follow_the_challenges_table():
    before = [-0.05, -0.05, 0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 1]
    after = [(8 + 2) / 9, (7 + 4) / 9, (6 + 6) / 9, (5 + 8) / 9, (4 + 10) / 9, (3 + 12) / 9, 16 / 9, 17 / 9, 2, 0]
    assert compute_utility_gains(build_targets(SEPTIC, "00")) == pytest.approx([*before, *after, -0.05, -0.05])


def test_utility_equals_a_worked_example():
    targets = build_targets(SEPTIC, "0000")
    alarm = build_alarms(targets, (0, 0), (0, 5), (0, 8), (0, 14), (0, 18), (1, 1), (1, 2))
    no_alarm_utility = -2 * sum(range(1, 10)) / 9
    max_utility = sum(range(7)) / 6 + sum(range(9)) / 9
    observed = -0.05 + 0.5 + 1 + 3 / 9 + (no_alarm_utility + 12 / 9) - 0.1

    def compute_utility(alarms):
        return compute_alarm_metrics(targets, alarms > 0)["utility"]

    assert compute_utility(alarm) == pytest.approx((observed - no_alarm_utility) / (max_utility - no_alarm_utility))
    assert compute_utility(np.zeros(23)) == 0
    assert compute_utility((targets.stay_index == 0) & (targets.step >= 2)) == pytest.approx(1)


def test_false_alarms_and_hours_of_warning():
    targets = build_targets(SEPTIC, SEPTIC, SEPTIC, "111", "0" * 48)
    alarm = build_alarms(targets, (0, 4), (0, 9), (1, 12), (2, 14), (3, 0), (4, 1), (4, 2), (4, 3))
    metrics = compute_alarm_metrics(targets, alarm)
    # Warnings come 10 and 2 hours ahead; the third alarm is too late, and the fourth stay has no known onset.
    assert (metrics["hours_of_warning"], metrics["share_warned"]) == (6, pytest.approx(2 / 3))
    assert (metrics["false_alarms_per_patient_day"], find_onset_stays(targets).sum()) == (1.5, 3)


def test_event1_is_the_lower_of_sensitivity_and_precision():
    targets, risk = build_targets(*"1101000", kind="stay"), np.array([0.9, 0.8, 0.7, 0.6, 0.6, 0.6, 0.1])
    assert compute_alarm_metrics(targets, risk >= 0.6)["event1"] == 0.5
    assert compute_alarm_metrics(targets, risk >= 0.9)["event1"] == pytest.approx(1 / 3)
    assert compute_alarm_metrics(targets, risk > 1)["event1"] == 0
    # Cutting inside the tie at 0.6 would score 0.75, but no threshold can.
    assert choose_threshold(targets, risk) == 0.8


def test_the_hourly_threshold_has_the_best_utility():
    targets = build_targets(SEPTIC, *["0" * 40] * 12)
    risk = (np.random.default_rng(0).random(len(targets.stay_index)) + 0.4 * targets.label).round(1)
    scores = {threshold: compute_alarm_metrics(targets, risk >= threshold)["utility"] for threshold in np.unique(risk)}
    assert choose_threshold(targets, risk) == max(scores, key=scores.get)


def test_plotted_points_lie_on_scikit_learns_curves():
    random = np.random.default_rng(0)
    risk = random.random(2000).round(3)
    targets = build_targets(*np.where(random.random(2000) < risk, "1", "0"))
    points = compute_plot_tables(targets, risk, risk >= 0.5)["curves"]
    false_positive_rate, sensitivity, _ = roc_curve(targets.label, risk, drop_intermediate=False)
    reference = set(zip(false_positive_rate, sensitivity, strict=True))
    assert set(zip(points["false_positive_rate"], points["sensitivity"], strict=True)) <= reference
    assert (len(points), points["n"].sum(), points["precision"].iloc[-1]) == (100, 2000, targets.label.mean())

    interior_risk = 0.00002 + 0.9995 * risk
    bins = compute_plot_tables(targets, interior_risk, risk >= 0.5)["reliability"]
    expected = calibration_curve(targets.label, interior_risk, n_bins=10, strategy="uniform")
    np.testing.assert_allclose([bins["observed_risk"], bins["mean_risk"]], expected)


def test_the_evaluation_by_hour_follows_stays_that_are_ever_positive():
    risk = np.array([0.6, 0.7, 0.8, 0.5, 0.2, 0.1])
    points = compute_plot_tables(build_targets("001", "00", "0"), risk, risk >= 0.5)["by_hour"]
    assert points["positive_share"].tolist() == [1 / 3, 0.5, 1]
    assert points["predictive_value"].tolist() == [0.5, 1, 1]
    np.testing.assert_allclose(points[["risk_positive", "risk_negative"]], [[0.6, 0.3], [0.7, 0.2], [0.8, np.nan]])


def test_folds_are_stratified_and_keep_a_persons_stays_together():
    targets = build_targets(*["01"] * 10, *["00"] * 41, draws=[*np.random.default_rng(0).permutation(50), 0])
    folds = pd.DataFrame({"fold": targets.fold, "person": targets.stays["draw"].to_numpy()[targets.stay_index]})
    assert np.bincount(targets.fold[targets.label]).tolist() == [2] * 5
    assert folds.groupby("fold")["person"].nunique().tolist() == [10] * 5
