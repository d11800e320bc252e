"""The two sparse loops that a build spends its time in. Importing this module loads numba.

Dense matrices arrive flattened, in row-major order.
"""

from typing import Any

from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel
from eigentext.linalg.lanes import LANES, add_scaled, load, store, zeros_like


@Kernel
def gram_product(offsets: Array, columns: Array, values: Array, panel: Any, out: Any) -> None:
    """out += A'(A panel), a row of A at a time, for a panel that is `LANES` wide."""
    for row in range(len(offsets) - 1):
        total = zeros_like(panel)
        for entry in range(offsets[row], offsets[row + 1]):
            total = add_scaled(total, values[entry], load(panel, columns[entry] * LANES))
        for entry in range(offsets[row], offsets[row + 1]):
            place = columns[entry] * LANES
            store(out, place, add_scaled(load(out, place), values[entry], total))


@Kernel
def sparse_product(
    offsets: Array, columns: Array, values: Array, dense: Any, width: int, out: Any
) -> None:
    """out = A dense, for a dense matrix at least `LANES` wide."""
    for row in range(len(offsets) - 1):
        for panel in range(0, width, LANES):
            first = min(panel, width - LANES)  # the last panel overlaps the one before it
            total = zeros_like(dense)
            for entry in range(offsets[row], offsets[row + 1]):
                total = add_scaled(total, values[entry], load(dense, columns[entry] * width + first))
            store(out, row * width + first, total)
