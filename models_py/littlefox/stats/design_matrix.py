"""Design matrices of dense covariates and binary blocks, with the products that a regression needs."""

import numpy as np
from scipy.linalg import orth
from scipy.sparse import csr_array

_CHUNK_ROWS = 512  # Longer sums lose too much precision in float32, so chunks are added in float64.


def orthogonalize_columns(columns: np.ndarray) -> np.ndarray:
    """An orthogonal basis with mean square 1. It drops redundant covariates, and changes no block's coefficient."""
    return orth(columns, rcond=1e-8) * np.sqrt(len(columns))


def is_sparse(blocks: csr_array) -> bool:
    """Whether the pairs of blocks within rows take about as little memory as the dense matrix."""
    return bool(np.square(np.diff(blocks.indptr), dtype=float).sum() < blocks.shape[0] * blocks.shape[1])


def compute_cross_products(blocks: csr_array) -> np.ndarray:
    """The number of rows that have each pair of blocks. Counts are exact in float32."""
    if is_sparse(blocks):
        return (blocks.T @ blocks).toarray()
    dense = blocks.astype(np.float32).toarray()
    return (dense.T @ dense).astype(float)


class DenseDesign:
    """In float32, which is twice as fast. The covariates are orthogonal, with mean square 1."""

    def __init__(self, covariates: np.ndarray, blocks: csr_array) -> None:
        dense = np.hstack([covariates, blocks.astype(np.float32).toarray()], dtype=np.float32)
        fixed, varying = np.hsplit(dense, [covariates.shape[1]])
        # Removing what the covariates explain changes no block's coefficient, and keeps float32 accurate.
        varying -= fixed @ (fixed.T @ varying / len(dense))
        self.shape, self._matrix = dense.shape, dense
        self._chunks = [slice(start, start + _CHUNK_ROWS) for start in range(0, len(dense), _CHUNK_ROWS)]

    def multiply(self, coefficients: np.ndarray) -> np.ndarray:
        return self._matrix @ coefficients.astype(np.float32)

    def multiply_transposed(self, residuals: np.ndarray) -> np.ndarray:
        residuals = residuals.astype(np.float32)
        return np.sum([residuals[rows] @ self._matrix[rows] for rows in self._chunks], axis=0, dtype=float)

    def compute_combined_gram(self, combinations: csr_array) -> np.ndarray:
        """Y'Y, where Y is `combinations` @ X."""
        combined = combinations.astype(np.float32) @ self._matrix
        return combined.T @ combined

    def compute_gram(self, weights: np.ndarray) -> np.ndarray:
        """X' diag(weights) X."""
        scale = np.sqrt(weights, dtype=np.float32)[:, None]
        scaled = (self._matrix[rows] * scale[rows] for rows in self._chunks)
        return sum(((part.T @ part).astype(float) for part in scaled), np.zeros(1))

    def compute_quadratic_forms(self, symmetric: np.ndarray) -> np.ndarray:
        """x' S x for each row x."""
        symmetric = symmetric.astype(np.float32)
        return np.concatenate([np.vecdot(self._matrix[rows] @ symmetric, self._matrix[rows]) for rows in self._chunks])


class SparseDesign:
    """Lists each row's pairs of blocks once, so that a product costs the number of pairs, not rows x blocks^2."""

    def __init__(self, covariates: np.ndarray, blocks: csr_array) -> None:
        (row_count, block_count), self._split = blocks.shape, covariates.shape[1]
        self.shape = row_count, self._split + block_count
        self._covariates, self._blocks = covariates, blocks
        # Each entry is paired with itself and with the entries before it in its row.
        row_starts = np.repeat(blocks.indptr[:-1], np.diff(blocks.indptr))
        pair_counts = np.arange(blocks.nnz) - row_starts + 1
        offsets = np.r_[0, pair_counts.cumsum()]
        partners = np.arange(offsets[-1]) - np.repeat(offsets[:-1] - row_starts, pair_counts)
        pairs = np.repeat(blocks.indices * np.int64(block_count), pair_counts) + blocks.indices[partners]
        self._pairs = csr_array((np.ones(len(pairs)), pairs, offsets[blocks.indptr]), (row_count, block_count**2))

    def multiply(self, coefficients: np.ndarray) -> np.ndarray:
        return self._covariates @ coefficients[: self._split] + self._blocks @ coefficients[self._split :]

    def multiply_transposed(self, residuals: np.ndarray) -> np.ndarray:
        return np.concatenate([self._covariates.T @ residuals, self._blocks.T @ residuals])

    def compute_combined_gram(self, combinations: csr_array) -> np.ndarray:
        covariates, blocks = combinations @ self._covariates, combinations @ self._blocks
        mixed = blocks.T @ covariates
        return np.block([[covariates.T @ covariates, mixed.T], [mixed, (blocks.T @ blocks).toarray()]])

    def compute_gram(self, weights: np.ndarray) -> np.ndarray:
        left = self.multiply_transposed(self._covariates * weights[:, None])
        half = (self._pairs.T @ weights).reshape(self._blocks.shape[1], self._blocks.shape[1])
        corner = half + half.T - np.diag(half.diagonal())
        return np.hstack([left, np.vstack([left[self._split :].T, corner])])

    def compute_quadratic_forms(self, symmetric: np.ndarray) -> np.ndarray:
        left, corner = symmetric[:, : self._split].copy(), symmetric[self._split :, self._split :]
        left[self._split :] *= 2
        by_pair = 2 * corner - np.diag(corner.diagonal())
        return np.vecdot(self.multiply(left), self._covariates) + self._pairs @ by_pair.ravel()


type Design = DenseDesign | SparseDesign


def build_design(covariates: np.ndarray, blocks: csr_array) -> Design:
    return SparseDesign(covariates, blocks) if is_sparse(blocks) else DenseDesign(covariates, blocks)
