"""How often the interval of the indicators' gain excludes 0 where missingness carries no information.

Each seed draws new synthetic stays, whose values are missing completely at random, and runs the default training and
inference on them. The matrices are built here, in place of a dbt build for each seed.
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from littlefox.core.hashing import hash_values
from littlefox.pipeline.settings import parse_study
from littlefox.storage.state import open_state
from littlefox.studies.missingness.dataset import OBSERVED, DatasetReader, Examples
from littlefox.studies.missingness.evaluation.summaries import TaskEvaluator
from littlefox.studies.missingness.models import predict_tasks
from littlefox.studies.missingness.tasks import Targets, Task
from littlefox.studies.missingness.training import train_models

STAY_COUNT, HOUR_COUNT = 1000, 12
MEASURING_RATES = np.array([0.9, 0.5, 0.2, 0.1])


class SyntheticReader(DatasetReader):
    def __init__(self, seed: int) -> None:
        random, self.inputs, targets = np.random.default_rng(seed), {}, []
        for split in ("train", "test"):
            severity, shape = random.normal(size=STAY_COUNT), (STAY_COUNT, HOUR_COUNT, len(MEASURING_RATES))
            mask = random.random(shape) < MEASURING_RATES
            values = (0.4 * severity[:, None, None] + random.normal(0, 0.9, shape)) * mask
            self.inputs[split] = {"values": values, "mask": mask}
            stays = pd.DataFrame({"draw": np.arange(STAY_COUNT), "site": "a", "age_group": "any", "icu_type": "any"})
            label = random.random(STAY_COUNT) < expit(1.2 * severity - 1.8)
            targets.append(
                Targets(split, "stay", stays, np.arange(STAY_COUNT), np.full(STAY_COUNT, HOUR_COUNT - 1), label)
            )
        self.task = Task("mortality", *targets)

    def read_sequence_examples(self, inputs: str, targets: Targets, scenario: str = OBSERVED) -> Examples:
        parts = [self.inputs[targets.split][part] for part in inputs.split("+")]
        matrix = np.concatenate(parts, axis=2, dtype=np.float32).reshape(STAY_COUNT * HOUR_COUNT, -1)
        rows = targets.stay_index * HOUR_COUNT + targets.step
        return Examples(matrix, [], hash_values(matrix), rows, targets.step, is_hourly=False)


def estimate_gain(seed: int, directory: Path) -> dict[str, Any]:
    settings = {"study": "missingness", "source": {"format": "flat"}, "output": directory, "resources": {"threads": 1}}
    study = parse_study(settings | {"seed": 100 * seed, "bootstrap_replicates": 1000}, directory / "study.yml")
    reader = SyntheticReader(seed)
    with open_state(study) as state:
        models, _ = train_models(study, reader, state, [reader.task])
        predictions = predict_tasks(models, reader, state, OBSERVED, 1)[reader.task.name]
    rows = TaskEvaluator(study, reader.task).evaluate_observed(predictions)
    return next(row for table, row in rows if table == "differences" and row["metric"] == "auroc")


def measure(data: Path, size: str) -> dict[str, Any]:
    start_time = time.perf_counter()
    with tempfile.TemporaryDirectory() as directory:
        gains = pd.DataFrame(estimate_gain(seed, Path(directory)) for seed in range(2 if size == "small" else 20))
    return {
        "littlefox_seconds": time.perf_counter() - start_time,
        "agreement": f"the interval is above 0 in {(gains['ci_low'] > 0).sum()} and below 0 in "
        f"{(gains['ci_high'] < 0).sum()} of {len(gains)} seeds; mean gain {gains['value'].mean():.4f}, mean width "
        f"{(gains['ci_high'] - gains['ci_low']).mean():.4f}",
    }
