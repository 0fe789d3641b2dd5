"""Settings of the noise study."""

import csv
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from littlefox.config.common import BaseStudy, LocalPath, Scope, Section, dbt_var, read_dbt_defaults
from littlefox.config.noise_analysis import Analysis, Correction, Findings
from littlefox.config.noise_source import NoiseSource
from littlefox.config.validation import Validation
from littlefox.core.names import normalize_name
from littlefox.core.paths import DBT_PROJECT

_MECHANISM_SEED = (DBT_PROJECT / "seeds" / "noise_mechanisms.csv").read_text(encoding="utf-8")
MECHANISMS = {row["mechanism"]: row for row in csv.DictReader(_MECHANISM_SEED.splitlines())}
"""The rows of the registry of noise mechanisms, in order, by name."""
_MAX_RATES = {name: float(row["max_rate"]) for name, row in MECHANISMS.items() if float(row["max_rate"])}

if TYPE_CHECKING:
    Mechanism = str
else:
    Mechanism = Literal[*_MAX_RATES]

MEMBER_COLUMNS = ("age", "sex", "visit_count")
"""The covariates and subgroups that every source has."""
_RESERVED_COLUMNS = ("", "person_id", "death_date", "source_file", "source_row")

BundledOutcome = Literal["adrd", "ccw_adrd"]
BundledFeatureSet = Literal[
    "icd10_sections", "icd10_categories", "ccsr", "charlson", "elixhauser", "conditions", "drugs", "procedures", "labs"
]


class Cohort(Section):
    outcome: BundledOutcome | LocalPath | list[str] = dbt_var(
        "outcome", "A bundled code list, a file of your own, or codes.", "graph", union_mode="left_to_right"
    )
    outcome_events: LocalPath | None = Field(
        None, description="A table of `person_id` and `date` that defines the cases, in place of codes."
    )
    design: Literal["matched", "paper"] = dbt_var("design", "How controls and their index dates are chosen.", "graph")
    history: Literal["before_index", "through_index"] = dbt_var(
        "history", "Whether the index date's own diagnoses are history. `through_index` is the default for nhds."
    )
    min_age: int = dbt_var("min_age", "The lowest index year minus birth year.", ge=0)
    start_date: date = dbt_var("start_date", "Records before this date are not used.")
    lookback_days: int = dbt_var("lookback_days", "The longest history used. 0 is all of it.", ge=0, le=100_000)
    min_prior_days: int = dbt_var(
        "min_prior_days", "Days of observation needed before the index date.", ge=0, le=100_000
    )
    gap_days: int = dbt_var(
        "gap_days", "Days just before the index date that are left out of history.", ge=0, le=100_000
    )
    min_outcome_codes: int = dbt_var("min_outcome_codes", "Dates with an outcome code that a case needs.", ge=1)
    outcome_interval_days: int = dbt_var(
        "outcome_interval_days", "The fewest days between those dates.", ge=1, le=100_000
    )
    max_outcome_position: int = dbt_var(
        "max_outcome_position", "The last diagnosis position that makes a case: 1 is primary, 0 is any.", ge=0
    )
    outcome_visit_types: list[Literal["inpatient", "emergency", "outpatient", "other"]] = dbt_var(
        "outcome_visit_types", "The types of visit in which an outcome code makes a case. `[]` is any."
    )
    exclude_features: list[str] | LocalPath = Field(
        [], description="Code prefixes kept out of the features, or a file."
    )
    control_ratio: int = dbt_var("control_ratio", "Controls per case, for the classifiers.", ge=1, le=20)
    finding_control_ratio: int = dbt_var(
        "finding_control_ratio",
        "Controls per case, for findings on longitudinal data in the matched design.",
        ge=4,
        le=50,
    )
    test_share: float = dbt_var("test_share", "The share of the cohort held out for testing.", gt=0, lt=1)
    gem_policy: Literal["every_target", "one_target", "exact_only"] = dbt_var(
        "gem_policy", "Which of an ICD-9 code's GEM targets give it blocks."
    )

    @model_validator(mode="after")
    def _check_outcome(self) -> Self:
        if self.outcome_events and "outcome" not in self.model_fields_set:
            self.outcome = []
        if self.outcome == [] and not self.outcome_events:
            raise ValueError("`outcome` lists no codes")
        if self.outcome_events and (self.max_outcome_position or self.outcome_visit_types):
            raise ValueError("`max_outcome_position` and `outcome_visit_types` apply to codes, not to `outcome_events`")
        if self.outcome_interval_days > 1 and not 2 <= self.min_outcome_codes <= 20:
            raise ValueError("`outcome_interval_days` needs `min_outcome_codes` from 2 to 20")
        return self

    def derive_graph_vars(self) -> dict[str, Any]:
        return {} if isinstance(self.outcome, str) else {"littlefox_outcome": "own"}


