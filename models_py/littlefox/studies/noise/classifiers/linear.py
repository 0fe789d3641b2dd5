"""Linear classifiers, with scikit-learn's defaults."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from littlefox.modeling.estimator import Arrays

if TYPE_CHECKING:
    import numpy as np
    from scipy.sparse import csr_array


class LinearClassifier(ABC):
    @abstractmethod
    def create_model(self) -> Any:
        """An unfitted scikit-learn estimator that has `coef_` and `intercept_` after fitting."""

    def fit(self, data: csr_array, labels: np.ndarray, seed: int) -> Arrays:
        model = self.create_model().fit(data, labels)
        return {"weights": model.coef_[0], "intercept": model.intercept_}

    def predict(self, fitted: Arrays, data: csr_array) -> np.ndarray:
        return data @ fitted["weights"] + fitted["intercept"]

    def compute_impacts(self, fitted: Arrays, data: csr_array) -> np.ndarray:
        """Removing a block changes every member's margin by its coefficient."""
        return fitted["weights"]


@dataclass(frozen=True)
class Logistic(LinearClassifier):
    label = "Logistic regression"
    description = "ridge logistic regression"

    def create_model(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        # The default of 100 iterations can stop before convergence.
        return LogisticRegression(max_iter=2000)


@dataclass(frozen=True)
class LinearSvm(LinearClassifier):
    label = "Linear SVM"
    description = "a linear support vector machine"

    def create_model(self) -> Any:
        from sklearn.svm import LinearSVC

        # The dual solver, the default with fewer members than blocks, uses a random generator that all threads share.
        return LinearSVC(dual=False)
