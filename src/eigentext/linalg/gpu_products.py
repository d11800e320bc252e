"""A sparse matrix on the GPU, where cuSPARSE multiplies it."""

from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from eigentext.core.arrays import Array, offsets_of
from eigentext.core.gpu import cupy, resident
from eigentext.core.sparse import SparseMatrix

_BLOCK_SIZE = 1 << 26  # entries
_ROW_SIZE = 256  # so that a block's product with a few hundred columns takes about 300 MB


class Block:
    """Some rows of a matrix. Dense matrices must come from `uploaded`; results stay here."""

    def __init__(self, part: SparseMatrix) -> None:
        csr_matrix = import_module("cupyx.scipy.sparse").csr_matrix
        gpu, shards = cupy(), part.shards
        offsets = offsets_of(np.concatenate([np.diff(shard.offsets) for shard in shards]))
        columns = gpu.concatenate([gpu.asarray(shard.columns.view(np.int32)) for shard in shards])
        values = gpu.concatenate([gpu.asarray(shard.values) for shard in shards])
        arrays = values, columns, gpu.asarray(offsets.astype(np.int32))
        self._rows = csr_matrix(arrays, shape=(part.height, part.width))
        self._rows.sum_duplicates()  # sorts each row, as cuSPARSE requires

    @cached_property
    def _columns(self) -> Any:
        """Stored, since multiplying by a transpose in place takes atomic sums in no fixed order."""
        return self._rows.T.tocsr()

    def times(self, dense: Array) -> Array:
        product: Array = self._rows @ dense
        return product

    def gram(self, dense: Array) -> Array:
        product: Array = self._columns @ self.times(dense)
        return product


def uploaded(dense: Array) -> Array:
    """On the card and by columns, as CuPy would otherwise copy it for every block."""
    on_card: Array = cupy().asfortranarray(cupy().asarray(dense))
    return on_card


def blocks_on_gpu(matrix: SparseMatrix) -> list[Block]:
    return resident(matrix, lambda _: list(map(Block, matrix.parts(_BLOCK_SIZE, _ROW_SIZE))))
