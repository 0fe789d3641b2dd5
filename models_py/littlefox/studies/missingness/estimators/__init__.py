"""The estimators of the missingness study. This package is imported at start-up, so it loads no slow library."""

from littlefox.studies.missingness.estimators.base import IcuEstimator
from littlefox.studies.missingness.estimators.boosting import BoostingEstimator
from littlefox.studies.missingness.estimators.ensemble import Ensemble
from littlefox.studies.missingness.estimators.gru import GruEstimator
from littlefox.studies.missingness.estimators.robust_gru import RobustGruEstimator

ESTIMATORS: dict[str, IcuEstimator | Ensemble] = {
    "gru": GruEstimator(),
    "robust_gru": RobustGruEstimator(),
    "xgboost": BoostingEstimator(),
    "ensemble": Ensemble({"gru": GruEstimator(), "xgboost": BoostingEstimator()}),
}
"""Keyed by the values of the `models` setting."""
