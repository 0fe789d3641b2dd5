import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score
from torch.nn.utils.rnn import pack_sequence

from littlefox.config.missingness_training import Gru
from littlefox.stats.gru_cell import run_gru
from littlefox.studies.missingness.dataset import Examples
from littlefox.studies.missingness.estimators.gru import GruEstimator
from littlefox.studies.missingness.estimators.gru_network import Network
from littlefox.studies.missingness.models import fit_fold

ESTIMATOR = GruEstimator(Gru(hidden_size=8, max_epochs=4))


def build_hourly_examples(matrix, lengths):
    step = np.concatenate([np.arange(length) for length in lengths])
    return Examples(matrix, [], "", np.arange(len(matrix)), step, True)


@pytest.fixture(scope="module")
def first_hour_task():
    """The label is whether the stay's first value was positive, so prediction needs the recurrent state."""
    random = np.random.default_rng(0)
    lengths = random.integers(1, 10, 400)
    data = build_hourly_examples(random.standard_normal((lengths.sum(), 3), np.float32), lengths)
    labels = data.matrix[data.row_index - data.step, 0] > 0
    is_held_out = np.repeat(np.arange(400) < 100, lengths)
    estimator = GruEstimator(Gru(hidden_size=8, max_epochs=12))
    return data, lengths, labels, is_held_out, fit_fold(estimator, data, labels, is_held_out, 1)


@pytest.mark.parametrize("lengths", [[9, 4, 4, 1], [1], [1, 1], [6], [3, 3, 3]])
def test_states_and_gradients_equal_pytorchs(lengths):
    torch.manual_seed(0)
    layer = torch.nn.GRU(5, 7).double()
    packed = pack_sequence([torch.randn(length, 5).double() for length in lengths])
    actual, expected = run_gru(layer, packed.data, packed.batch_sizes.numpy()), layer(packed)[0].data
    torch.testing.assert_close(actual, expected)
    upstream = torch.randn_like(actual)
    gradients = [torch.autograd.grad(states, list(layer.parameters()), upstream) for states in (actual, expected)]
    torch.testing.assert_close(*gradients)


def test_extreme_inputs_saturate_the_gates_without_overflow():
    layer = torch.nn.GRU(2, 4)
    packed = pack_sequence([torch.tensor([[1e6, -1e6], [-1e6, 1e6]])])
    torch.testing.assert_close(run_gru(layer, packed.data, packed.batch_sizes.numpy()), layer(packed)[0].data)


def test_the_network_learns_a_label_set_by_the_first_hour(first_hour_task):
    data, _, labels, is_held_out, fitted = first_hour_task
    assert roc_auc_score(labels[is_held_out], fitted["held_out"]) > 0.9
    np.testing.assert_allclose(ESTIMATOR.predict(fitted, data)[is_held_out], fitted["held_out"], atol=1e-5)


def test_a_prediction_is_that_of_pytorchs_gru_on_the_truncated_stay(first_hour_task):
    data, lengths, _, _, fitted = first_hour_task
    network = Network(3, 8)
    network.load_state_dict({name: torch.from_numpy(fitted[f"weights.{name}"]) for name in network.state_dict()})
    ends = np.cumsum(lengths)[:20] - 1
    truncated_steps = np.minimum(data.step[ends], 2)
    starts = ends - data.step[ends]
    actual = ESTIMATOR.predict(fitted, Examples(data.matrix, [], "", starts + truncated_steps, truncated_steps, False))
    for start, step, log_odds in zip(starts, truncated_steps, actual, strict=True):
        state = network.gru(torch.from_numpy(data.matrix[start : start + step + 1]))[1]
        assert network.output(network.hidden(state).relu()).item() == pytest.approx(log_odds, abs=1e-5)


def test_later_hours_never_change_earlier_predictions(first_hour_task):
    data, lengths, _, _, fitted = first_hour_task
    before, is_early = ESTIMATOR.predict(fitted, data), data.step < 3
    changed = ESTIMATOR.predict(fitted, build_hourly_examples(np.where(is_early[:, None], data.matrix, 5), lengths))
    np.testing.assert_array_equal(changed[is_early], before[is_early])
    assert not np.allclose(changed[~is_early], before[~is_early])
    removed = ESTIMATOR.predict(fitted, build_hourly_examples(data.matrix[is_early], np.minimum(lengths, 3)))
    np.testing.assert_allclose(removed, before[is_early], atol=1e-5)


def test_the_seed_decides_the_fit_and_held_out_labels_only_stop_it(first_hour_task):
    data, _, labels, is_held_out, _ = first_hour_task
    estimator = GruEstimator(Gru(hidden_size=8, max_epochs=1))
    first, flipped, reseeded = (
        fit_fold(estimator, data, fit_labels, is_held_out, seed)["held_out"]
        for fit_labels, seed in [(labels, 1), (labels ^ is_held_out, 1), (labels, 2)]
    )
    np.testing.assert_array_equal(first, flipped)
    assert not np.allclose(first, reseeded)


def test_early_stopping_keeps_the_best_epoch(first_hour_task):
    data, _, labels, is_held_out, _ = first_hour_task
    # With the held-out labels reversed, every epoch increases the validation loss.
    assert fit_fold(ESTIMATOR, data, labels ^ is_held_out, is_held_out, 1)["epochs"] == 1
    assert fit_fold(ESTIMATOR, data, labels, np.zeros_like(is_held_out), 1)["epochs"] == 4