class Noise(Section):
    mechanisms: list[Mechanism] = dbt_var("mechanisms", "The kinds of noise to inject. `[]` injects none.", "variants")
    rates: list[Annotated[float, Field(gt=0, lt=1)]] = dbt_var(
        "rates", "Noise rates, as fractions.", "variants", min_length=1
    )
    replicates: int = dbt_var("replicates", "Independent draws of each mechanism and rate.", "variants", ge=1)
    error_rates: LocalPath | None = Field(None, description="A file of error rates per block, from a validation study.")

    @field_validator("mechanisms", "rates")
    @classmethod
    def _deduplicate_values(cls, values: list[Any]) -> list[Any]:
        return sorted(set(values))

    @model_validator(mode="after")
    def _check_max_rates(self) -> Self:
        for name in self.mechanisms:
            if max(self.rates) > _MAX_RATES[name]:
                raise ValueError(
                    f"`rates` has {max(self.rates)}, but the rates of {name} are at most {_MAX_RATES[name]}"
                )
        return self


class NoiseStudy(BaseStudy):
    study: Literal["noise"]
    source: NoiseSource
    features: list[Annotated[BundledFeatureSet | LocalPath, Field(union_mode="left_to_right")]] = Field(
        ["icd10_sections"], min_length=1, description="The blocks: a bundled feature set, a feature file, or a list."
    )
    cohort: Cohort = Cohort()
    exposures: list[str] = Field([], description="The ids of the blocks to test. The default is every block.")
    covariates: list[str] | None = Field(
        None, description="Block ids or columns of people to adjust for. The default is every other block."
    )
    subgroups: list[str] = Field([], description="Columns of people, within whose levels the findings are repeated.")
    noise: Noise = Noise()
    models: list[str] = Field(
        ["logistic", "svm", "xgboost"],
        description="The classifiers to fit. None by default with `exposures` or `covariates`.",
    )
    analyses: list[Analysis] = dbt_var(
        "analyses", "What to estimate besides the classifiers. `[]` leaves the paper's study.", "variants"
    )
    findings: Findings = Findings()
    correction: Correction = Correction()
    validation: Validation = Validation()

    @model_validator(mode="after")
    def _omit_unrequested_work(self) -> Self:
        """A study with its own question gets the paper's classifiers and noise variants only if it asks for them."""
        if not self.exposures and self.covariates is None:
            return self
        if "models" not in self.model_fields_set:
            self.models = []
        if self.is_host_built:
            return self
        if not self.models and self.noise.model_fields_set.isdisjoint({"mechanisms", "rates", "replicates"}):
            self.noise = self.noise.model_copy(update={"mechanisms": []})
        if not self.exposures and self.findings.model_fields_set.isdisjoint({"replicates", "sensitivity", "ppv"}):
            self.findings = self.findings.model_copy(update={"replicates": 0})
        return self

    def list_person_attributes(self) -> list[str]:
        """The normalized names, among `covariates` and `subgroups`, that may be columns of people."""
        names = set(map(normalize_name, [*(self.covariates or []), *self.subgroups]))
        return sorted(names.difference(MEMBER_COLUMNS, _RESERVED_COLUMNS))

    def get_dbt_vars(self, *scopes: Scope) -> dict[str, Any]:
        derived = {
            "littlefox_person_attributes": self.list_person_attributes(),
            "littlefox_rare_code_people": max(self.small_count, read_dbt_defaults()["littlefox_rare_code_people"]),
        }
        return super().get_dbt_vars(*scopes) | (derived if not scopes or "cohort" in scopes else {})

    def derive_graph_vars(self) -> dict[str, Any]:
        user_tables = {
            "outcome_codes": not isinstance(self.cohort.outcome, str) and self.cohort.outcome,
            "outcome_events": self.cohort.outcome_events,
            "excluded_codes": self.cohort.exclude_features,
            "feature_codes": any(isinstance(feature_set, Path) for feature_set in self.features),
            "gem": self.source.gem,
            "error_rates": self.noise.error_rates,
            "chart_review": self.correction.chart_review,
        }
        return {
            "littlefox_noise_source": self.source.format,
            "littlefox_missingness_source": "none",
            "littlefox_features": [name for name in dict.fromkeys(self.features) if isinstance(name, str)],
            "littlefox_user_tables": [name for name, given in user_tables.items() if given],
        }
