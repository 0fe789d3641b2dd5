"""Choosing which charts to review: Neyman allocation over the rows, for several blocks at once."""

import numpy as np

PLANNING_SENSITIVITY = 0.5
PLANNING_PPV = 0.9


def compute_row_variance(blocks: np.ndarray, is_case: np.ndarray) -> np.ndarray:
    """Rows by blocks: the variance that not knowing a row's true value adds to the block's log odds ratio."""
    variance = np.empty(blocks.shape, np.float32)
    for group in (is_case, ~is_case):
        recorded = blocks[group].mean(axis=0).clip(1e-6, 1 - 1e-6)
        missed = (PLANNING_PPV * recorded * (1 / PLANNING_SENSITIVITY - 1) / (1 - recorded)).clip(max=0.5)
        true = PLANNING_PPV * recorded + missed * (1 - recorded)
        present = np.where(blocks[group], PLANNING_PPV, missed)
        variance[group] = present * (1 - present) / (group.sum() * true * (1 - true)) ** 2
    return variance


def allocate_probabilities(variance: np.ndarray, sample_size: int) -> np.ndarray:
    """The inclusion probabilities with sum `sample_size` that minimise the sum of `variance` / probability."""
    size, is_certain = np.sqrt(variance, dtype=float), np.zeros(len(variance), bool)
    if sample_size >= len(size):
        return np.ones(len(size))
    while True:
        scale = (sample_size - is_certain.sum()) / size[~is_certain].sum()
        if (size[~is_certain] * scale <= 1).all():
            return np.where(is_certain, 1, size * scale)
        is_certain |= size * scale > 1


def compute_review_variance(row_variance: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The variance that reviewing a sample, and not every chart, adds to each block's log odds ratio."""
    return (1 / probabilities - 1) @ row_variance


def draw_sample(probabilities: np.ndarray, seed: int) -> np.ndarray:
    """The sorted rows of a systematic sample, in random order, with exactly these inclusion probabilities."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(probabilities))
    points = random.uniform(1e-6, 1 - 1e-6) + np.arange(round(probabilities.sum()))
    return np.sort(order[np.searchsorted(probabilities[order].cumsum(), points)])
