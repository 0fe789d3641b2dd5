"""The inputs of a bias analysis: the regressions that it corrects, and the evidence about recording."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from littlefox.config import NoiseStudy
from littlefox.core.rate_distribution import RateDistribution, parse_rate
from littlefox.stats.ridge_logistic import RidgeFit, fit_ridge, stack_design
from littlefox.storage.engine import Engine
from littlefox.studies.noise.thresholds import REPEATED_VISIT_SD, SINGLE_VISIT_SD

OUTCOME = "outcome"
"""The `block_id` of the outcome in a chart review and in a file of error rates."""
_RATE_NAMES = ("sensitivity", "specificity", "ppv", "npv")


@dataclass(frozen=True)
class ModelColumns:
    columns: np.ndarray
    """The positions of the blocks in one regression."""
    exposures: np.ndarray
    """Those whose estimates are taken from it."""


@dataclass(frozen=True)
class AnalysisData:
    members: pd.DataFrame
    """person_id, is_case, visit_count, is_single_visit and index_date, by row. A person may have several rows."""
    blocks: csr_array
    covariates: np.ndarray
    models: list[ModelColumns]

    @cached_property
    def is_case(self) -> np.ndarray:
        return self.members["is_case"].to_numpy(bool)

    @cached_property
    def blocks_by_column(self) -> csc_array:
        return self.blocks.tocsc()

    @cached_property
    def group_sizes(self) -> np.ndarray:
        return np.bincount(self.is_case, minlength=2)[:, None]

    @cached_property
    def prevalence(self) -> np.ndarray:
        """By group, controls first, and block."""
        return np.array([~self.is_case, self.is_case]) @ self.blocks / self.group_sizes

    @cached_property
    def review_rows(self) -> pd.Series:
        """By person_id, the row that a chart review describes: the person's case row, or else the latest one."""
        members = self.members.reset_index(drop=True).sort_values(["is_case", "index_date"], kind="stable")
        last = members.drop_duplicates("person_id", keep="last").sort_index()
        return pd.Series(last.index, index=last["person_id"].astype(str))

    @property
    def is_single_visit(self) -> bool:
        return bool(self.members["is_single_visit"].all())

    @property
    def default_sd(self) -> float:
        return SINGLE_VISIT_SD if self.members["visit_count"].median() <= 1 else REPEATED_VISIT_SD

    def get_columns(self, positions: np.ndarray | list[int]) -> np.ndarray:
        return self.blocks_by_column[:, positions].astype(bool).toarray()

    def fit_model(self, model: ModelColumns) -> tuple[csc_array, RidgeFit]:
        design = stack_design(self.covariates, self.blocks_by_column[:, model.columns])
        return design, fit_ridge(design, self.is_case)


@dataclass(frozen=True)
class ErrorRates:
    """Of one block in one group. A block has a sensitivity, and either a specificity or a PPV."""

    sensitivity: RateDistribution | None = None
    specificity: RateDistribution | None = None
    ppv: RateDistribution | None = None
    npv: RateDistribution | None = None
    is_pooled: bool = True
    """Whether the rates were measured in cases and controls together."""


type RateTable = dict[tuple[str, bool], ErrorRates]
"""By block_id and is_case."""


@dataclass(frozen=True)
class Evidence:
    review: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["person_id", "block_id", "is_present"]))
    rates: RateTable = field(default_factory=dict)
    subgroup_rates: dict[tuple[str, str], RateTable] = field(default_factory=dict)
    """By the subgroup's column and level, in lower case."""
    other_rates: ErrorRates | None = None
    """For the blocks that `rates` omits."""
    negative_controls: tuple[str, ...] = ()
    sensitivity_ratio_sd: float | None = None
    has_all_controls: bool = False
    """Whether single-visit data would keep every eligible control, so that the share of cases is the prevalence."""

    def select_subgroup(self, column: str, level: str) -> Self:
        return replace(self, rates=self.rates | self.subgroup_rates.get((column.lower(), str(level).lower()), {}))

    def get_rates(self, block_id: str, is_case: bool) -> ErrorRates | None:
        return self.rates.get((block_id, is_case), self.other_rates)

    def get_ratio_sd(self, data: AnalysisData) -> float:
        return data.default_sd if self.sensitivity_ratio_sd is None else self.sensitivity_ratio_sd

    def match_review(self, data: AnalysisData) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """By block_id, the reviewed rows of `data` and whether the chart has the block."""
        if self.review.empty:
            return {}
        rows = self.review["person_id"].astype(str).map(data.review_rows)
        matched = self.review.assign(row=rows).dropna(subset="row").sort_values("row")
        return {
            str(block_id): (part["row"].to_numpy(int), part["is_present"].to_numpy(bool))
            for block_id, part in matched.groupby("block_id")
        }


def read_evidence(study: NoiseStudy, engine: Engine) -> Evidence:
    settings, tables = study.correction, dict[tuple[str, str], RateTable]()
    for row in engine.query_arrow("select * from marts.error_rate_evidence").to_pylist():
        given = {name: row[f"{name}_distribution"] or row.get(name) for name in _RATE_NAMES}
        rates = {name: parse_rate(str(text)) for name, text in given.items() if text}
        table = tables.setdefault((row["subgroup"].lower(), row["level"].lower()), {})
        table[row["block_id"], row["is_case"]] = ErrorRates(**rates, is_pooled=row["applies_to"] == "all")
    overall = tables.pop(("", ""), {})
    if texts := {name: text for name, text in (("ppv", settings.outcome_ppv), ("npv", settings.outcome_npv)) if text}:
        outcome = overall.get((OUTCOME, True), ErrorRates())
        overall[OUTCOME, True] = replace(outcome, **{name: parse_rate(str(text)) for name, text in texts.items()})  # type: ignore[arg-type]
    listed = {name: values for name in ("sensitivity", "specificity", "ppv") if (values := getattr(settings, name))}
    ranges = {name: RateDistribution.from_range(min(values), max(values)) for name, values in listed.items()}
    return Evidence(
        review=engine.query_frame("select person_id, block_id, is_present from marts.chart_review"),
        rates=overall,
        subgroup_rates=tables,
        other_rates=ErrorRates(**ranges, is_pooled=True) if ranges else None,
        negative_controls=tuple(study.findings.negative_controls),
        sensitivity_ratio_sd=settings.sensitivity_ratio_sd,
        has_all_controls=study.cohort.design == "matched",
    )
