"""Identical rows, which one model must treat alike but several folds' models do not."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..core.basics import SEED, Floats
from ..core.blocks import blocks

_CROWD = 10  # identical rows, from which their mean probability says nothing of any one's class


def fingerprints(*matrices: Any) -> np.ndarray:
    """Equal for rows that are equal in all the matrices, and all but surely not for others."""
    size = matrices[0].shape[0]
    rng, total = np.random.default_rng(SEED), np.zeros(size, dtype=np.uint64)
    for matrix in matrices:
        if issparse(matrix):
            matrix = matrix @ rng.random(matrix.shape[1])
        for block in blocks(size if matrix.size else 0):
            some = total[block]
            for column in np.reshape(matrix[block], (len(some), -1)).T:
                bits = (
                    np.where(np.isnan(column), np.nan, column + 0.0).astype(float).view(np.uint64)
                )
                some ^= bits ^ (bits >> 32)
                some *= np.uint64(0x9E3779B97F4A7C15)
                some ^= some >> 29
    return total


def as_one_model(probabilities: Floats, features: Any) -> Floats:
    """Give each crowd of identical rows its mean, so that no threshold can fall inside it."""
    _, crowds, sizes = np.unique(fingerprints(features), return_inverse=True, return_counts=True)
    means = np.column_stack([np.bincount(crowds, column) / sizes for column in probabilities.T])
    return np.where(sizes[crowds, np.newaxis] >= _CROWD, means[crowds], probabilities)
