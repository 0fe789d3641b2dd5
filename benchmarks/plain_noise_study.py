"""The paper's noise study on NHDS as a researcher would script it, with pandas, scikit-learn and XGBoost.

Usage: python -m benchmarks.plain_noise_study NHDS_FILE ICD_DIRECTORY REPLICATES OUTPUT_DIRECTORY
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC
from statsmodels.stats.anova import AnovaRM
from xgboost import XGBClassifier

DEMENTIA = ("290", "2940", "2941", "2942", "2948", "3310", "3311", "3312", "3317", "33182", "797")
RATES = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3]


def read_cohort(file: Path, icd: Path, outcome: tuple[str, ...] = DEMENTIA) -> tuple[np.ndarray, np.ndarray]:
    lines = pd.read_csv(file, header=None, sep="\t", dtype=str)[0]
    lines = lines[(lines.str[3] == "1") & (lines.str[4:6].astype(int) >= 55)]
    codes = pd.concat([lines.str[start : start + 5].str.rstrip("- ") for start in range(27, 102, 5)])
    codes = codes[codes != ""]
    is_outcome = codes.str.startswith(outcome)
    history = codes[~is_outcome].rename("code").rename_axis("person").reset_index()
    people = history["person"].drop_duplicates().sort_values()
    is_case = people.isin(codes.index[is_outcome])
    members = pd.Index(pd.concat([people[is_case], people[~is_case].sample(is_case.sum(), random_state=1)]))

    sections = pd.read_csv(icd / "category_to_section_2026-04.csv", index_col="category")["section_id"]
    gem = pd.read_csv(icd / "2018_I9gem.txt", sep=r"\s+", names=["code", "target", "flags"], dtype=str)
    gem["block"] = gem["target"].str[:3].map(sections)
    found = history[history["person"].isin(members)].merge(gem[["code", "block"]].dropna().drop_duplicates())
    block_ids = pd.Index(sections.unique())
    blocks = np.zeros((len(members), len(block_ids)), bool)
    blocks[members.get_indexer(found["person"]), block_ids.get_indexer(found["block"])] = True
    return blocks, np.arange(len(members)) < is_case.sum()


def generate_variants(blocks: np.ndarray, replicates: int) -> Iterator[tuple[str, float, np.ndarray]]:
    yield "none", 0, blocks
    random = np.random.default_rng(1)
    people, block_count = blocks.shape
    for mechanism, _ in product(["ncar", "nar", "nnar"], range(replicates)):
        draws, is_changeable = random.random(blocks.shape), random.permutation(block_count) < block_count // 2
        quantile = np.argsort(np.lexsort([random.random(people), -blocks[:, ~is_changeable].sum(axis=1)])) / people
        for rate in RATES:
            if mechanism == "nar":
                yield mechanism, rate, blocks ^ ((draws < 0.5) & is_changeable & (quantile < 2 * rate)[:, None])
            else:
                yield mechanism, rate, blocks ^ (draws < rate) if mechanism == "ncar" else blocks | (draws < rate)


def compute_impacts_by_prediction(margins: Callable[[np.ndarray], np.ndarray], blocks: np.ndarray) -> np.ndarray:
    """Impact scores by their definition, predicting only for the people who have each block."""
    with_block, impacts = margins(blocks), np.full(blocks.shape[1], np.nan)
    for block in np.flatnonzero(blocks.any(axis=0)):
        has = blocks[:, block] == 1
        without = blocks[has]
        without[:, block] = 0
        impacts[block] = np.mean(with_block[has] - margins(without))
    return impacts


def main(file: Path, icd: Path, replicates: int, output: Path) -> None:
    clean, is_case = read_cohort(file, icd)
    train, test = train_test_split(np.arange(len(clean)), test_size=0.2, stratify=is_case, random_state=1)
    ranked = np.flatnonzero(np.minimum(clean[is_case].sum(axis=0), clean[~is_case].sum(axis=0)) > 20)
    metrics, impacts = [], []
    for mechanism, rate, noisy in generate_variants(clean, replicates):
        blocks = noisy.astype(np.float32)
        for name, model in {"logistic": LogisticRegression(), "svm": LinearSVC(), "xgboost": XGBClassifier()}.items():
            model.fit(blocks[train], is_case[train])
            margins = partial(model.predict, output_margin=True) if name == "xgboost" else model.decision_function
            keys = {"model": name, "mechanism": mechanism, "rate": rate}
            for scored_on, rows in {"noisy": blocks[test], "clean": clean[test].astype(np.float32)}.items():
                margin = margins(rows)
                auroc, accuracy = roc_auc_score(is_case[test], margin), accuracy_score(is_case[test], margin > 0)
                metrics.append(keys | {"scored_on": scored_on, "auroc": auroc, "accuracy": accuracy})
            impact = compute_impacts_by_prediction(margins, blocks) if name == "xgboost" else model.coef_[0]
            impacts.append(pd.DataFrame(keys | {"block": ranked, "impact": impact[ranked]}))

    scores, anovas = pd.concat(impacts), {}
    for model, mechanism in product(scores["model"].unique(), ["ncar", "nar", "nnar"]):
        series = scores[(scores["model"] == model) & scores["mechanism"].isin(["none", mechanism])]
        anovas[model, mechanism] = AnovaRM(series, "impact", "block", ["rate"], aggregate_func="mean").fit().anova_table
    pd.DataFrame(metrics).assign(cases=is_case.sum()).to_csv(output / "metrics.csv", index=False)
    scores.to_csv(output / "impacts.csv", index=False)
    pd.concat(anovas).to_csv(output / "anova.csv")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
