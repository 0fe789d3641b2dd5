"""Whether findings would replicate in a noisier source, or under another GEM policy."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from littlefox.modeling.estimator import Arrays
from littlefox.storage.engine import Engine
from littlefox.studies.noise.associations.estimation import Analysis
from littlefox.studies.noise.associations.question import Model
from littlefox.studies.noise.associations.significance import compute_significance
from littlefox.studies.noise.dataset import Cohort, Records, count_people, read_variant, read_words
from littlefox.studies.noise.thresholds import MAX_REFIT_BLOCKS, ROBUST_SHARE


def compare_gem_policies(engine: Engine, analysis: Analysis, estimates: pd.DataFrame) -> list[pd.DataFrame]:
    """The exposures' findings under each policy."""
    cohort, policies = analysis.cohort, _list_keys(engine, "gem_policy_words", "gem_policy")
    versions = [read_words(engine, cohort, "gem_policy_words", gem_policy=policy) for policy in policies]
    counts = [count_people(cohort.members, records) for records in versions]
    models = [analysis.question.specify_model(policy_counts) for policy_counts in counts]
    reused = [_find_unchanged_fits(analysis, *pair) for pair in zip(versions, models, strict=True)]
    models = [
        replace(model, separate=np.setdiff1d(model.separate, kept)) for model, kept in zip(models, reused, strict=True)
    ]
    fits = analysis.fit_versions("Comparing GEM policies", len(policies), zip(versions, models, strict=True))
    for fit, kept in zip(fits, reused, strict=True):
        for name, values in fit.items():
            values[kept] = analysis.recorded_fit[name][kept]
    tables = []
    for policy, fit, policy_counts in zip(policies, fits, counts, strict=True):
        tested = analysis.test_blocks(fit, policy_counts).assign(block_id=estimates["block_id"], gem_policy=policy)
        finding = tested["sign"].map({1: "risk", -1: "protective", 0: "no_evidence"})
        tested["finding"] = finding.where(tested["odds_ratio"].notna(), "not_estimable")
        # A block that one side cannot estimate has no result there, so it has no changed result.
        differs = (tested["sign"] != estimates["sign"]) & tested["odds_ratio"].notna() & estimates["odds_ratio"].notna()
        tables.append(tested.assign(differs=differs)[analysis.question.is_exposure])
    return tables


def _find_unchanged_fits(analysis: Analysis, records: Records, model: Model) -> np.ndarray:
    """The positions of the separately tested blocks whose regression in `records` is that of the recorded data."""
    if not len(model.separate):
        return model.separate
    changed = (records.unpack_blocks() != analysis.cohort.recorded.unpack_blocks()).indices
    return np.setdiff1d(model.separate, changed) if not np.isin(model.joint, changed).any() else model.separate[:0]


