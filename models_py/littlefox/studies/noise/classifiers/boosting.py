"""Gradient boosting with the defaults of XGBClassifier: 100 trees of depth 6."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from littlefox.modeling.estimator import Arrays

if TYPE_CHECKING:
    import numpy as np
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Boosting:
    label = "XGBoost"
    description = "XGBoost"
    tree_count: int = 100

    def fit(self, data: csr_array, labels: np.ndarray, seed: int) -> Arrays:
        import numpy as np
        import xgboost

        from littlefox.modeling.xgboost_device import detect_device
        from littlefox.stats.tree_impacts import extract_leaves

        # XGBoost treats a sparse matrix's zeros as missing. For binary features, present against missing is the same
        # split as one against zero, so the trees equal those of the dense matrix, and only the ones are visited.
        parameters = {"objective": "binary:logistic", "nthread": 1, "device": detect_device()}
        booster = xgboost.train(parameters, xgboost.DMatrix(data, label=labels, nthread=1), self.tree_count)
        scores = booster.get_score(importance_type="gain")
        gains = np.array([scores.get(f"f{index}", 0.0) for index in range(data.shape[1])])
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
        model = np.frombuffer(booster.save_raw(), np.uint8)
        return {"model": model, "weights": gains / (gains.sum() or 1)} | extract_leaves(trees)

    def predict(self, fitted: Arrays, data: csr_array) -> np.ndarray:
        from xgboost import Booster

        return Booster({"nthread": 1}, model_file=bytearray(fitted["model"].data)).inplace_predict(
            data, predict_type="margin"
        )

    def compute_impacts(self, fitted: Arrays, data: csr_array) -> np.ndarray:
        from littlefox.stats.tree_impacts import compute_tree_impacts

        return compute_tree_impacts(fitted, data)
