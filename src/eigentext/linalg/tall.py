"""Products of tall dense matrices, split by rows over the thread pool."""

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.parallel import for_each, ordered_map, slices

_ROWS = 4096


def inner_products(left: Array, right: Array) -> Array:
    """left' @ right, added up in float64."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for part in ordered_map(lambda rows: left[rows].T @ right[rows], slices(len(left), _ROWS)):
        total += part
    return total


def combine(tall: Array, mixture: Array, out: Array | None = None) -> Array:
    """tall @ mixture. `out` may be columns of `tall` itself."""
    mixture = np.ascontiguousarray(mixture, tall.dtype)
    result = np.empty((len(tall), mixture.shape[1]), tall.dtype) if out is None else out
    for_each(
        lambda rows: np.matmul(tall[rows], mixture, out=result[rows]), slices(len(tall), _ROWS)
    )
    return result


def combine_in_place(tall: Array, mixture: Array) -> Array:
    """tall @ mixture, contiguous, in the memory of `tall`, which must be no narrower."""
    mixture = np.ascontiguousarray(mixture, tall.dtype)
    shape = len(tall), mixture.shape[1]
    result = tall.ravel()[: shape[0] * shape[1]].reshape(shape)
    blocks = slices(len(tall), _ROWS)
    # Written in order, a block can only land on rows that have been multiplied already.
    for rows, block in zip(blocks, ordered_map(lambda r: tall[r] @ mixture, blocks), strict=True):
        result[rows] = block
    return result


def project_out(basis: Array, block: Array) -> Array:
    """Remove from `block` its components along the orthonormal `basis`, and return those."""
    components = inner_products(basis, block)
    mixture = components.astype(block.dtype)

    def subtract(rows: slice) -> None:
        block[rows] -= basis[rows] @ mixture

    for_each(subtract, slices(len(block), _ROWS))
    return components


def fix_signs(vectors: Array) -> None:
    """Turn each column so that its largest component is positive, and so on every run alike."""
    blocks = slices(len(vectors), _ROWS)
    ranges = np.array(list(ordered_map(lambda r: (vectors[r].max(0), vectors[r].min(0)), blocks)))
    # The margin keeps rounding from deciding between components of equal size.
    flip = -ranges[:, 1].min(0) > ranges[:, 0].max(0) * 1.001
    signs = np.where(flip, -1, 1).astype(vectors.dtype)
    for_each(lambda rows: np.multiply(vectors[rows], signs, out=vectors[rows]), blocks)
