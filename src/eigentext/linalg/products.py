"""Products of a sharded sparse matrix A with dense matrices: on threads, a cluster or a GPU."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.gpu import beside, module_of
from eigentext.core.parallel import for_each, ordered_map, slices
from eigentext.core.resources import means
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.linalg.gpu_products import blocks_on_gpu, uploaded
from eigentext.linalg.tall import inner_products

PANEL = 32  # columns that the kernels handle at once
_GRAM_TASKS = 8  # more would suit more cores, but each task has a panel of its own to add up
_FEW_ROWS = 64  # NumPy multiplies this many in less time than a kernel takes to load
_BLOCK_SIZE = 8_000_000  # numbers, in a block's rows of A and of the product together
_CACHE_LINE = 64


def times(matrix: SparseMatrix, dense: Array) -> Array:
    """A @ dense, in the memory that `dense` is in."""
    out: Array = module_of(dense).empty((matrix.height, dense.shape[1]), dense.dtype)
    if not (means().cluster or means().on_gpu):
        return _times(matrix, dense, out)
    first = 0
    for block in times_in_blocks(matrix, dense):
        out[first : first + len(block)] = block
        first += len(block)
    return out


def times_in_blocks(matrix: SparseMatrix, dense: Array) -> Iterator[Array]:
    """The rows of A @ dense, never all in memory at once."""
    if means().on_gpu and (matrix.height > _FEW_ROWS or not isinstance(dense, np.ndarray)):
        on_card = uploaded(dense)
        return (beside(dense, block.times(on_card)) for block in blocks_on_gpu(matrix))
    if (cluster := means().cluster) and matrix.height > _FEW_ROWS:
        return cluster.by_rows(_times, matrix, dense)
    dense = np.ascontiguousarray(dense)
    return (_times(part, dense) for part in matrix.parts(_BLOCK_SIZE, dense.shape[1]))


def projected_gram(matrix: SparseMatrix, dense: Array) -> Array:
    """(A @ dense)' @ (A @ dense), in float64."""
    return matrix.summed(_projected_gram, dense)


def gram(matrix: SparseMatrix, dense: Array, out: Array | None = None) -> Array:
    """A' @ (A @ dense), as a sum over shards. `out` may be `dense` itself.

    This is the only operation on A that the iterative solver needs.
    """
    result: Array = module_of(dense).empty(dense.shape, dense.dtype) if out is None else out
    if means().on_gpu:
        (first, *others), on_card = blocks_on_gpu(matrix), uploaded(dense)
        result[...] = beside(dense, sum((b.gram(on_card) for b in others), first.gram(on_card)))
    elif means().cluster:
        for columns in slices(dense.shape[1], PANEL):  # bounds the size of a message
            result[:, columns] = matrix.summed(gram, np.ascontiguousarray(dense[:, columns]))
    else:
        _gram(matrix, dense, result)
    return result


def _projected_gram(matrix: SparseMatrix, dense: Array) -> Array:
    total = np.zeros((dense.shape[1],) * 2)
    for image in times_in_blocks(matrix, dense):
        total += inner_products(image, image)
        del image
    return total


def _times(matrix: SparseMatrix, dense: Array, out: Array | None = None) -> Array:
    width = dense.shape[1]
    result = np.empty((matrix.height, width), dense.dtype) if out is None else out
    if matrix.height <= _FEW_ROWS:
        for shard, first in zip(matrix.shards, matrix.first_rows, strict=False):
            for row, (start, stop) in enumerate(pairwise(shard.offsets.tolist()), first):
                result[row] = shard.values[start:stop] @ dense[shard.columns[start:stop]]
        return result
    if width < PANEL:
        result[:] = _times(matrix, _panel(dense))[:, :width]
        return result
    from eigentext.linalg.kernels import sparse_product

    source, target = np.ascontiguousarray(dense).ravel(), result.ravel()
    first_row = 0
    for part in matrix.parts(_BLOCK_SIZE, width):
        shards = list(zip(part.shards, (part.first_rows + first_row).tolist(), strict=False))
        first_row += part.height

        # A panel at a time, so that the rows of ten times as many terms stay in the cache.
        def panel_product(columns: slice, shards: list[tuple[Shard, int]] = shards) -> None:
            start = columns.stop - PANEL  # the last panel overlaps the one before
            for shard, first in shards:
                sparse_product(*shard, source[start:], target[first * width + start :], width)

        for_each(panel_product, slices(width, PANEL))
    return result


def _gram(matrix: SparseMatrix, dense: Array, result: Array) -> None:
    from eigentext.linalg.kernels import gram_product

    panel_bytes = len(dense) * PANEL * dense.itemsize
    panels = slices(dense.shape[1], PANEL)
    shards_per_task = -(-len(matrix.shards) // max(1, _GRAM_TASKS // len(panels)))

    def panel_product(columns: slice) -> None:
        panel = _panel(dense[:, columns])

        def partial_sum(shards: slice) -> Array:
            total = _aligned_zeros(len(panel), panel.dtype)
            for shard in matrix.shards[shards]:
                gram_product(*shard, panel.ravel(), total.ravel())
            return total

        sums = ordered_map(partial_sum, slices(len(matrix.shards), shards_per_task), panel_bytes)
        total = next(sums)
        for part in sums:
            total += part
        result[:, columns] = total[:, : columns.stop - columns.start]

    for_each(panel_product, panels, 2 * panel_bytes)


def _panel(columns: Array) -> Array:
    panel = _aligned_zeros(len(columns), columns.dtype)
    panel[:, : columns.shape[1]] = columns
    return panel


def _aligned_zeros(height: int, dtype: np.dtype) -> Array:
    """A panel whose rows start on cache lines, so that each touches as few as it can."""
    memory = np.zeros(height * PANEL + _CACHE_LINE, dtype)
    skip = -memory.ctypes.data % _CACHE_LINE // dtype.itemsize
    return memory[skip : skip + height * PANEL].reshape(height, PANEL)
