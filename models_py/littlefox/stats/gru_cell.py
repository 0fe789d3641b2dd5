"""A GRU layer over packed steps, with a hand-written backward pass for the CPU.

Per-step overhead dominates a small GRU. Terms that do not depend on the state are therefore computed for all steps at
once, and the two loops use NumPy, whose call overhead is a third of PyTorch's.
"""

from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import PackedSequence


def run_gru(layer: torch.nn.GRU, steps: torch.Tensor, batch_sizes: np.ndarray) -> torch.Tensor:
    """The state after each row of `steps`, which is laid out like a PackedSequence. `steps` gets no gradient."""
    if steps.is_cuda:
        return layer(PackedSequence(steps, torch.from_numpy(batch_sizes)))[0].data
    return _Recurrence.apply(steps.numpy(), batch_sizes, *layer.parameters())


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, steps: np.ndarray, batch_sizes: np.ndarray, *parameters: torch.Tensor) -> torch.Tensor:
        input_weights, state_weights, input_bias, state_bias = (p.detach().numpy() for p in parameters)
        hidden_size = state_weights.shape[1]
        # The reset and update gates are negated here, ready for 1 / (1 + exp(-x)).
        signs = np.array([-1, -1, 1], steps.dtype).reshape(3, 1, 1)
        gates = steps @ (input_weights.reshape(3, hidden_size, -1) * signs).mT
        bias = input_bias.copy()
        bias[: 2 * hidden_size] += state_bias[: 2 * hidden_size]
        gates += bias.reshape(3, 1, hidden_size) * signs
        recurrent_weights = np.ascontiguousarray((state_weights.reshape(3, hidden_size, hidden_size) * signs).mT)
        candidate_bias = np.tile(state_bias[2 * hidden_size :], (batch_sizes[0], 1))

        sigmoids, (resets, updates, candidates) = gates[:2], gates
        states, reset_terms, update_terms = np.empty_like(gates)
        state = np.zeros((batch_sizes[0], hidden_size), steps.dtype)
        one = np.ones((), steps.dtype)
        end = 0
        with np.errstate(over="ignore"):
            for size in batch_sizes.tolist():
                rows = slice(end, end := end + size)
                state = state[:size]
                projected = state @ recurrent_weights
                sums = projected[:2]
                sums += sigmoids[:, rows]
                np.exp(sums, sums)
                sums += one
                np.reciprocal(sums, sigmoids[:, rows])
                reset_term = np.add(projected[2], candidate_bias[:size], reset_terms[rows])
                reset_term *= resets[rows]
                candidate = candidates[rows]
                candidate += reset_term
                np.tanh(candidate, candidate)
                update_term = np.subtract(state, candidate, update_terms[rows])
                update_term *= updates[rows]
                state = np.add(candidate, update_term, states[rows])
        ctx.saved = steps, batch_sizes, state_weights, gates, states, reset_terms, update_terms
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        steps, batch_sizes, state_weights, (resets, updates, candidates), states, reset_terms, update_terms = ctx.saved
        row_count, hidden_size = states.shape

        # The derivative of each state by its gates' sums. The loop multiplies in the state's own gradient.
        candidate_fraction = 1 - updates
        candidate_grad = candidate_fraction * (1 - candidates * candidates)
        gate_grad = np.empty((row_count, 3, hidden_size), states.dtype)
        np.multiply(candidate_grad * reset_terms, 1 - resets, gate_grad[:, 0])
        np.multiply(update_terms, candidate_fraction, gate_grad[:, 1])
        np.multiply(candidate_grad, resets, gate_grad[:, 2])
        flat_grad = gate_grad.reshape(row_count, 3 * hidden_size)

        state_grad = gradients[0].numpy().copy()
        broadcast = state_grad[:, None]
        starts = (np.cumsum(batch_sizes) - batch_sizes).tolist()
        for start, size, previous_start in zip(starts[:0:-1], batch_sizes[:0:-1].tolist(), starts[-2::-1], strict=True):
            rows = slice(start, start + size)
            step_grad = gate_grad[rows]
            step_grad *= broadcast[rows]
            previous_grad = state_grad[previous_start : previous_start + size]
            previous_grad += flat_grad[rows].dot(state_weights)
            previous_grad += state_grad[rows] * updates[rows]
        stay_count = batch_sizes[0]
        gate_grad[:stay_count] *= broadcast[:stay_count]

        previous_rows = np.arange(stay_count, row_count) - np.repeat(batch_sizes[:-1], batch_sizes[1:])
        ones = np.ones(row_count, states.dtype)
        weight_grad, bias_grad = flat_grad[stay_count:].T @ states[previous_rows], ones @ flat_grad
        np.multiply(candidate_grad, state_grad, gate_grad[:, 2])
        return None, None, *map(torch.from_numpy, (flat_grad.T @ steps, weight_grad, ones @ flat_grad, bias_grad))
