"""The registry of classifiers. Its keys are the values of the `models` setting."""

from typing import TYPE_CHECKING, Protocol

from littlefox.modeling.estimator import Arrays, Estimator
from littlefox.studies.noise.classifiers import boosting, linear

if TYPE_CHECKING:
    import numpy as np
    from scipy.sparse import csr_array


class Classifier(Estimator["csr_array"], Protocol):
    """A single-threaded estimator on a binary matrix of members by blocks. Its fitted arrays include `weights`."""

    def compute_impacts(self, fitted: Arrays, data: csr_array) -> np.ndarray:
        """Each block's mean decrease in margin when it is removed from the members who have it."""


CLASSIFIERS: dict[str, Classifier] = {
    "logistic": linear.Logistic(),
    "svm": linear.LinearSvm(),
    "xgboost": boosting.Boosting(),
}
