"""Cross-validate XGBoost on a built study's training stays, which is how its settings are chosen.

    python scripts/cross_validate_boosting.py STUDY.yml TASK...

The study needs `xgboost` among its `models`. No test stay is scored.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from littlefox.pipeline.settings import read_study
from littlefox.storage.duckdb import open_duckdb
from littlefox.studies.missingness.dataset import DatasetReader, open_reader
from littlefox.studies.missingness.estimators import BoostingEstimator
from littlefox.studies.missingness.models import fit_fold
from littlefox.studies.missingness.tasks import FOLD_COUNT, Task, read_tasks


def cross_validate(reader: DatasetReader, task: Task, inputs: str, seed: int) -> str:
    data, label = reader.read_tabular_examples(inputs, task.train), task.train.label
    log_odds = np.empty(len(label))
    for is_held_out in (task.train.fold == fold for fold in range(FOLD_COUNT)):
        log_odds[is_held_out] = fit_fold(BoostingEstimator(), data, label, is_held_out, seed)["held_out"]
    return f"AUROC {roc_auc_score(label, log_odds):.3f}, precision {average_precision_score(label, log_odds):.3f}"


if __name__ == "__main__":
    study = read_study(Path(sys.argv[1]))
    with open_duckdb(study, read_only=True) as engine, open_reader(engine, study.output) as reader:
        for task in read_tasks(engine, sys.argv[2:]):
            for inputs in ("values", "values+mask"):
                print(f"{task.name}, {inputs}: {cross_validate(reader, task, inputs, study.seed)}", flush=True)
