"""A GRU with an MLP head, trained by AdamW on cross-entropy."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from littlefox.config.missingness_training import Gru
from littlefox.modeling.estimator import Arrays
from littlefox.stats.gru_cell import run_gru
from littlefox.studies.missingness.dataset import Examples

_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_PREDICTION_BATCH_SIZE = 128
_MIN_BATCH_COUNT = 10
"""With fewer updates per epoch, early stopping would end training on a small data set before it converges."""


class Network(nn.Module):
    def __init__(self, input_size: int, hidden_size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.gru = nn.GRU(input_size, hidden_size)
        self.hidden, self.output = nn.Linear(hidden_size, hidden_size), nn.Linear(hidden_size, 1)
        self.dropout = dropout
        with torch.no_grad():
            # Update gates start with time constants of 1 to 48 hours, which shortens training.
            update_bias = self.gru.get_parameter("bias_hh_l0")[hidden_size : 2 * hidden_size]
            update_bias.copy_(torch.linspace(1, 48, hidden_size).log())

    def forward(self, steps: torch.Tensor, batch_sizes: np.ndarray, output_rows: torch.Tensor) -> torch.Tensor:
        states = run_gru(self.gru, steps, batch_sizes).index_select(0, output_rows)
        if self.training and self.dropout:
            # Several times faster on a CPU than nn.Dropout.
            states = states * torch.rand_like(states).ge_(self.dropout).div_(1 - self.dropout)
        return self.output(self.hidden(states).relu_()).squeeze(1)


class _PackedStays:
    """Packs any batch of stays hour by hour, longest first, without padding."""

    def __init__(self, data: Examples) -> None:
        self.matrix, self.version_count = np.asarray(data.matrix), data.version_count
        self.start_rows, stay_index = np.unique(data.row_index - data.step, return_inverse=True)
        self.lengths = np.zeros(len(self.start_rows), int)
        np.maximum.at(self.lengths, stay_index, data.step.astype(int) + 1)
        self.example_by_row = np.full(len(self.matrix), -1, np.int32)
        self.example_by_row[data.row_index] = np.arange(len(data.row_index))

    def run_batch(
        self, network: Network, stays: np.ndarray, versions: np.ndarray | None = None
    ) -> tuple[torch.Tensor, np.ndarray]:
        """The log-odds of the examples of `stays`, and those examples' indices. `versions` has an entry per stay."""
        stays = stays[np.argsort(-self.lengths[stays], kind="stable")]
        lengths = self.lengths[stays]
        step, batch_index = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        rows = self.start_rows[stays][batch_index] + step
        examples = self.example_by_row[rows]
        output_rows = np.flatnonzero(examples >= 0)
        if versions is not None:
            rows += versions[stays][batch_index] * (len(self.matrix) // self.version_count)
        steps = _create_tensor(self.matrix.take(rows, axis=0))
        return network(steps, np.bincount(step), _create_tensor(output_rows)), examples[output_rows]

    @torch.no_grad()
    def predict(self, network: Network) -> np.ndarray:
        batches = _split_batches(np.argsort(self.lengths, kind="stable"), _PREDICTION_BATCH_SIZE)
        log_odds, examples = zip(*(self.run_batch(network, stays) for stays in batches), strict=True)
        return torch.cat(log_odds).cpu().numpy()[np.argsort(np.concatenate(examples))]


def fit_network(data: Examples, labels: np.ndarray, settings: Gru, seed: int) -> Arrays:
    """The weights of the epoch with the lowest loss on `data.validation`, or of the last epoch without it."""
    with _limit_threads(), torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Network(data.matrix.shape[1], settings.hidden_size, settings.dropout).to(_DEVICE)
        nn.init.constant_(network.output.bias, float(np.log(labels.mean() / (1 - labels.mean()))))
        validation = data.validation and (_PackedStays(data.validation[0]), data.validation[1])
        best: Arrays = {}
        for epoch, average in enumerate(_train_epochs(network, _PackedStays(data), labels, settings, seed), 1):
            fitted = {f"weights.{name}": value.cpu().numpy().copy() for name, value in average.state_dict().items()}
            fitted["epochs"] = np.array(epoch)
            if validation:
                log_odds = validation[0].predict(average)
                fitted["loss"] = np.mean(np.logaddexp(0, log_odds, dtype=float) - validation[1] * log_odds)
            if not best or not validation or fitted["loss"] < best["loss"]:
                best = fitted
            elif epoch - best["epochs"] >= settings.patience:
                break
        return best


def predict_log_odds(fitted: Arrays, data: Examples) -> np.ndarray:
    with _limit_threads(), torch.random.fork_rng():
        network = Network(data.matrix.shape[1], len(fitted["weights.hidden.bias"]))
        network.load_state_dict({name: torch.from_numpy(fitted[f"weights.{name}"]) for name in network.state_dict()})
        return _PackedStays(data).predict(network.to(_DEVICE).eval())


def _train_epochs(
    network: Network, training: _PackedStays, labels: np.ndarray, settings: Gru, seed: int
) -> Iterator[Network]:
    """After each epoch, yield a network whose weights are a moving average over about one epoch."""
    average, random = deepcopy(network).eval(), np.random.default_rng(seed)
    weights, averaged_weights = list(network.parameters()), list(average.parameters())
    matrices, biases = [w for w in weights if w.ndim > 1], [w for w in weights if w.ndim == 1]
    groups: list[dict[str, Any]] = [{"params": matrices}, {"params": biases, "weight_decay": 0.0}]
    optimiser = torch.optim.AdamW(groups, settings.learning_rate, weight_decay=settings.weight_decay, fused=True)
    targets, stay_count = labels.astype(np.float32), len(training.lengths)
    batch_size = min(settings.batch_size, max(stay_count // _MIN_BATCH_COUNT, 1))
    for epoch in range(settings.max_epochs):
        # Each stay cycles through its versions, and each batch mixes them.
        versions = (np.arange(stay_count) + epoch) % training.version_count
        batches = _split_batches(random.permutation(stay_count), batch_size)
        # Dividing by each batch's own example count would underweight the hours of long stays.
        mean_example_count = len(labels) / len(batches)
        for stays in batches:
            log_odds, examples = training.run_batch(network, stays, versions)
            loss = binary_cross_entropy_with_logits(log_odds, _create_tensor(targets[examples]), reduction="sum")
            optimiser.zero_grad()
            (loss / mean_example_count).backward()
            nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimiser.step()
            with torch.no_grad():
                for mean, weight in zip(averaged_weights, weights, strict=True):
                    mean.lerp_(weight, min(1.0, 2 / len(batches)))
        yield average


def _split_batches(stays: np.ndarray, batch_size: int) -> list[np.ndarray]:
    return np.array_split(stays, -(-len(stays) // batch_size))


def _create_tensor(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array).to(_DEVICE)


@contextmanager
def _limit_threads() -> Iterator[None]:
    """One thread makes sums independent of the core count. More threads do not speed up matrices of this size."""
    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(thread_count)