class NoisyRefits:
    """Refits of the named exposures, or else of the significant blocks, to the noisy copies of `variant_cohort`."""

    def __init__(self, engine: Engine, analysis: Analysis, estimates: pd.DataFrame, variant_cohort: Cohort) -> None:
        self._engine, self._estimates = engine, estimates
        self._analysis = replace(analysis, cohort=variant_cohort)
        is_named = analysis.question.has_named_exposures
        self._is_refitted = (estimates["q_value"].notna() if is_named else estimates["sign"] != 0).to_numpy()
        # Omitting the blocks with the weakest evidence changes the other estimates least.
        joint, fit = analysis.model.joint, analysis.recorded_fit
        strongest = np.argsort(-np.abs(fit["estimate"] / fit["error"])[joint], kind="stable")[:MAX_REFIT_BLOCKS]
        is_kept = self._is_refitted[joint] | np.isin(np.arange(len(joint)), strongest)
        self._model = replace(analysis.model, joint=joint[is_kept])

    def summarize_replicates(self) -> pd.DataFrame:
        """`share_kept`, `effect_left` and `replicates` under realistic noise."""
        mart, columns = "finding_replicate_words", ["share_kept", "effect_left", "replicates"]
        replicates = _list_keys(self._engine, mart, "replicate")
        if not (self._is_refitted.any() and replicates):
            return pd.DataFrame(columns=columns, dtype=float)
        versions = (read_words(self._engine, self._analysis.cohort, mart, replicate=each) for each in replicates)
        return self._summarize_fits(self._fit_versions("Refitting findings", len(replicates), versions))[columns]

    def summarize_variants(self) -> list[pd.DataFrame]:
        """The findings by mechanism and rate, from rate 0."""
        cohort = self._analysis.cohort
        variants = cohort.variants[cohort.variants["rate"] > 0].reset_index()
        if variants.empty or not self._is_refitted.any():
            return []
        versions = (read_variant(self._engine, cohort, variant_id) for variant_id in variants["variant_id"])
        fits, decay = self._fit_versions("Finding tipping points", len(variants), versions), []
        for mechanism, of_mechanism in variants.groupby("mechanism"):
            by_rate = {rate: [fits[row] for row in rows.index] for rate, rows in of_mechanism.groupby("rate")}
            for rate, refits in ({0: [self._baseline]} | by_rate).items():
                decay.append(self._summarize_fits(refits).assign(mechanism=mechanism, rate=rate))
        return decay

    @cached_property
    def _baseline(self) -> Arrays:
        return self._fit_versions("Refitting findings", 1, [self._analysis.cohort.recorded])[0]

    def _fit_versions(self, description: str, total: int, versions: Iterable[Records]) -> list[Arrays]:
        return self._analysis.fit_versions(description, total, ((records, self._model) for records in versions))

    def _summarize_fits(self, fits: list[Arrays]) -> pd.DataFrame:
        """Each refit is tested over the same family of blocks as the findings."""
        estimate, error = self._estimates[["log_odds_ratio", "standard_error"]].to_numpy().T
        refits, errors = rescale_refits(fits, self._baseline, estimate, error)
        is_tested, mean = self._estimates["q_value"].notna().to_numpy(), pd.DataFrame(refits).mean()
        signs = [compute_significance(*refit, is_tested)["sign"] for refit in zip(refits, errors, strict=True)]
        summary = self._estimates[["block_id"]].assign(
            odds_ratio=np.exp(mean),
            effect_left=mean / estimate,
            share_kept=(signs == np.sign(estimate)).mean(axis=0),
            replicates=len(fits),
        )
        return summary[self._is_refitted & np.isfinite(self._baseline["estimate"])]


def rescale_refits(
    fits: list[Arrays], baseline: Arrays, estimate: np.ndarray, error: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Refits' estimates and errors, carried over to a cohort whose noise-free fit is `estimate` and `error`.

    Noise is injected into a cohort with fewer controls, whose noise-free fit is `baseline`. Without this step its lower
    power would count as an effect of the noise. The attenuation is kept, and the spread scales with the standard error.
    """
    refits, errors = (np.array([fit[name] for fit in fits]) for name in ("estimate", "error"))
    mean, scale = pd.DataFrame(refits).mean().to_numpy(), error / baseline["error"]
    center = mean + (estimate - baseline["estimate"]) * np.clip(mean / baseline["estimate"], 0, 1)
    return center + (refits - mean) * scale, errors * scale


def find_tipping_points(decay: pd.DataFrame) -> pd.DataFrame:
    """The lowest rate at which each finding's `share_kept` is below ROBUST_SHARE."""
    failures = decay.assign(failed_rate=decay["rate"].where(decay["share_kept"] < ROBUST_SHARE))
    by_series = failures.groupby(["block_id", "mechanism"], as_index=False)
    return by_series.agg(tipping_rate=("failed_rate", "min"), highest_rate=("rate", "max"))


def _list_keys(engine: Engine, mart: str, column: str) -> list[str | int]:
    return engine.query_frame(f"select distinct {column} from marts.{mart} order by {column}")[column].tolist()
