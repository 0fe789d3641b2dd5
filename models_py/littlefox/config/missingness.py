"""Settings of the missingness study."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from littlefox.config.common import BaseStudy, Scope, Section, dbt_var
from littlefox.config.missingness_training import Choices, MissingnessTraining, Name
from littlefox.config.source_files import FileSettings
from littlefox.config.validation import Validation


class VariableRule(Section):
    low: float | None = Field(None, description="The lowest plausible value.")
    high: float | None = Field(None, description="The highest plausible value.")
    hourly: Literal["mean", "sum"] | None = Field(None, description="How an hour's measurements combine.")
    unit: Name | None = Field(None, description="The unit of the rows that state none, such as µmol/L.")
    site_units: dict[Name, Name] = Field({}, description="The same by site, where sites differ.")
    conversions: dict[Name, Annotated[float, Field(gt=0)]] = Field(
        {}, description="For a unit that is not known: the factor that converts its values to the variable's unit."
    )
    variable: Name | None = Field(None, description="The variable that this name denotes, bundled (`hr`) or not.")
    include: bool | None = Field(
        None, description="False excludes the variable. True confirms that it is no identifier or label."
    )

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError("`low` is above `high`")
        return self


class MissingnessSource(FileSettings):
    format: str = Field(description="How the data is laid out.")
    wide: list[Literal["measurements", "labels"]] = Field(
        [], description="Flat only: the tables that have a column for each variable or task."
    )
    variables: dict[Name, VariableRule] = Field(
        {}, description="Ranges, units and other rules by variable name, in place of the bundled ones."
    )
    unknown_variables: Literal["keep", "exclude"] = dbt_var(
        "unknown_variables", "What to do with a variable that is neither bundled nor in `source.variables`."
    )
    icu_concepts: list[int] = dbt_var(
        "icu_concepts", "OMOP only: the values of visit_detail_concept_id that are intensive care.", min_length=1
    )
    stays: int = dbt_var("demo_stays", "Demo only: how many stays to generate.", ge=2, le=100_000_000)

    @model_validator(mode="after")
    def _check_format_settings(self) -> Self:
        if self.format != "flat" and self.wide:
            raise ValueError(f"`wide` is for the format flat; {self.format} has a fixed layout")
        return self


class Split(Section):
    design: Literal["auto", "holdout", "cross_validation", "by_date", "leave_one_site_out"] = dbt_var(
        "icu_design",
        "`auto` is `holdout`, or `cross_validation` for fewer than 2,500 stays with no other site to test on.",
    )
    train: list[Name] = Field(
        [], description="The sites to train on. The default is all but those in `test`, or else the first by name."
    )
    test: list[Name] = Field([], description="The sites to test on. The default is all the others.")
    test_share: float = dbt_var(
        "icu_test_share", "The share held out at a site that both trains and tests, or in a split by date.", gt=0, lt=1
    )
    test_from: date | None = dbt_var("icu_test_from", "Test on the stays admitted on or after this date.")
    folds: int = dbt_var("icu_folds", "The folds of `cross_validation`.", ge=2, le=20)

    @model_validator(mode="after")
    def _infer_design(self) -> Self:
        implied = {"test_from": "by_date", "folds": "cross_validation"}
        given = [name for name in implied if getattr(self, name) != type(self).model_fields[name].default]
        if self.design == "auto":
            designs: list[Any] = [
                implied[name] for name in implied if name in self.model_fields_set and getattr(self, name)
            ]
            self.design = next(iter(designs), "holdout" if "test_share" in self.model_fields_set else "auto")
        if unused := [name for name in given if implied[name] != self.design]:
            raise ValueError(f"`{unused[0]}` has no effect with `design: {self.design}`")
        if self.test and self.design not in ("auto", "holdout"):
            raise ValueError(f"`design: {self.design}` tests on the sites of `train`, so it takes no `test`")
        return self


class Shift(Section):
    mechanisms: Choices[Literal["random", "by_age", "by_value"]] = dbt_var(
        "shift_mechanisms",
        "What is dropped: any observation, those of younger patients, or those of typical values.",
        "variants",
    )
    rates: list[Annotated[float, Field(ge=0.001, le=0.5)]] = dbt_var(
        "shift_rates",
        "Shares of the test stays' observations to drop, such as [0.1, 0.3]. The default is 0.5 at random, none for "
        "PhysioNet, and [0.1, 0.3, 0.5] with `mechanisms`, `external_models` or robust_gru.",
        "variants",
    )
    training_rates: list[Annotated[float, Field(ge=0.001, le=0.9)]] = dbt_var(
        "training_rates",
        "For robust_gru: the shares dropped from copies of the training stays. The default is [0.3, 0.5, 0.7].",
        "variants",
    )

    @field_validator("rates", "training_rates")
    @classmethod
    def _deduplicate_rates(cls, rates: list[float]) -> list[float]:
        return sorted(set(rates))


class MissingnessStudy(BaseStudy, MissingnessTraining):
    study: Literal["missingness"]
    source: MissingnessSource
    test_source: MissingnessSource | None = Field(None, description="Another source, whose stays are the test stays.")
    split: Split = Split()
    tasks: list[Name] = Field(
        [], description="The tasks to run. The default is all in the data but short_stay_paper and landmark tasks."
    )
    window_hours: Annotated[int, Field(ge=1, le=8784)] | Literal["auto", "all"] = dbt_var(
        "window_hours",
        "The first hours that a whole-stay task's models see. `auto` is 24, or less if most stays are shorter. "
        "`all` is the default for PhysioNet and the demo.",
    )
    landmark_hours: int = dbt_var("landmark_hours", "The hours that a landmark task's models see.", ge=1, le=8784)
    shift: Shift = Shift()
    validation: Validation = Validation()
    _needs_labels: bool = PrivateAttr(True)

    @property
    def needs_labels(self) -> bool:
        """False for the new stays of `littlefox predict`."""
        return self._needs_labels

    @property
    def manifest_path(self) -> Path:
        return self.output / "models" / "models.json"

    @model_validator(mode="after")
    def _check_test_source(self) -> Self:
        if self.test_source and (self.split.test or self.split.design not in ("auto", "holdout")):
            raise ValueError("`test_source` holds the test stays, so `split` takes only `train`")
        if self.test_source and self.test_source.variables:
            raise ValueError("move `test_source.variables` to `source.variables`, which applies to both sources")
        if self.test_source and "dbt" in (self.source.format, self.test_source.format):
            raise ValueError("`test_source` cannot be used with the format dbt; union the sources in your project")
        return self

    def copy_for_source(self, source: MissingnessSource, directory_name: str, needs_labels: bool = True) -> Self:
        """A study of `source` alone, with its own warehouse in a subdirectory of the output."""
        settings = {"source": source, "test_source": None, "split": Split(), "shift": Shift(), "engine": "duckdb"}
        study = self.model_copy(update=settings | {"dbt": None, "output": self.output / directory_name})
        study._needs_labels = needs_labels
        return study

    def get_dbt_vars(self, *scopes: Scope) -> dict[str, Any]:
        overrides = self.source.get_dbt_vars() | ({} if self.needs_labels else {"littlefox_icu_design": "predict"})
        if self.test_source and self.test_source.unknown_variables == "exclude":
            overrides["littlefox_unknown_variables"] = "exclude"
        return {name: overrides.get(name, value) for name, value in super().get_dbt_vars(*scopes).items()}

    @field_validator("tasks")
    @classmethod
    def _deduplicate_tasks(cls, tasks: list[str]) -> list[str]:
        return list(dict.fromkeys(task.lower() for task in tasks))

    def derive_graph_vars(self) -> dict[str, Any]:
        return {
            "littlefox_missingness_source": self.source.format,
            "littlefox_noise_source": "none",
            "littlefox_user_tables": ["site_roles", "variable_rules", *(["test_source"] if self.test_source else [])],
        }
