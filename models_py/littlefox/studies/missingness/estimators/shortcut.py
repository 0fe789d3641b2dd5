"""The shortcut baseline, which every study fits."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from littlefox.core.hashing import hash_values
from littlefox.modeling.estimator import Arrays
from littlefox.studies.missingness.dataset import DatasetReader, Examples
from littlefox.studies.missingness.estimators.base import IcuEstimator
from littlefox.studies.missingness.tasks import Targets


@dataclass(frozen=True)
class ShortcutEstimator(IcuEstimator):
    """A tree, because risk need not be monotonic in time."""

    label = "Shortcut baseline"
    description = "a decision tree on the record length, or on the elapsed time in an hourly task"

    def read_examples(self, reader: DatasetReader, inputs: str, targets: Targets, scenario: str) -> Examples:
        hours = (targets.hour if targets.is_hourly else targets.step + 1).astype(np.float32)[:, None]
        return Examples(hours, ["hours"], hash_values(hours), np.arange(len(hours)), targets.step, targets.is_hourly)

    def fit(self, data: Examples, labels: np.ndarray, seed: int) -> Arrays:
        from sklearn.tree import DecisionTreeClassifier

        hours = data.matrix[data.row_index]
        tree = DecisionTreeClassifier(criterion="log_loss", max_leaf_nodes=16, min_samples_leaf=50, random_state=0)
        nodes = tree.fit(hours, labels).tree_
        edges = np.sort(nodes.threshold[nodes.feature >= 0])
        leaf = np.searchsorted(edges, hours[:, 0])
        return {"edges": edges, "log_odds": logit((np.bincount(leaf, labels) + 0.5) / (np.bincount(leaf) + 1))}

    def predict(self, fitted: Arrays, data: Examples) -> np.ndarray:
        return fitted["log_odds"][np.searchsorted(fitted["edges"], data.matrix[data.row_index, 0])]
