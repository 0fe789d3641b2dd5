"""The paper's model. gru_network.py has its PyTorch code, which is slow to import."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from littlefox.config.missingness_training import Gru, MissingnessTraining
from littlefox.modeling.estimator import Arrays
from littlefox.studies.missingness.estimators.base import IcuEstimator

if TYPE_CHECKING:
    from littlefox.studies.missingness.dataset import Examples


@dataclass(frozen=True)
class GruEstimator(IcuEstimator):
    settings: Gru = field(default_factory=Gru)

    label = "GRU"
    description = "a gated recurrent unit (GRU) network with a multilayer perceptron head"
    stops_early = is_tunable = True

    def fit(self, data: Examples, labels: np.ndarray, seed: int) -> Arrays:
        from littlefox.studies.missingness.estimators.gru_network import fit_network

        return fit_network(data, labels, self.settings, seed)

    def predict(self, fitted: Arrays, data: Examples) -> np.ndarray:
        from littlefox.studies.missingness.estimators.gru_network import predict_log_odds

        return predict_log_odds(fitted, data)

    def apply_settings(self, settings: MissingnessTraining) -> Self:
        return replace(self, settings=settings.gru)

    def list_candidates(self, settings: MissingnessTraining) -> list[Self]:
        return [replace(self, settings=point) for point in settings.list_grid_points()]

    def get_hyperparameters(self) -> dict[str, Any]:
        return self.settings.model_dump()

    def prepare_refit(self, fold_fits: list[Arrays]) -> Self:
        epoch_count = int(np.median([fitted["epochs"] for fitted in fold_fits]))
        return replace(self, settings=self.settings.model_copy(update={"max_epochs": epoch_count}))
