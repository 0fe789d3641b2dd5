"""Fits of a GRU search for whole-stay sepsis, against padded nn.GRU with batches of 64.

A whole search takes the baseline a quarter of an hour, so both sides do one round of it: a fold on each core, one
single-threaded process each, for the same number of epochs, scoring the held-out fold after each.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import get_reusable_executor
from sklearn.metrics import roc_auc_score
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from benchmarks.icu_marts import build_marts
from littlefox.config.missingness_training import Gru
from littlefox.studies.missingness.dataset import Examples
from littlefox.studies.missingness.estimators import GruEstimator
from littlefox.studies.missingness.models import fit_fold
from littlefox.studies.missingness.tasks import FOLD_COUNT, Targets, read_tasks

SETTINGS = Gru(max_epochs=4, patience=4)


def fit_packed(data: Examples, labels: np.ndarray, is_held_out: np.ndarray) -> float:
    fitted = fit_fold(GruEstimator(SETTINGS), data, labels, is_held_out, seed=1)
    return roc_auc_score(labels[is_held_out], fitted["held_out"])


def fit_padded(data: Examples, labels: np.ndarray, is_held_out: np.ndarray) -> float:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    hidden_size, matrix = SETTINGS.hidden_size, torch.from_numpy(np.array(data.matrix))
    stays = [matrix[row - step : row + 1] for row, step in zip(data.row_index, data.step, strict=True)]
    last, targets = torch.tensor(data.step, dtype=torch.long), torch.tensor(labels, dtype=torch.float)
    layer = nn.GRU(matrix.shape[1], hidden_size)
    head = nn.Sequential(
        nn.Dropout(SETTINGS.dropout), nn.Linear(hidden_size, hidden_size), nn.ReLU(), nn.Linear(hidden_size, 1)
    )
    optimiser = torch.optim.Adam([*layer.parameters(), *head.parameters()], lr=0.003)

    def predict_batch(batch: torch.Tensor) -> torch.Tensor:
        states = layer(pad_sequence([stays[index] for index in batch.tolist()]))[0]
        return head(states[last[batch], torch.arange(len(batch))]).squeeze(1)

    training, validation = (torch.from_numpy(np.flatnonzero(mask)) for mask in (~is_held_out, is_held_out))
    aurocs = []
    for _ in range(SETTINGS.max_epochs):
        head.train()
        for batch in training[torch.randperm(len(training))].split(64):
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(predict_batch(batch), targets[batch]).backward()
            optimiser.step()
        head.eval()
        with torch.no_grad():
            aurocs.append(
                roc_auc_score(labels[is_held_out], torch.cat([predict_batch(b) for b in validation.split(64)]))
            )
    return max(aurocs)


def measure(data: Path, size: Literal["small", "real", "large"]) -> dict[str, Any]:
    with build_marts(data, size) as reader:
        [task] = read_tasks(reader.engine, ["sepsis"])
        examples = reader.read_sequence_examples("values+mask", task.train)
        return compare_fits(examples, task.train, min(cpu_count(), FOLD_COUNT))


def compare_fits(examples: Examples, targets: Targets, fold_count: int) -> dict[str, Any]:
    def time_fits(fit: Callable[..., float]) -> tuple[float, float]:
        start_time = time.perf_counter()
        aurocs = Parallel(fold_count)(
            delayed(fit)(examples, targets.label, targets.fold == fold) for fold in range(fold_count)
        )
        return time.perf_counter() - start_time, float(np.mean(aurocs))

    Parallel(fold_count)(delayed(_initialise_worker)() for _ in range(fold_count))
    (littlefox_seconds, auroc), (baseline_seconds, baseline_auroc) = time_fits(fit_packed), time_fits(fit_padded)
    # Idle workers would keep this process alive for five minutes.
    get_reusable_executor(reuse=True).shutdown()
    assert auroc >= baseline_auroc - 0.01
    return {
        "littlefox_seconds": littlefox_seconds,
        "baseline_seconds": baseline_seconds,
        "agreement": f"validation AUROC {auroc:.3f} against {baseline_auroc:.3f} "
        f"({fold_count} folds, {SETTINGS.max_epochs} epochs)",
    }


def _initialise_worker() -> None:
    """Keep the start of the workers, and what PyTorch imports on first use, out of both sides' times."""
    torch.optim.Adam(nn.Linear(1, 1).parameters()).step()
