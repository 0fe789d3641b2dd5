"""Fitting every classifier to every variant: its metrics and its impact scores."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from littlefox.config import NoiseStudy
from littlefox.core.errors import InputError
from littlefox.core.hashing import hash_implementation, hash_values
from littlefox.modeling.estimator import Arrays, hash_estimator
from littlefox.modeling.fit_cache import Fit, run_fits
from littlefox.modeling.result_schema import define_schema
from littlefox.storage.engine import Engine
from littlefox.storage.state import StateStore
from littlefox.studies.noise.associations.covariates import build_demographics
from littlefox.studies.noise.classifiers import CLASSIFIERS, Classifier
from littlefox.studies.noise.dataset import Cohort, read_variant

_METRICS = ["auroc", "accuracy"]


def score_variants(study: NoiseStudy, engine: Engine, state: StateStore, cohort: Cohort) -> dict[str, pd.DataFrame]:
    variant_ids, models = list(cohort.variants["variant_id"]), list(dict.fromkeys(study.models))
    if models and len(cohort.members.groupby(["is_case", "split"])) < 4:
        raise InputError("the classifiers need cases and controls in both splits; change `cohort.test_share`")
    baseline = zip(_METRICS, _score_demographic_baseline(cohort), strict=True) if models else []
    fits, total = _list_fits(engine, cohort, models, study.seed) if models else (), len(variant_ids) * len(models)
    scores = list(run_fits(state, fits, description="Fitting classifiers", total=total, workers=study.resources.cores))

    def build_rows(levels: dict[str, list[str]], columns: list[str]) -> pd.DataFrame:
        keys = {"variant_id": variant_ids, "model": models} | levels
        rows = pd.MultiIndex.from_product(list(keys.values()), names=list(keys)).to_frame(index=False)
        return rows.astype("string").assign(
            **{column: np.ravel([score[column] for score in scores]) for column in columns}
        )

    return {
        "demographic_baseline": pd.DataFrame(baseline, columns=["metric", "value"]).astype(
            define_schema("metric:text value")
        ),
        "noise_metrics": build_rows({"scored_on": ["noisy", "clean"], "metric": _METRICS}, ["value"]),
        "impact_scores": build_rows({"block_id": list(cohort.blocks["block_id"])}, ["impact", "weight"]),
    }


def _score_demographic_baseline(cohort: Cohort) -> list[float]:
    """The test metrics of age and sex alone. Blocks that score no higher may only be proxies for them."""
    features, is_case, is_train = (
        csr_array(build_demographics(cohort.members)),
        cohort.recorded.is_case,
        cohort.is_train,
    )
    classifier = CLASSIFIERS["logistic"]
    fitted = classifier.fit(features[is_train], is_case[is_train], 0)
    return _compute_metrics(classifier.predict(fitted, features[~is_train]), is_case[~is_train])


def _list_fits(engine: Engine, cohort: Cohort, models: Sequence[str], seed: int) -> Iterator[Fit]:
    is_train = cohort.is_train
    recorded_test = cohort.recorded.unpack_blocks()[~is_train], cohort.recorded.is_case[~is_train]
    common_key = hash_values(hash_implementation(_score_classifier), seed, is_train, cohort.recorded.compute_hash())
    for variant_id in cohort.variants["variant_id"]:
        records = read_variant(engine, cohort, variant_id)
        if len(np.unique(records.is_case[is_train])) < 2:
            raise InputError(f"variant {variant_id} leaves one outcome among the training rows; lower `noise.rates`")
        data_key = hash_values(common_key, records.compute_hash())
        arguments = cache(records.unpack_blocks), records.is_case, is_train, recorded_test, seed
        for classifier in (CLASSIFIERS[model] for model in models):
            key = hash_values(data_key, hash_estimator(classifier))
            yield Fit(key, partial(_score_classifier, classifier, *arguments))


def _score_classifier(
    classifier: Classifier,
    unpack_blocks: Callable[[], csr_array],
    is_case: np.ndarray,
    is_train: np.ndarray,
    recorded_test: tuple[csr_array, np.ndarray],
    seed: int,
) -> Arrays:
    blocks = unpack_blocks()
    fitted = classifier.fit(blocks[is_train], is_case[is_train], seed)
    test_sets = (blocks[~is_train], is_case[~is_train]), recorded_test
    metrics = np.array([_compute_metrics(classifier.predict(fitted, rows), labels) for rows, labels in test_sets])
    return {"value": metrics, "impact": classifier.compute_impacts(fitted, blocks), "weight": fitted["weights"]}


def _compute_metrics(margins: np.ndarray, is_case: np.ndarray) -> list[float]:
    from sklearn.metrics import roc_auc_score

    has_both_classes = is_case.any() and not is_case.all()
    return [roc_auc_score(is_case, margins) if has_both_classes else np.nan, np.mean((margins > 0) == is_case)]
