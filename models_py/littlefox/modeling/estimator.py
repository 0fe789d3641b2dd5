"""The interface of every model that a study fits."""

from typing import TYPE_CHECKING, Protocol

from littlefox.core.hashing import hash_implementation, hash_values

if TYPE_CHECKING:
    import numpy as np

type Arrays = dict[str, np.ndarray]


class Estimator[Data](Protocol):
    """A frozen dataclass whose fields are its hyperparameters. Fitted state is plain arrays, so it can be cached.

    A study's registry imports every estimator at start-up, so a module imports its slow libraries inside methods.
    """

    @property
    def label(self) -> str:
        """The model's name in the report."""

    @property
    def description(self) -> str:
        """The model in a phrase, for the methods paragraph."""

    def fit(self, data: Data, labels: np.ndarray, seed: int) -> Arrays: ...

    def predict(self, fitted: Arrays, data: Data) -> np.ndarray:
        """The margin of each example: its log-odds or decision value."""


def hash_estimator[Data](estimator: Estimator[Data]) -> str:
    """A hash of an estimator's hyperparameters, its code and the versions of its libraries."""
    return hash_values(repr(estimator), hash_implementation(type(estimator)))
