"""Products of tall dense matrices, split by rows over the thread pool.

A tall matrix may be on the GPU. The small ones that go with it are always NumPy's.
"""

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.gpu import beside, module_of, to_host
from eigentext.core.parallel import for_each, ordered_map, slices

_ROWS = 4096
_ROWS_ON_GPU = 1 << 17


def _blocks(tall: Array) -> list[slice]:
    return slices(len(tall), _ROWS if module_of(tall) is np else _ROWS_ON_GPU)


def inner_products(left: Array, right: Array) -> Array:
    """left' @ right, added up in float64."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for part in ordered_map(lambda rows: left[rows].T @ right[rows], _blocks(left)):
        total += to_host(part)
    return total


def combine(tall: Array, mixture: Array, out: Array | None = None) -> Array:
    """tall @ mixture. `out` may be columns of `tall` itself."""
    mixture = beside(tall, mixture)
    shape = len(tall), mixture.shape[1]
    result: Array = module_of(tall).empty(shape, tall.dtype) if out is None else out

    def multiply(rows: slice) -> None:
        result[rows] = tall[rows] @ mixture

    for_each(multiply, _blocks(tall))
    return result


def combine_in_place(tall: Array, mixture: Array) -> Array:
    """tall @ mixture, contiguous, in the memory of `tall`, which must be no narrower."""
    mixture = beside(tall, mixture)
    shape = len(tall), mixture.shape[1]
    result = tall.ravel()[: shape[0] * shape[1]].reshape(shape)
    blocks = _blocks(tall)
    # Written in order, a block can only land on rows that have been multiplied already.
    for rows, block in zip(blocks, ordered_map(lambda r: tall[r] @ mixture, blocks), strict=True):
        result[rows] = block
    return result


def project_out(basis: Array, block: Array) -> Array:
    """Remove from `block` its components along the orthonormal `basis`, and return those."""
    components = inner_products(basis, block)
    mixture = beside(block, components)

    def subtract(rows: slice) -> None:
        block[rows] -= basis[rows] @ mixture

    for_each(subtract, _blocks(block))
    return components


def fix_signs(vectors: Array) -> None:
    """Turn each column so that its largest component is positive, and so on every run alike."""

    def extremes(rows: slice) -> tuple[Array, Array]:
        return to_host(vectors[rows].max(0)), to_host(vectors[rows].min(0))

    def turn(rows: slice) -> None:
        vectors[rows] *= signs

    ranges = np.array(list(ordered_map(extremes, _blocks(vectors))))
    # The margin keeps rounding from deciding between components of equal size.
    flip = -ranges[:, 1].min(0) > ranges[:, 0].max(0) * 1.001
    signs = beside(vectors, np.where(flip, -1, 1))
    for_each(turn, _blocks(vectors))
