"""Products of a sharded sparse matrix A with dense matrices, on the thread pool."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from eigentext.core.arrays import Array, read_only
from eigentext.core.parallel import for_each, ordered_map, slices
from eigentext.core.sparse import Shard, SparseMatrix

PANEL = 32  # columns that the kernels handle at once
_GRAM_TASKS = 8  # more would suit more cores, but each task has a panel of its own to add up
_FEW_ROWS = 64  # NumPy multiplies this many in less time than a kernel takes to load
_CACHE_LINE = 64


def times(matrix: SparseMatrix, dense: Array) -> Array:
    """A @ dense"""
    out = np.empty((matrix.height, dense.shape[1]), dense.dtype)
    blocks = np.split(out, matrix.first_rows[1:-1])
    for_each(lambda i: shard_times(matrix.shards[i], dense, blocks[i]), range(len(matrix.shards)))
    return out


def times_by_shard(matrix: SparseMatrix, dense: Array) -> Iterator[Array]:
    """The rows of A @ dense, a shard at a time."""
    return ordered_map(lambda shard: shard_times(shard, dense), matrix.shards)


def shard_times(shard: Shard, dense: Array, out: Array | None = None) -> Array:
    width = dense.shape[1]
    if out is None:
        out = np.empty((shard.height, width), dense.dtype)
    if shard.height <= _FEW_ROWS:
        for row, (start, stop) in enumerate(pairwise(shard.offsets.tolist())):
            out[row] = shard.values[start:stop] @ dense[shard.columns[start:stop]]
    elif width < PANEL:
        used, columns = np.unique(shard.columns, return_inverse=True)
        narrowed = shard._replace(columns=columns.astype(np.uint32))
        out[:] = shard_times(narrowed, _panel(dense[used]))[:, :width]
    else:
        from eigentext.linalg.kernels import sparse_product

        sparse_product(*shard, read_only(dense.ravel()), width, out.ravel())
    return out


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
