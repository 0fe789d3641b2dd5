import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from littlefox.studies.missingness.dataset import Examples, find_feature_columns
from littlefox.studies.missingness.estimators import ESTIMATORS


def test_the_registry_imports_no_slow_library():
    code = "import sys, littlefox.studies.missingness.estimators; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "littlefox.studies.missingness.estimators.gru" in modules
    assert not {"pandas", "sklearn", "torch", "xgboost"} & set(modules)


def test_an_input_set_selects_only_its_feature_families():
    names = ["stay_id", "hour", "value__hr__last", "mask__hr__since", "stay__age"]
    assert find_feature_columns(names, "values") == find_feature_columns(names, "filled") == [2, 4]
    assert find_feature_columns(names, "mask") == [3]
    assert find_feature_columns(names, "values+mask") == find_feature_columns(names, "filled+mask+since") == [2, 3, 4]


@pytest.mark.parametrize("is_hourly", [False, True])
def test_boosting_recovers_a_known_risk(is_hourly):
    """The hourly fit samples its negatives, so it is calibrated only if it corrects for the sampling."""
    random, row_count = np.random.default_rng(0), 40_000 if is_hourly else 5_000
    matrix = random.normal(size=(row_count, 3)).astype(np.float32)
    risk = expit(1.5 * matrix[:, 0] - 4)
    labels = random.random(row_count) < risk
    data = Examples(matrix, [], "", np.arange(row_count), np.zeros(row_count, int), is_hourly)
    estimator = ESTIMATORS["xgboost"]
    predicted = expit(estimator.predict(estimator.fit(data, labels, seed=1), data))
    assert predicted.mean() == pytest.approx(labels.mean(), rel=0.1)
    assert roc_auc_score(risk > 0.1, predicted) > 0.97
