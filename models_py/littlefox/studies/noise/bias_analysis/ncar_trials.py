"""Regression calibration of the NCAR variants, where the error rates and the answer are known."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from littlefox.config import NoiseStudy
from littlefox.core.hashing import hash_implementation, hash_values
from littlefox.modeling.estimator import Arrays
from littlefox.modeling.fit_cache import Fit, run_fits
from littlefox.modeling.result_schema import concatenate_tables, define_schema
from littlefox.stats.regression_calibration import (
    RecordedSummary,
    calibrate_effects,
    summarize_records,
)
from littlefox.storage.engine import Engine
from littlefox.storage.state import StateStore
from littlefox.studies.noise.dataset import Cohort, Records, read_variant, select_model_blocks
from littlefox.studies.noise.thresholds import COMMON_SHARE, MAX_REFIT_BLOCKS

_WRONG_RATE_MULTIPLES = [0.5, 0.75, 1.25, 1.5]
_ESTIMATES = ["naive", "corrected", "ci_low", "ci_high"]
_EFFECTS = define_schema("variant_id:text block_id:text clean naive corrected ci_low ci_high reason:text")
_SUMMARY = define_schema("""
    mechanism:text rate rate_multiple blocks:int share_refused naive_slope corrected_slope naive_rmse corrected_rmse
    coverage
""")


def compute_correction_tables(
    study: NoiseStudy, engine: Engine, state: StateStore, cohort: Cohort
) -> dict[str, pd.DataFrame]:
    has_ncar = (cohort.variants["mechanism"] == "ncar").any()
    is_enabled = "correction" in study.analyses and cohort.blocks["is_ranked"].any() and has_ncar
    trials = _correct_variants(study, engine, state, cohort) if is_enabled else []
    return {
        "corrected_effects": concatenate_tables(_EFFECTS, (trial[trial["rate_multiple"] == 1] for trial in trials)),
        "correction_summary": concatenate_tables(_SUMMARY, _summarize_trials(trials, len(cohort.members))),
    }


def _correct_variants(study: NoiseStudy, engine: Engine, state: StateStore, cohort: Cohort) -> list[pd.DataFrame]:
    """The paper's logistic model, of blocks alone, in each NCAR variant; at the lowest rate, with wrong rates too."""
    variants = cohort.variants[cohort.variants["mechanism"] == "ncar"]
    counts = (cohort.blocks["cases"] + cohort.blocks["controls"]).iloc[select_model_blocks(cohort.blocks)]
    positions = np.sort(counts.nlargest(MAX_REFIT_BLOCKS).index)
    effects = _summarize_unadjusted(cohort.recorded, positions).effects
    blocks = cohort.blocks.iloc[positions].assign(clean=effects.expand_values(effects.coefficients)).reset_index()

    def list_fits() -> Iterator[Fit]:
        for variant_id, rate in zip(variants["variant_id"], variants["rate"], strict=True):
            records = read_variant(engine, cohort, variant_id)
            multiples: list[float] = [1, *_WRONG_RATE_MULTIPLES] if rate == variants["rate"].min() else [1]
            key = hash_values(hash_implementation(_correct_flips), records.compute_hash(), positions, rate, multiples)
            yield Fit(key, partial(_correct_flips, records, positions, rate, multiples))

    fits = run_fits(state, list_fits(), description="Correcting", total=len(variants), workers=study.resources.cores)
    trials = []
    for arrays, variant_id in zip(fits, variants["variant_id"], strict=True):
        trial = pd.DataFrame(arrays).join(blocks, on="column").assign(variant_id=variant_id).merge(variants)
        trials.append(trial.assign(reason=trial["reason"].where(trial["reason"] != ""))[trial["is_ranked"]])
    return trials


def _summarize_unadjusted(records: Records, positions: np.ndarray) -> RecordedSummary:
    return summarize_records(records.unpack_blocks()[:, positions], records.is_case, np.ones((len(records.is_case), 1)))


def _correct_flips(records: Records, positions: np.ndarray, rate: float, multiples: list[float]) -> Arrays:
    summary = _summarize_unadjusted(records, positions)
    # These rates are exact, so no amplification of their error is a reason to refuse.
    table = pd.concat(
        calibrate_effects(summary, 1 - rate * multiple, 1 - rate * multiple, np.inf).assign(rate_multiple=multiple)
        for multiple in multiples
    )
    arrays = {name: table[name].to_numpy() for name in [*_ESTIMATES, "rate_multiple"]}
    return arrays | {"column": table.index.to_numpy(), "reason": np.array(table["reason"].fillna(""), dtype=str)}


def _summarize_trials(trials: list[pd.DataFrame], member_count: int) -> Iterator[pd.DataFrame]:
    if not trials:
        return
    rows = pd.concat(trials).dropna(subset="clean")
    common = rows[rows["cases"] + rows["controls"] >= COMMON_SHARE * member_count]
    for _, group in common.groupby(["rate", "rate_multiple"]):
        kept = group.dropna(subset="corrected")
        clean, figures = kept["clean"], {}
        for name in ("naive", "corrected"):
            figures[f"{name}_slope"] = kept[name].cov(clean) / clean.var() if clean.nunique() > 1 else np.nan
            figures[f"{name}_rmse"] = ((kept[name] - clean) ** 2).mean() ** 0.5
        yield group.head(1).assign(
            blocks=group["block_id"].nunique(),
            share_refused=1 - len(kept) / len(group),
            coverage=clean.between(kept["ci_low"], kept["ci_high"]).mean(),
            **figures,
        )
