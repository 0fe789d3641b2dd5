"""The missingness study's extension of the estimator protocol."""

from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from littlefox.config.missingness_training import MissingnessTraining
from littlefox.modeling.estimator import Arrays, Estimator

if TYPE_CHECKING:
    from littlefox.studies.missingness.dataset import DatasetReader, Examples
    from littlefox.studies.missingness.tasks import Targets


class IcuEstimator(Estimator["Examples"], Protocol):
    """A subclass defines `label`, `description`, `fit` and `predict`. Its margins are log-odds."""

    uses_tabular_features: ClassVar[bool] = False
    """Whether a matrix row holds the summary features that dbt builds, instead of one hour of a stay."""
    stops_early: ClassVar[bool] = False
    """Whether `fit` needs `data.validation`. Without tuning, the model is then a fit that held out one fold."""
    is_tunable: ClassVar[bool] = False
    """Whether `tuning: cv` searches `list_candidates`."""
    trains_on_thinned_stays: ClassVar[bool] = False
    """Whether a sequence estimator's `fit` also receives the training stays under `shift.training_rates`."""

    def read_training_examples(self, reader: DatasetReader, inputs: str, targets: Targets) -> Examples:
        return self.read_examples(reader, inputs, targets, "observed")

    def read_examples(self, reader: DatasetReader, inputs: str, targets: Targets, scenario: str) -> Examples:
        read = reader.read_tabular_examples if self.uses_tabular_features else reader.read_sequence_examples
        return read(inputs, targets, scenario)

    def apply_settings(self, settings: MissingnessTraining) -> IcuEstimator:
        """This estimator with the hyperparameters of a study file."""
        return self

    def list_candidates(self, settings: MissingnessTraining) -> list[Self]:
        return [self]

    def get_hyperparameters(self) -> dict[str, Any]:
        return vars(self)

    def prepare_refit(self, fold_fits: list[Arrays]) -> Self:
        """The estimator to fit on all training stays, given the cross-validation fits that selected it."""
        return self
