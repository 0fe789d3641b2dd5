import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from xgboost import XGBClassifier

from benchmarks.plain_noise_study import compute_impacts_by_prediction
from benchmarks.synthetic_blocks import simulate_cohort
from littlefox.studies.noise.classifiers import CLASSIFIERS


@pytest.fixture(scope="module")
def cohort():
    simulation = simulate_cohort(seed=1, person_count=1501, block_count=30)
    simulation.blocks[:, 7] = False
    simulation.blocks[:, 8] = True
    simulation.blocks[:, 29] = False
    return simulation.blocks.astype(float), simulation.is_case


@pytest.mark.parametrize(("name", "reference"), [("logistic", LogisticRegression), ("svm", LinearSVC)])
def test_linear_classifiers_match_the_default_estimators_and_impacts_are_their_coefficients(cohort, name, reference):
    blocks, is_case = cohort
    classifier, matrix, expected = CLASSIFIERS[name], csr_array(blocks), reference().fit(blocks, is_case)
    fitted = classifier.fit(matrix, is_case, seed=1)
    assert classifier.predict(fitted, matrix) == pytest.approx(expected.decision_function(blocks), abs=1e-5)
    impacts = classifier.compute_impacts(fitted, matrix)
    assert impacts == pytest.approx(expected.coef_[0], abs=1e-6)
    assert impacts[:7] == pytest.approx(compute_impacts_by_prediction(expected.decision_function, blocks)[:7], abs=1e-6)


def test_xgboost_matches_the_default_estimator_and_impacts_match_a_prediction_per_block(cohort):
    blocks, is_case = cohort
    classifier, matrix = CLASSIFIERS["xgboost"], csr_array(blocks)
    fitted = classifier.fit(matrix[:1200], is_case[:1200], seed=1)
    expected = XGBClassifier(n_jobs=1).fit(blocks[:1200], is_case[:1200])

    def predict_margins(rows):
        return expected.predict(rows, output_margin=True)

    assert classifier.predict(fitted, matrix) == pytest.approx(predict_margins(blocks), abs=1e-5)
    assert fitted["weights"] == pytest.approx(expected.feature_importances_, abs=1e-6)
    impacts = classifier.compute_impacts(fitted, matrix)
    assert impacts == pytest.approx(compute_impacts_by_prediction(predict_margins, blocks), abs=1e-5, nan_ok=True)
    assert np.flatnonzero(np.isnan(impacts)).tolist() == [7, 29]


def test_trees_without_a_split_give_no_impact():
    classifier, matrix = CLASSIFIERS["xgboost"], csr_array(np.ones((40, 3)))
    fitted = classifier.fit(matrix, np.arange(40) % 2 == 0, seed=1)
    assert classifier.compute_impacts(fitted, matrix).tolist() == fitted["weights"].tolist() == [0, 0, 0]
