"""A sparse matrix held as consecutive blocks of rows, which are the unit of parallel work."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, offsets_of
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import ordered_map

_ENTRIES_PER_SHARD = 250_000


class Shard(NamedTuple):
    """Compressed sparse rows: row i is at `offsets[i]:offsets[i + 1]` of the other two arrays."""

    offsets: Array  # int64, from 0
    columns: Array  # uint32, which spares the kernels a test for negative indices
    values: Array

    @property
    def height(self) -> int:
        return len(self.offsets) - 1

    def rows(self, start: int, stop: int) -> "Shard":
        first, last = self.offsets[start], self.offsets[stop]
        offsets = self.offsets[start : stop + 1] - first
        return Shard(offsets, self.columns[first:last], self.values[first:last])

    def split(self) -> list["Shard"]:
        """Cut into pieces of the size that threads share out well."""
        cuts = np.searchsorted(self.offsets, np.arange(1, len(self.columns), _ENTRIES_PER_SHARD))
        bounds = sorted({0, *cuts[1:].tolist(), self.height})
        return [self.rows(start, stop) for start, stop in pairwise(bounds)]

    def row_sums(self, values: Array) -> Array:
        """Sum `values`, which has an item per entry, over each row."""
        sums = np.zeros(self.height, values.dtype)
        filled = np.flatnonzero(np.diff(self.offsets))
        sums[filled] = np.add.reduceat(values, self.offsets[filled])
        return sums

    def per_entry(self, row_values: Array) -> Array:
        return np.repeat(row_values, np.diff(self.offsets))

    def renumbered(self, new_column: Array) -> "Shard":
        """Move column j to `new_column[j]` (int32), dropping it where that is negative."""
        columns = new_column.take(self.columns)
        kept = np.flatnonzero(columns >= 0)
        offsets = np.searchsorted(kept, self.offsets)
        return Shard(offsets, columns.take(kept).view(np.uint32), self.values.take(kept))


class SparseMatrix:
    def __init__(self, shards: Sequence[Shard], width: int) -> None:
        self.shards = shards
        self.width = width
        self.first_rows = offsets_of([shard.height for shard in shards])
        self.height = int(self.first_rows[-1])
        self.entries = sum(len(shard.columns) for shard in shards)
        self.dtype = shards[0].values.dtype if shards else np.dtype(np.float32)

    def map(self, change: Callable[[Shard], Shard], width: int | None = None) -> "SparseMatrix":
        shards = list(ordered_map(change, self.shards))
        return SparseMatrix(shards, self.width if width is None else width)

    def select_columns(self, columns: Array) -> "SparseMatrix":
        new_column = inverse_numbering(columns, self.width)
        return self.map(lambda shard: shard.renumbered(new_column), len(columns))

    def select_rows(self, wanted: Array) -> "SparseMatrix":
        """Keep the rows where the mask `wanted` is true."""
        shards = []
        for shard, first in zip(self.shards, self.first_rows, strict=False):
            rows = wanted[first : first + shard.height]
            entries = shard.per_entry(rows)
            offsets = offsets_of(np.diff(shard.offsets)[rows])
            shards.append(Shard(offsets, shard.columns[entries], shard.values[entries]))
        return SparseMatrix(shards, self.width)

    def row_sums(self) -> Array:
        sums = [shard.row_sums(shard.values) for shard in self.shards]
        return np.concatenate([np.zeros(0, self.dtype), *sums])

    def column_sums(self, of: Callable[[Array], Array] | None = None) -> Array:
        """Sum the values, or `of(values)`, down each column."""
        sums = np.zeros(self.width)
        for shard in self.shards:
            values = shard.values if of is None else of(shard.values)
            np.add.at(sums, shard.columns, values.astype(np.float64))
        return sums

    def column_sizes(self) -> Array:
        sizes = np.zeros(self.width, np.int64)
        for shard in self.shards:
            np.add.at(sizes, shard.columns, 1)
        return sizes

    def by_column(self) -> Shard:
        """The transpose in one block, each of its rows in rising order."""
        offsets = offsets_of(self.column_sizes())
        result = Shard(
            offsets, np.empty(self.entries, np.uint32), np.empty(self.entries, self.dtype)
        )
        ends = offsets[:-1].copy()
        scatter = _transpose_rows.sized(3 * self.entries)
        for shard, first in zip(self.shards, self.first_rows.tolist(), strict=False):
            scatter(*shard, first, ends, result.columns, result.values)
        return result

    def transposed(self) -> "SparseMatrix":
        return SparseMatrix(self.by_column().split(), self.height)

    def to_dense(self) -> Array:
        dense = np.zeros((self.height, self.width))
        for shard, first in zip(self.shards, self.first_rows, strict=False):
            dense[shard.per_entry(np.arange(shard.height) + first), shard.columns] = shard.values
        return dense


def inverse_numbering(chosen: Array, size: int) -> Array:
    """For each of `size` items, its place in `chosen`, or -1."""
    places = np.full(size, -1, np.int32)
    places[chosen] = np.arange(len(chosen))
    return places


@Kernel
def _transpose_rows(
    offsets: Array,
    columns: Array,
    values: Array,
    first_row: int,
    ends: Array,
    out_rows: Array,
    out_values: Array,
) -> None:
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            place = ends[columns[entry]]
            ends[columns[entry]] = place + 1
            out_rows[place] = first_row + row
            out_values[place] = values[entry]
