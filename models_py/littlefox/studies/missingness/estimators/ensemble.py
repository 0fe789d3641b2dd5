"""A stacked ensemble."""

from dataclasses import dataclass

from littlefox.studies.missingness.estimators.base import IcuEstimator


@dataclass(frozen=True)
class Ensemble:
    """Training fits each member once per fold, and weights them by a logistic regression on held-out log-odds."""

    members: dict[str, IcuEstimator]
    label: str = "Ensemble"

    @property
    def description(self) -> str:
        return f"a recalibrated ensemble of {' and '.join(member.label for member in self.members.values())}"

    @property
    def uses_tabular_features(self) -> bool:
        return any(member.uses_tabular_features for member in self.members.values())

    @property
    def is_tunable(self) -> bool:
        return any(member.is_tunable for member in self.members.values())

    @property
    def trains_on_thinned_stays(self) -> bool:
        return any(member.trains_on_thinned_stays for member in self.members.values())
