"""Impact scores of boosted trees, from counts of rows instead of predictions.

A leaf is a value and a few conditions, each that a block is present or absent. Consider the rows that have one of those
blocks and meet the leaf's other conditions. If the leaf requires the block, removing it subtracts the leaf's value from
each; if the leaf excludes it, removing it adds the value. No other row is affected, so a block's impact is a sum over
leaves of value times count, and with rows packed 64 to a word each count is a few bitwise ANDs.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

_CHUNK_WORDS = 16_384  # Keeps the working arrays in the CPU cache.


def extract_leaves(trees: Sequence[Mapping[str, Any]]) -> dict[str, np.ndarray]:
    """Every leaf's value and, by depth and leaf, the block tested and whether it must be present.

    `trees` are in XGBoost's JSON format, trained on a sparse matrix: a row without the block takes the default branch.
    Short paths are padded with the absence of block -1.
    """
    left, right, split_block, default_left, values = (
        np.concatenate([tree[field] for tree in trees])
        for field in ("left_children", "right_children", "split_indices", "default_left", "split_conditions")
    )
    sizes = np.array([len(tree["left_children"]) for tree in trees])
    root = np.repeat(sizes.cumsum() - sizes, sizes)
    splits = np.flatnonzero(left >= 0)

    parent, block, is_required = root.copy(), np.full(len(root), -1), np.zeros(len(root), bool)
    for children, is_default in ((left, default_left == 1), (right, default_left == 0)):
        child = (root + children)[splits]
        parent[child], block[child], is_required[child] = splits, split_block[splits], ~is_default[splits]

    path = [np.flatnonzero(left < 0)]
    while (parent[path[-1]] != root[path[-1]]).any():
        path.append(parent[path[-1]])
    return {"values": values[path[0]], "block": block[np.array(path)], "is_required": is_required[np.array(path)]}


def compute_tree_impacts(leaves: Mapping[str, np.ndarray], blocks: csr_array) -> np.ndarray:
    """Each block's mean decrease in margin when it is removed from the rows that have it; NaN where none does."""
    present = _pack_rows(blocks)
    values, block, is_required = leaves["values"], leaves["block"] % len(present), leaves["is_required"]
    masks = np.concatenate([~present, present])
    condition = block + is_required * len(present)

    counts = np.empty(block.shape)
    step = max(1, _CHUNK_WORDS // present.shape[1])
    for start in range(0, len(values), step):
        chunk = slice(start, start + step)
        satisfied, affected = masks[condition[:, chunk]], present[block[:, chunk]]
        for order in (range(len(satisfied)), reversed(range(len(satisfied)))):
            cumulative = np.full_like(satisfied[0], ~np.uint64(0))
            for depth in order:
                affected[depth] &= cumulative
                cumulative &= satisfied[depth]
        counts[:, chunk] = np.bitwise_count(affected).sum(axis=2, dtype=np.uint32)

    totals = np.bincount(block.ravel(), (np.where(is_required, values, -values) * counts).ravel(), len(present))
    row_counts = np.bitwise_count(present).sum(axis=1)
    return (totals / np.where(row_counts > 0, row_counts, np.nan))[:-1]


def _pack_rows(blocks: csr_array) -> np.ndarray:
    """One bit set per block, and a last, empty one for the padding block."""
    rows, lengths = np.arange(blocks.shape[0]), np.diff(blocks.indptr)
    packed = np.zeros((blocks.shape[1] + 1, len(rows) // 64 + 1), np.uint64)
    bits = np.repeat(np.uint64(1) << (rows % 64).astype(np.uint64), lengths)
    np.add.at(packed.ravel(), blocks.indices * np.int64(packed.shape[1]) + np.repeat(rows // 64, lengths), bits)
    return packed
