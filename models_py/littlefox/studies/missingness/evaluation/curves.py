"""The binned points of the plots, with the counts in each bin."""

import numpy as np
import pandas as pd

from littlefox.studies.missingness.tasks import Targets

_POINT_COUNT = 100


def compute_plot_tables(targets: Targets, risk: np.ndarray, is_alarm: np.ndarray) -> dict[str, pd.DataFrame]:
    tables = {"curves": _compute_curve_points(targets, risk), "reliability": _compute_reliability_points(targets, risk)}
    return tables | ({"by_hour": _compute_hourly_points(targets, risk, is_alarm)} if targets.is_hourly else {})


def _compute_curve_points(targets: Targets, risk: np.ndarray) -> pd.DataFrame:
    """ROC and precision-recall points, evenly spaced along the ROC curve in order to resolve its steep start."""
    _, rank = np.unique(-risk, return_inverse=True)
    class_size = np.where(targets.label, targets.label.sum(), (~targets.label).sum())
    length = np.bincount(rank, 0.5 / class_size)
    bins = np.minimum((np.cumsum(length) - length) * _POINT_COUNT, _POINT_COUNT - 1).astype(int)
    points = _count_by_bin(targets, bins[rank])
    true_alarms, alarms = points["positive_predictions"].cumsum(), points["predictions"].cumsum()
    return points.assign(
        false_positive_rate=(alarms - true_alarms) / (~targets.label).sum(),
        sensitivity=true_alarms / targets.label.sum(),
        precision=true_alarms / alarms,
    ).reset_index()


def _compute_reliability_points(targets: Targets, risk: np.ndarray) -> pd.DataFrame:
    bins = np.minimum(risk * 10, 9).astype(int)
    points = _count_by_bin(targets, bins)
    observed_risk = points["positive_predictions"] / points["predictions"]
    return points.assign(mean_risk=pd.Series(risk).groupby(bins).mean(), observed_risk=observed_risk).reset_index()


def _compute_hourly_points(targets: Targets, risk: np.ndarray, is_alarm: np.ndarray) -> pd.DataFrame:
    """The simulated prospective evaluation. As in the paper, a stay is positive if any of its labels is."""
    is_positive = targets.is_ever_positive
    counts = {"n": 1, "positives": is_positive, "positive_predictions": targets.label}
    counts |= {"alarms": is_alarm, "true_alarms": is_alarm & is_positive}
    risks = {"risk_positive": np.where(is_positive, risk, np.nan), "risk_negative": np.where(is_positive, np.nan, risk)}
    by_hour = pd.DataFrame({"hour": targets.hour} | counts | risks).groupby("hour")
    points = by_hour.agg(dict.fromkeys(counts, "sum") | dict.fromkeys(risks, "mean"))
    return points.assign(
        positive_share=points["positives"] / points["n"], predictive_value=points["true_alarms"] / points["alarms"]
    ).reset_index()


def _count_by_bin(targets: Targets, bins: np.ndarray) -> pd.DataFrame:
    rows = pd.DataFrame({"bin": bins, "stay": targets.stay_index, "label": targets.label})
    rows["positive_stay"] = rows["stay"].where(rows["label"])
    return rows.groupby("bin").agg(
        n=("stay", "nunique"),
        positives=("positive_stay", "nunique"),
        predictions=("label", "size"),
        positive_predictions=("label", "sum"),
    )
