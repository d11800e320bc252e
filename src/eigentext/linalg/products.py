"""Products of a sharded sparse matrix A with dense matrices, on the thread pool."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.parallel import for_each, ordered_map, slices
from eigentext.core.sparse import SparseMatrix

PANEL = 32  # columns that the kernels handle at once
_GRAM_TASKS = 8  # more would suit more cores, but each task has a panel of its own to add up
_FEW_ROWS = 64  # NumPy multiplies this many in less time than a kernel takes to load
_BLOCK_ROWS = 40_000
_CACHE_LINE = 64


def times(matrix: SparseMatrix, dense: Array) -> Array:
    """A @ dense"""
    out = np.empty((matrix.height, dense.shape[1]), dense.dtype)
    if matrix.height <= _FEW_ROWS:
        for shard, first in zip(matrix.shards, matrix.first_rows, strict=False):
            for row, (start, stop) in enumerate(pairwise(shard.offsets.tolist()), first):
                out[row] = shard.values[start:stop] @ dense[shard.columns[start:stop]]
        return out
    from eigentext.linalg.kernels import sparse_product

    if matrix.entries < matrix.width:  # copying all of `dense` into panels would dominate
        used = np.flatnonzero(matrix.column_sizes())
        matrix, dense = matrix.select_columns(used), dense[used]

    # A panel at a time, so that the rows of ten times as many terms stay in the cache.
    def panel_product(columns: slice) -> None:
        panel = _panel(dense[:, columns]).ravel()
        for shard, first in zip(matrix.shards, matrix.first_rows, strict=False):
            rows = np.empty((shard.height, PANEL), dense.dtype)
            sparse_product(*shard, panel, rows.ravel())
            out[first : first + shard.height, columns] = rows[:, : columns.stop - columns.start]

    for_each(panel_product, slices(dense.shape[1], PANEL))
    return out


def times_in_blocks(matrix: SparseMatrix, dense: Array) -> Iterator[Array]:
    """The rows of A @ dense, never all in memory at once."""
    shards_per_block = -(-len(matrix.shards) * _BLOCK_ROWS // max(matrix.height, 1))
    for shards in slices(len(matrix.shards), max(shards_per_block, 1)):
        yield times(SparseMatrix(matrix.shards[shards], matrix.width), dense)


def gram(matrix: SparseMatrix, dense: Array, out: Array | None = None) -> Array:
    """A' @ (A @ dense), as a sum over shards. `out` may be `dense` itself.

    This is the only operation on A that the iterative solver needs.
    """
    from eigentext.linalg.kernels import gram_product

    result = np.empty_like(dense) if out is None else out
    panels = slices(dense.shape[1], PANEL)
    shards_per_task = -(-len(matrix.shards) // max(1, _GRAM_TASKS // len(panels)))

    def panel_product(columns: slice) -> None:
        panel = _panel(dense[:, columns])

        def partial_sum(shards: slice) -> Array:
            total = _aligned_zeros(len(panel), panel.dtype)
            for shard in matrix.shards[shards]:
                gram_product(*shard, panel.ravel(), total.ravel())
            return total

        sums = ordered_map(partial_sum, slices(len(matrix.shards), shards_per_task))
        total = next(sums)
        for part in sums:
            total += part
        result[:, columns] = total[:, : columns.stop - columns.start]

    for_each(panel_product, panels)
    return result


def _panel(columns: Array) -> Array:
    panel = _aligned_zeros(len(columns), columns.dtype)
    panel[:, : columns.shape[1]] = columns
    return panel


def _aligned_zeros(height: int, dtype: np.dtype) -> Array:
    """A panel whose rows start on cache lines, so that each touches as few as it can."""
    memory = np.zeros(height * PANEL + _CACHE_LINE, dtype)
    skip = -memory.ctypes.data % _CACHE_LINE // dtype.itemsize
    return memory[skip : skip + height * PANEL].reshape(height, PANEL)
