"""Settings of the missingness study's models and their evaluation."""

from itertools import product
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationInfo,
    field_validator,
    model_validator,
)

from littlefox.config.common import LocalPath, Section

T = TypeVar("T")
Choices = Annotated[list[T], Field(min_length=1), AfterValidator(lambda items: list(dict.fromkeys(items)))]

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
InputSet = Literal["values", "values+mask", "mask", "filled", "filled+mask", "filled+mask+since"]
HiddenSize = Annotated[int, Field(ge=1, le=1024)]
LearningRate = Annotated[float, Field(gt=0, le=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]
WeightDecay = Annotated[float, Field(ge=0, le=10)]
BatchSize = Annotated[int, Field(ge=1, le=4096)]


class Gru(Section):
    model_config = ConfigDict(frozen=True)

    hidden_size: HiddenSize = Field(default=32, description="Units in the GRU, and in the hidden layer of its head.")
    learning_rate: LearningRate = Field(default=0.01, description="Adam's step size.")
    dropout: Dropout = Field(default=0.2, description="The share of the GRU's outputs dropped in training.")
    weight_decay: WeightDecay = Field(default=0.3, description="Decoupled weight decay.")
    batch_size: BatchSize = Field(default=128, description="Stays in a batch, up to a tenth of the training stays.")
    max_epochs: int = Field(default=40, ge=1, description="The most passes over the training stays.")
    patience: int = Field(default=2, ge=1, description="Stop after this many epochs without a lower held-out loss.")


class Grid(Section):
    hidden_size: Choices[HiddenSize] | None = Field(default=None, description="Values of `gru.hidden_size` to try.")
    learning_rate: Choices[LearningRate] | None = Field(
        default=None, description="Values of `gru.learning_rate` to try."
    )
    dropout: Choices[Dropout] | None = Field(default=None, description="Values of `gru.dropout` to try.")
    weight_decay: Choices[WeightDecay] | None = Field(default=None, description="Values of `gru.weight_decay` to try.")
    batch_size: Choices[BatchSize] | None = Field(default=None, description="Values of `gru.batch_size` to try.")


class ExternalModel(Section):
    name: Name = Field(description="The model's name in the results and the report.")
    task: Annotated[Name, AfterValidator(str.lower)] = Field(description="The task that it predicts.")
    callable: str | None = Field(None, description="A Python file and a function in it, such as scorer.py:predict.")
    predictions: LocalPath | None = Field(
        None, description="In place of `callable`: a file of its predictions for `littlefox scenarios`."
    )
    threshold: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The risk at which it alarms. The default is chosen on the training stays; for a file it is 0.5.",
    )
    files: list[LocalPath] = Field(
        [], description="Other files that `callable` reads. A change to one reruns the audit."
    )

    @field_validator("callable")
    @classmethod
    def _resolve_file(cls, reference: str | None, info: ValidationInfo) -> str | None:
        if reference is None:
            return None
        file, _, function = reference.rpartition(":")
        if not file.endswith(".py") or not function.isidentifier():
            raise ValueError("expected a Python file and a function in it, such as scorer.py:predict")
        return f"{TypeAdapter(LocalPath).validate_python(file, context=info.context)}:{function}"

    @model_validator(mode="after")
    def _check_one_source(self) -> Self:
        if (self.callable is None) == (self.predictions is None):
            raise ValueError(f"`{self.name}` needs either `callable` or `predictions`")
        return self

    def list_files(self) -> list[Path]:
        return [self.predictions or Path(str(self.callable).rpartition(":")[0]), *self.files]


class MissingnessTraining(Section):
    models: list[str] = Field(["gru"], description="The models to fit. It may be empty with `external_models`.")
    external_models: list[ExternalModel] = Field([], description="Models of your own, to audit.")
    inputs: Choices[InputSet] = Field(
        ["values", "values+mask"],
        description="What each model sees: zero-filled `values` or forward-`filled` ones, the `mask` of missingness "
        "indicators, and the hours `since` each variable was measured.",
    )
    gru: Gru = Gru()
    tuning: Literal["none", "cv"] = Field(
        "none",
        description="`none` fits the GRU once, with early stopping. `cv` searches `grid` by five-fold "
        "cross-validation on the training site, then refits.",
    )
    grid: Grid | None = Field(
        None, description="What `tuning: cv` searches. The default is half and all of `gru.hidden_size`."
    )
    seeds: int = Field(
        3, ge=1, le=100, description="How many times each model is trained. With 1, no interval covers training."
    )
    bootstrap_replicates: int = Field(10_000, ge=100, le=100_000, description="Bootstrap resamples for each interval.")
    indicator_reliance: bool = Field(
        False, description="Measure how much each model depends on each indicator. True with `external_models`."
    )

    @field_validator("models")
    @classmethod
    def _deduplicate_models(cls, models: list[str]) -> list[str]:
        return list(dict.fromkeys(models))

    @model_validator(mode="after")
    def _check_models(self) -> Self:
        if not self.models and not self.external_models:
            raise ValueError("`models` is empty, and there are no `external_models`")
        if len({(model.name, model.task) for model in self.external_models}) < len(self.external_models):
            raise ValueError("two `external_models` have the same `name` and `task`")
        return self

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if self.grid and self.tuning != "cv":
            raise ValueError("`grid` is searched only with `tuning: cv`")
        return self

    def list_grid_points(self) -> list[Gru]:
        grid = self.grid or Grid(hidden_size=[max(self.gru.hidden_size // 2, 1), self.gru.hidden_size])
        axes = grid.model_dump(exclude_none=True)
        return [self.gru.model_copy(update=dict(zip(axes, point, strict=True))) for point in product(*axes.values())]
