"""XGBoost on tabular features. docs/methods-icu-tables.md describes how the hyperparameters were selected."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from littlefox.modeling.estimator import Arrays
from littlefox.studies.missingness.estimators.base import IcuEstimator

if TYPE_CHECKING:
    from littlefox.studies.missingness.dataset import Examples

_STAY_PARAMETERS = {"max_depth": 4, "eta": 0.02, "subsample": 0.6, "colsample_bytree": 0.15}
_STAY_PARAMETERS |= {"min_child_weight": 3, "lambda": 10}
_HOURLY_PARAMETERS = {"max_depth": 5, "eta": 0.06, "subsample": 0.5, "colsample_bytree": 0.3}
_HOURLY_PARAMETERS |= {"min_child_weight": 50, "lambda": 100, "alpha": 30}
_BIN_COUNT = 32
# Adjacent hours are highly correlated, so an hourly task loses little by sampling its negatives.
_NEGATIVES_PER_POSITIVE = 5


@dataclass(frozen=True)
class BoostingEstimator(IcuEstimator):
    label = "XGBoost"
    description = "XGBoost on summaries of each variable"
    uses_tabular_features = True

    def fit(self, data: Examples, labels: np.ndarray, seed: int) -> Arrays:
        import xgboost

        from littlefox.modeling.xgboost_device import detect_device

        parameters, round_count, rows, offset = _STAY_PARAMETERS, 800, data.row_index, 0.0
        if data.is_hourly:
            fraction = min(_NEGATIVES_PER_POSITIVE * max(labels.sum(), 1) / max((~labels).sum(), 1), 1.0)
            is_sampled = labels | (np.random.default_rng(seed).random(len(labels)) < fraction)
            # The offset corrects the log-odds for the sampling.
            parameters, round_count, offset = _HOURLY_PARAMETERS, 400, np.log(fraction)
            rows, labels = rows[is_sampled], labels[is_sampled]
        common = {"objective": "binary:logistic", "max_bin": _BIN_COUNT, "seed": seed, "nthread": 1}
        matrix = xgboost.QuantileDMatrix(data.matrix[rows], labels, max_bin=_BIN_COUNT, nthread=1)
        booster = xgboost.train(common | parameters | {"device": detect_device()}, matrix, round_count)
        return {"booster": np.frombuffer(booster.save_raw(), dtype=np.uint8), "offset": np.array(offset)}

    def predict(self, fitted: Arrays, data: Examples) -> np.ndarray:
        import xgboost

        booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(fitted["booster"].tobytes()))
        chunks = np.array_split(data.row_index, 1 + len(data.row_index) // 100_000)
        margins = [booster.inplace_predict(data.matrix[rows], predict_type="margin") for rows in chunks]
        return np.concatenate(margins) + fitted["offset"]
