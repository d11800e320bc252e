"""The two sparse loops that a build spends its time in. Importing this module loads numba.

A panel is a dense matrix `LANES` wide, flattened in row-major order. Both loops would mostly wait
for the rows of rare terms to come from memory, so they ask for each row some entries ahead.
"""

from typing import Any

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel
from eigentext.linalg.lanes import LANES, add_scaled, load, prefetch, store, zeros_like

_AHEAD = np.uint64(96)


@Kernel
def gram_product(offsets: Array, columns: Array, values: Array, panel: Any, out: Any) -> None:
    """out += A'(A panel), a row of A at a time."""
    last = np.uint64(len(columns) - 1)
    for row in range(len(offsets) - 1):
        start, stop = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        total = zeros_like(panel)
        for entry in range(start, stop):
            prefetch(out, columns[entry] * LANES)
            total = add_scaled(total, values[entry], load(panel, columns[entry] * LANES))
        for entry in range(start, stop):
            prefetch(panel, columns[min(entry + stop - start, last)] * LANES)  # for the next row
            place = columns[entry] * LANES
            store(out, place, add_scaled(load(out, place), values[entry], total))


@Kernel
def sparse_product(
    offsets: Array, columns: Array, values: Array, dense: Any, out: Any, stride: Any
) -> None:
    """out = A dense, in their first `LANES` columns. Both are flattened, `stride` to a row."""
    last = np.uint64(len(columns) - 1)
    for row in range(len(offsets) - 1):
        total = zeros_like(dense)
        for entry in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            prefetch(dense, columns[min(entry + _AHEAD, last)] * stride)
            total = add_scaled(total, values[entry], load(dense, columns[entry] * stride))
        store(out, row * stride, total)
