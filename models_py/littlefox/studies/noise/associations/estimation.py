"""Fitting a question's model to a cohort, and to other versions of its records."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from littlefox.config import NoiseStudy
from littlefox.core.hashing import hash_implementation, hash_values
from littlefox.modeling.estimator import Arrays
from littlefox.modeling.fit_cache import Fit, run_fits
from littlefox.stats.design_matrix import orthogonalize_columns
from littlefox.stats.firth import Z_95, fit_effects
from littlefox.stats.scan import compute_crude_effects, scan_blocks
from littlefox.storage.state import StateStore
from littlefox.studies.noise.associations.covariates import build_covariates
from littlefox.studies.noise.associations.question import Model, Question
from littlefox.studies.noise.associations.significance import compute_significance
from littlefox.studies.noise.bias_analysis.inputs import AnalysisData, ModelColumns
from littlefox.studies.noise.dataset import Cohort, Records


@dataclass(frozen=True)
class Analysis:
    study: NoiseStudy
    state: StateStore
    question: Question
    cohort: Cohort

    @cached_property
    def covariates(self) -> np.ndarray:
        return build_covariates(self.cohort.members, self.question.attributes, self.study.cohort.design != "paper")

    @cached_property
    def model(self) -> Model:
        return self.question.specify_model(self.cohort.blocks)

    @cached_property
    def clusters(self) -> np.ndarray | None:
        """Each member's person index, or None if no person is more than one member."""
        person_indexes, person_ids = pd.factorize(self.cohort.members["person_id"])
        return person_indexes if len(person_ids) < len(person_indexes) else None

    @cached_property
    def recorded_fit(self) -> Arrays:
        return self.fit_versions("Estimating findings", 1, [(self.cohort.recorded, self.model)])[0]

    @cached_property
    def bias_data(self) -> AnalysisData:
        joint, separate = self.model.joint, self.model.separate
        reported = np.union1d(np.flatnonzero(self.question.is_exposure), self.question.negative_controls)
        models = [ModelColumns(np.union1d(joint, position), np.array([position])) for position in separate]
        if len(in_joint := np.intersect1d(joint, reported)):
            models.append(ModelColumns(joint, in_joint))
        return AnalysisData(self.cohort.members, self.cohort.recorded.unpack_blocks(), self.covariates, models)

    def estimate_associations(self) -> pd.DataFrame:
        """Every block's crude and adjusted odds ratio in the recorded data, and each exposure's test."""
        records, estimates = self.cohort.recorded, self.test_blocks(self.recorded_fit, self.cohort.blocks)
        crude, error = compute_crude_effects(records.unpack_blocks(), records.is_case, self.clusters)
        crude = np.where(estimates["is_ranked"], crude, np.nan)
        return estimates.assign(
            crude_odds_ratio=np.exp(crude),
            crude_ci_low=np.exp(crude - Z_95 * error),
            crude_ci_high=np.exp(crude + Z_95 * error),
        )

    def test_blocks(self, fit: Arrays, counts: pd.DataFrame) -> pd.DataFrame:
        estimate = np.where(counts["is_ranked"], fit["estimate"], np.nan)
        is_tested = self.question.is_exposure & np.isfinite(estimate)
        return counts.join(compute_significance(estimate, fit["error"], is_tested))

    def fit_versions(self, description: str, total: int, versions: Iterable[tuple[Records, Model]]) -> list[Arrays]:
        """The `estimate` and `error` of every block in each version; NaN outside its model."""
        common_key = hash_values(hash_implementation(_fit_records), self.covariates, self.clusters)
        fits = (
            Fit(
                hash_values(common_key, records.compute_hash(), vars(model)),
                partial(_fit_records, records, model, self.covariates, self.clusters),
            )
            for records, model in versions
        )
        workers = self.study.resources.cores
        return list(run_fits(self.state, fits, description=description, total=total, workers=workers))


def _fit_records(records: Records, model: Model, covariates: np.ndarray, clusters: np.ndarray | None) -> Arrays:
    blocks = records.unpack_blocks()
    estimate, error = np.full((2, records.block_count), np.nan)
    if len(model.joint):
        effects = fit_effects(blocks[:, model.joint], records.is_case, covariates, clusters)
        estimate[model.joint] = effects.expand_values(effects.coefficients)
        error[model.joint] = effects.expand_values(np.sqrt(effects.covariance.diagonal()))
    if len(model.separate):
        shared = orthogonalize_columns(np.hstack([covariates, blocks[:, model.joint].toarray()]))
        estimate[model.separate], error[model.separate] = scan_blocks(
            blocks[:, model.separate], records.is_case, shared, clusters
        )
    return {"estimate": estimate, "error": error}
