"""A sparse matrix held as consecutive blocks of rows, which are the unit of parallel work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, overload

import numpy as np

from eigentext.core.arrays import Array, offsets_of
from eigentext.core.batches import batches_by_size
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import ordered_map
from eigentext.core.resources import in_private, means, memory_budget
from eigentext.core.spill import Kept, Spill

_ENTRIES_PER_SHARD = 250_000
_FEWEST_TRANSPOSED = 3_000_000  # entries at a time; each such piece takes a pass over the matrix
_BUDGET_PER_TRANSPOSED = 128  # bytes of the budget for each entry of a piece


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
        return [self.rows(start, stop) for start, stop in pairwise(_shard_bounds(self.offsets))]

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


def _shard_bounds(offsets: Array) -> list[int]:
    cuts = np.searchsorted(offsets, np.arange(1, offsets[-1], _ENTRIES_PER_SHARD))
    return sorted({0, *cuts[1:].tolist(), len(offsets) - 1})


class _Stored(NamedTuple):
    arrays: Kept
    height: int
    entries: int


class Shards(Sequence[Shard]):
    """Shards in memory or on disk. One that is on disk takes memory only while it is in use."""

    def __init__(self, stored: Iterable[_Stored] = ()) -> None:
        self.stored = list(stored)
        self._spill = Spill()

    @classmethod
    def of(cls, shards: Iterable[Shard]) -> "Shards":
        if isinstance(shards, Shards):
            return shards
        kept = cls()
        kept.extend(shards)
        return kept

    def extend(self, shards: Iterable[Shard]) -> None:
        for shard in shards:
            self.stored.append(_Stored(self._spill.keep(shard), shard.height, len(shard.columns)))

    def __len__(self) -> int:
        return len(self.stored)

    @overload
    def __getitem__(self, place: int) -> Shard: ...
    @overload
    def __getitem__(self, place: slice) -> "Shards": ...
    def __getitem__(self, place: int | slice) -> "Shard | Shards":
        if isinstance(place, slice):
            return Shards(self.stored[place])
        return Shard(*self.stored[place].arrays())

    def __iter__(self) -> Iterator[Shard]:
        return (Shard(*stored.arrays()) for stored in self.stored)

    def __reduce__(self) -> tuple[Any, ...]:
        return _in_memory, (list(self),)


def _in_memory(shards: list[Shard]) -> Shards:
    with in_private():
        return Shards.of(shards)


class SparseMatrix:
    """Give it shards from a generator, so that they need never be in memory together."""

    def __init__(self, shards: Iterable[Shard], width: int) -> None:
        self.shards = Shards.of(shards)
        self.width = width
        self.first_rows = offsets_of([stored.height for stored in self.shards.stored])
        self.height = int(self.first_rows[-1])
        self.entries = sum(stored.entries for stored in self.shards.stored)
        self.dtype = self.shards[0].values.dtype if self.shards else np.dtype(np.float32)

    def map(self, change: Callable[[Shard], Shard], width: int | None = None) -> "SparseMatrix":
        shards = ordered_map(change, self.shards)
        return SparseMatrix(shards, self.width if width is None else width)

    def parts(self, size: int, row_size: int = 0) -> list["SparseMatrix"]:
        """Runs of whole shards. Each entry adds 1 to a run's `size`, and each row `row_size`."""
        runs = batches_by_size(self.shards.stored, lambda s: s.entries + row_size * s.height, size)
        return [SparseMatrix(Shards(run), self.width) for run in runs]

    def summed(self, function: Callable[..., Array], *shared: Any) -> Array:
        """`function(self, *shared)`, which must be a sum over rows, for workers to share."""
        if self.entries and (cluster := means().cluster):
            return cluster.summed(function, self, *shared)
        return function(self, *shared)

    def select_columns(self, columns: Array) -> "SparseMatrix":
        new_column = inverse_numbering(columns, self.width)
        return self.map(lambda shard: shard.renumbered(new_column), len(columns))

    def select_rows(self, wanted: Array) -> "SparseMatrix":
        """Keep the rows where the mask `wanted` is true."""

        def selected(shard: Shard, first: int) -> Shard:
            rows = wanted[first : first + shard.height]
            if rows.all():
                return shard
            entries = shard.per_entry(rows)
            offsets = offsets_of(np.diff(shard.offsets)[rows])
            return Shard(offsets, shard.columns[entries], shard.values[entries])

        return SparseMatrix(map(selected, self.shards, self.first_rows), self.width)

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
        return self._transpose(offsets_of(self.column_sizes()), 0, self.dtype)

    def by_column_in_pieces(self, offsets: Array, dtype: type | np.dtype) -> Iterator[Shard]:
        """`by_column` a few columns at a time, given its `offsets`. Whole numbers saturate."""
        size = _FEWEST_TRANSPOSED
        if self.entries > size:
            half = self.entries // 2 + 2 * _ENTRIES_PER_SHARD
            size = max(size, min(half, memory_budget() // _BUDGET_PER_TRANSPOSED))
        cuts = _shard_bounds(offsets)[:: size // _ENTRIES_PER_SHARD]
        bounds = [0, *sorted({*cuts[1:], self.width})]

        def piece(columns: tuple[int, int]) -> Shard:
            start, stop = columns
            return self._transpose(offsets[start : stop + 1] - offsets[start], start, dtype)

        return ordered_map(piece, pairwise(bounds), bytes_each=8 * size)

    def _transpose(self, offsets: Array, start: int, dtype: type | np.dtype) -> Shard:
        result = Shard(offsets, np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], dtype))
        most = float(np.iinfo(dtype).max) if np.issubdtype(dtype, np.integer) else np.inf
        ends = offsets[:-1].copy()
        scatter = _transpose_rows.sized(3 * self.entries)
        for shard, first in zip(self.shards, self.first_rows.tolist(), strict=False):
            chosen = np.empty(np.diff(shard.offsets).max(initial=0) + 1, np.int64)
            scatter(*shard, first, start, most, chosen, ends, result.columns, result.values)
        return result

    def transposed(self) -> "SparseMatrix":
        """Its shards end where those of one block would, so sums do not depend on the memory."""
        offsets = offsets_of(self.column_sizes())
        bounds = _shard_bounds(offsets)

        def shards() -> Iterator[Shard]:
            first = 0
            for piece in self.by_column_in_pieces(offsets, self.dtype):
                own = [bound - first for bound in bounds if 0 <= bound - first <= piece.height]
                yield from (piece.rows(start, stop) for start, stop in pairwise(own))
                first += piece.height

        return SparseMatrix(shards(), self.height)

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
    first_column: int,
    most: float,
    chosen: Array,
    ends: Array,
    out_rows: Array,
    out_values: Array,
) -> None:
    """Move the entries of as many columns as `ends` has, from `first_column` on."""
    for row in range(len(offsets) - 1):
        count = 0
        for entry in range(offsets[row], offsets[row + 1]):  # a branch would be mispredicted
            chosen[count] = entry
            column = np.int64(columns[entry]) - first_column
            count += int((column >= 0) & (column < len(ends)))
        for entry in chosen[:count]:
            column = np.int64(columns[entry]) - first_column
            place = ends[column]
            ends[column] = place + 1
            out_rows[place] = first_row + row
            out_values[place] = min(float(values[entry]), most)
