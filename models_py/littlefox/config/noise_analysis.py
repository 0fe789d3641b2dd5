"""What the noise study estimates from its variants."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from littlefox.config.common import LocalPath, Section, dbt_var
from littlefox.core.rate_distribution import parse_rate

Analysis = Literal["findings", "correction"]
Shares = Annotated[list[Annotated[float, Field(gt=0, le=1)]], Field(max_length=10)]


def _check_rate(rate: float | str) -> float | str:
    try:
        parse_rate(str(rate))
    except ValueError as error:
        raise ValueError(f"the value {error}") from None
    return rate


Rate = Annotated[float | str, AfterValidator(_check_rate)]


class Findings(Section):
    replicates: int = dbt_var(
        "finding_replicates", "Noisy replicates behind `share_kept`: 50 or more, or 0 for none.", "variants", ge=0
    )
    sensitivity: float = dbt_var(
        "finding_sensitivity", "The share of true blocks that are recorded.", "variants", gt=0, le=1
    )
    ppv: float = dbt_var("finding_ppv", "The share of recorded blocks that are true.", "variants", gt=0, le=1)
    negative_controls: list[str] = Field([], description="Ids of blocks that are known not to relate to the outcome.")
    categorical: list[str] = Field([], description="Columns of people whose numbers are codes, such as a site's.")

    @field_validator("replicates")
    @classmethod
    def _check_replicates(cls, count: int) -> int:
        if 0 < count < 50:
            raise ValueError(f"{count} replicates make `share_kept` too imprecise; use 50 or more, or 0 for none")
        return count


class Correction(Section):
    """Evidence about how the study's own data is recorded. docs/bias-analysis.md says how each kind is used."""

    chart_review: LocalPath | None = Field(None, description="A file of `person_id`, `block_id` and `present`.")
    review_size: int = Field(500, ge=0, description="The number of charts to suggest for review. 0 suggests none.")
    outcome_ppv: Rate | None = Field(
        None, description="The share of cases that are true: a share, counts such as 80/100, a range or a distribution."
    )
    outcome_npv: Rate | None = Field(None, description="The share of controls that are free of the outcome, likewise.")
    sensitivity_ratio_sd: float | None = Field(
        None,
        ge=0,
        le=2,
        description="The standard deviation of the log ratio of cases' to controls' sensitivity, where no evidence "
        "measures it. The default is 0.25 for single visits and 0.125 otherwise. 0 asserts equal sensitivity.",
    )
    sensitivity: Shares = Field([], description="The share of true blocks that your data records, or a list to try.")
    specificity: Shares = Field([], description="The share of absent blocks that it leaves out, or a list to try.")
    ppv: Shares = Field([], description="Instead of `specificity`: the share of recorded blocks that are true.")

    @model_validator(mode="after")
    def _rates_are_complete(self) -> Self:
        if bool(self.specificity) + bool(self.ppv) != bool(self.sensitivity):
            raise ValueError("give `sensitivity` with either `specificity` or `ppv`")
        return self
