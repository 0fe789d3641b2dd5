"""A GRU that is trained to withstand fewer tests. docs/icu-models.md describes how it was selected."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from littlefox.studies.missingness.estimators.gru import GruEstimator

if TYPE_CHECKING:
    from littlefox.studies.missingness.dataset import DatasetReader, Examples
    from littlefox.studies.missingness.tasks import Targets


@dataclass(frozen=True)
class RobustGruEstimator(GruEstimator):
    label = "Robust GRU"
    description = "a robust GRU, which carries values forward and is also trained on randomly thinned stays"
    trains_on_thinned_stays = True

    def read_training_examples(self, reader: DatasetReader, inputs: str, targets: Targets) -> Examples:
        return reader.read_thinned_examples(inputs.replace("values", "filled"), targets)

    def read_examples(self, reader: DatasetReader, inputs: str, targets: Targets, scenario: str) -> Examples:
        return reader.read_sequence_examples(inputs.replace("values", "filled"), targets, scenario)
