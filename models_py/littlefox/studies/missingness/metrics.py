"""The metrics and the alarm threshold of one model's predictions."""

import numpy as np
from scipy.special import expit, logit

from littlefox.stats.bootstrap import MedianScorer, Metrics, RankScorer, RatioScorer, Scorer
from littlefox.stats.calibration import CalibrationScorer
from littlefox.studies.missingness.tasks import Targets

_LABEL_LEAD_HOURS = 6
"""An hourly label becomes positive this many hours before onset."""
_MIN_RISK = 1e-9


class ModelScorer(Scorer):
    """Discrimination and utility; with `is_detailed`, also calibration and the alarm figures."""

    def __init__(self, targets: Targets, risk: np.ndarray, is_alarm: np.ndarray, is_detailed: bool = False) -> None:
        self.person_count, self.is_hourly = targets.person_count, targets.is_hourly
        people, label, ones = (targets.person_count, targets.person_index), targets.label, np.ones(len(risk), bool)
        self.parts: list[Scorer] = [RankScorer(*people, label, risk)]
        ratios = {}
        if targets.is_hourly:
            gains = compute_utility_gains(targets)
            ratios["utility"] = gains * is_alarm, np.maximum(gains, 0)
        if is_detailed:
            self.parts.append(CalibrationScorer(*people, label, risk, compute_log_odds(risk)))
            ratios |= {
                "mean_risk": (risk, ones),
                "accuracy": ((risk >= 0.5) == label, ones),
                "sensitivity": (is_alarm & label, label),
                "precision": (is_alarm & label, is_alarm),
                "alarm_rate": (is_alarm, ones),
            }
        if is_detailed and targets.is_hourly:
            hours, is_negative = _compute_hours_after_onset(targets), ~targets.is_ever_positive
            has_onset = find_onset_stays(targets)
            is_warning = is_alarm & (hours < 0) & np.isin(targets.stay_index, targets.stay_index[has_onset])
            is_first = _mark_first_rows(targets, is_warning)
            ratios["false_alarms_per_patient_day"] = 24 * (is_alarm & is_negative), is_negative
            ratios["share_warned"] = is_first, has_onset
            warnings = targets.person_index[is_first], "hours_of_warning", -hours[is_first]
            self.parts.append(MedianScorer(targets.person_count, *warnings))
        if ratios:
            self.parts.append(RatioScorer(*people, ratios))

    def score_resamples(self, draws: np.ndarray) -> Metrics:
        metrics = {name: values for part in self.parts for name, values in part.score_resamples(draws).items()}
        if "sensitivity" in metrics and not self.is_hourly:
            metrics["event1"] = np.fmin(metrics["sensitivity"], metrics["precision"])
        return metrics


def compute_risk(log_odds: np.ndarray) -> np.ndarray:
    return expit(log_odds.astype(float))


def compute_log_odds(risk: np.ndarray) -> np.ndarray:
    """Finite also for a risk of 0 or 1, which an external model may give."""
    return logit(np.clip(risk, _MIN_RISK, 1 - _MIN_RISK))


def compute_auroc(label: np.ndarray, score: np.ndarray) -> float:
    return RankScorer(1, np.zeros(len(label), int), label, score).compute_estimates()["auroc"]


def compute_utility_gains(targets: Targets) -> np.ndarray:
    """The PhysioNet 2019 utility of an alarm at each hour, minus the utility of no alarm."""
    hours = np.maximum(_compute_hours_after_onset(targets), -13)
    alarm = np.where(hours <= -6, np.maximum((hours + 12) / 6, -0.05), (3 - hours) / 9)
    no_alarm = np.where(hours <= -6, 0, -2 * (hours + 6) / 9)
    return np.where(hours <= 3, alarm - no_alarm, 0)


def choose_threshold(targets: Targets, risk: np.ndarray) -> float:
    """The minimum risk of an alarm that maximises utility in an hourly task, and event1 in any other."""
    order = np.argsort(-risk, kind="stable")
    if targets.is_hourly:
        score = np.cumsum(compute_utility_gains(targets)[order])
    else:
        score = np.cumsum(targets.label[order]) / np.maximum(np.arange(1, len(risk) + 1), targets.label.sum())
    is_last_of_tie = np.append(np.diff(risk[order]) != 0, True)
    return float(risk[order][is_last_of_tie][score[is_last_of_tie].argmax()])


def find_onset_stays(targets: Targets) -> np.ndarray:
    """A mask of the first row of each stay that becomes positive. One that is positive from the start has no onset."""
    return _mark_first_rows(targets, np.ones(len(targets.label), bool)) & targets.is_ever_positive & ~targets.label


def _mark_first_rows(targets: Targets, mask: np.ndarray) -> np.ndarray:
    """A mask of each stay's first row among those of `mask`."""
    rows, is_first = np.flatnonzero(mask), np.zeros(len(mask), bool)
    is_first[rows[np.diff(targets.stay_index[rows], prepend=-1) > 0]] = True
    return is_first


def _compute_hours_after_onset(targets: Targets) -> np.ndarray:
    """Negative infinity in a stay that is never positive."""
    first_positive_step = np.full(len(targets.stays), np.inf)
    np.minimum.at(first_positive_step, targets.stay_index[targets.label], targets.step[targets.label])
    return targets.step - (first_positive_step[targets.stay_index] + _LABEL_LEAD_HOURS)
