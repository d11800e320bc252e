"""Keeping copies, boilerplate and quotations from shaping a space.

A row of counts lists its terms in order of first appearance, so text that recurs shows as a run of
the same columns. That spares a second pass over the words: a sample of the runs pairs each row with
a few earlier ones, and only those pairs are compared.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from eigentext.core.arrays import Array, offsets_of, reciprocal
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import ordered_map
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.text.shingles import Shared, covered, shared_shingles

R = TypeVar("R")

_WINDOW = 64  # shards compared with each other, about 70,000 passages; this bounds the memory
_SHINGLE = 4  # terms
_PARTNERS = 6  # the most earlier rows that one is compared with
_FEWEST_TERMS = 6  # shorter texts are the same by chance
_MOST_CHANGED = 0.2  # of a copy's terms
_LONGEST_CHANGE = 3  # more new terms in a row are a message of their own
_SHORTEST_BLOCK = 8  # terms that follow each other in both rows
_QUOTATION_WEIGHT = 0.5
_FIRST_WEIGHT = 0.2  # of a block where it first occurs, which may be a message that many quote
_MOST_GAIN = 3  # a few words left over from a template do not deserve the weight of a whole text


class _Pairs(NamedTuple):
    """Rows, in rising order, each with one that it may share text with and that text's weight."""

    rows: Array
    others: Array
    weights: Array

    def take(self, places: Array | slice) -> "_Pairs":
        return _Pairs(self.rows[places], self.others[places], self.weights[places])


class Repeats:
    """What recurs in a matrix of counts. Without one, nothing does.

    Attributes:
        copies: The rows that are near copies of an earlier one.
    """

    def __init__(self, counts: SparseMatrix | None = None) -> None:
        self._found = [_find(window) for window in _windows(counts)] if counts else []
        self._shards = len(counts.shards) if counts else 0
        self.copies = np.flatnonzero(np.concatenate([[], *(mask for mask, _ in self._found)]))

    def copies_in(self, counts: SparseMatrix) -> SparseMatrix:
        return SparseMatrix(_parts(counts, self.copies), counts.width)

    @contextmanager
    def discounting(self, weighted: SparseMatrix) -> Iterator[SparseMatrix]:
        """The rows with no copies or boilerplate, and with quotations at half weight.

        The values are changed in place and then put back, which spares a copy of the matrix.
        """
        known = SparseMatrix(weighted.shards[: self._shards], weighted.width)
        earlier = SparseMatrix(self._discount(known), 0)
        try:
            yield SparseMatrix(weighted.shards, weighted.width)  # a cluster or GPU keeps it apart
        finally:
            for shard, (_, entries, values) in zip(known.shards, earlier.shards, strict=True):
                shard.values[entries] = values

    def _discount(self, weighted: SparseMatrix) -> Iterator[Shard]:
        """For each shard, the entries that were changed and the values that they had."""

        def discount(shard: Shard, pairs: _Pairs, others: Shard) -> Shard:
            rows = np.unique(pairs.rows)
            entries = covered(shard.offsets[rows], shard.offsets[rows + 1]).astype(np.uint32)
            before = Shard(offsets_of(np.diff(shard.offsets)[rows]), entries, shard.values[entries])
            if not len(rows):
                return before
            factors = np.empty(len(shard.values), np.float32)
            factors[entries] = 1
            places = np.zeros(weighted.width, np.int32)
            mark = _mark_blocks.sized(10 * len(entries))
            mark(*shard[:2], *pairs, *others[:2], places, factors)
            values = before.values * factors[entries]
            gains = reciprocal(np.sqrt(before.row_sums(values * values)))
            shard.values[entries] = values * before.per_entry(np.minimum(gains, _MOST_GAIN))
            return before

        for window, (_, pairs) in zip(_windows(weighted), self._found, strict=True):
            yield from _by_shard(window, pairs, discount)


def fewest_for_boilerplate(texts: int) -> int:
    """A block in this many different texts is boilerplate. In fewer, it may be a quotation."""
    return int(np.clip(np.sqrt(texts) / 3, 4, 30))


def _windows(matrix: SparseMatrix) -> Iterator[SparseMatrix]:
    for start in range(0, len(matrix.shards), _WINDOW):
        yield SparseMatrix(matrix.shards[start : start + _WINDOW], matrix.width)


def _find(counts: SparseMatrix) -> tuple[Array, _Pairs]:
    """A mask of the copies, and the pairs whose common text is to be discounted."""
    one_in = 8 if counts.entries > 2_000_000 else 4 if counts.entries > 50_000 else 1
    shared = shared_shingles(counts, _SHINGLE, one_in)
    sizes = np.concatenate([np.diff(shard.offsets) for shard in counts.shards])
    is_copy = _copies(counts, shared, sizes, one_in)

    # A text that was copied often, and quoted once, is no boilerplate: so count the originals.
    firsts = np.flatnonzero(shared.rows == shared.first_rows)
    spread = np.add.reduceat(~is_copy[shared.rows], firsts, dtype=int)
    is_wide = spread >= fewest_for_boilerplate(counts.height - int(is_copy.sum()))
    rows, others, votes, which = _votes(shared, ~is_copy[shared.rows])
    wide_votes = np.bincount(which, np.repeat(is_wide, shared.spread[firsts]), len(rows) + 1)[1:]
    weights = np.where(2 * wide_votes > votes, 0, _QUOTATION_WEIGHT).astype(np.float32)
    likely = np.flatnonzero(votes * one_in >= _SHORTEST_BLOCK + (weights > 0))
    pairs = _Pairs(rows, others, weights).take(_best(rows, votes, likely))
    # The first text with a boilerplate is paired with the second, and a copy with none.
    first, places = np.unique(pairs.others[pairs.weights == 0], return_index=True)
    copies = np.flatnonzero(is_copy)
    rows = np.concatenate([pairs.rows, first, copies])
    others = np.concatenate([pairs.others, pairs.rows[pairs.weights == 0][places], -1 - copies])
    weights = np.concatenate([pairs.weights, [_FIRST_WEIGHT] * len(first), 0 * copies], dtype="f4")
    return is_copy, _Pairs(rows, others, weights).take(np.argsort(rows, kind="stable"))


def _copies(counts: SparseMatrix, shared: Shared, sizes: Array, one_in: int) -> Array:
    def compare(shard: Shard, pairs: _Pairs, others: Shard) -> Array:
        is_copy = np.zeros(shard.height, bool)
        places = np.zeros(counts.width if len(pairs.rows) else 0, np.int32)
        mark = _mark_copies.sized(10 * int(np.diff(shard.offsets)[pairs.rows].sum()))
        mark(*shard[:2], pairs.rows, pairs.others, *others[:2], places, is_copy)
        return is_copy

    own, other = sizes[shared.rows], sizes[shared.first_rows]
    alike = (np.abs(own - other) <= _MOST_CHANGED * own) & (own >= _FEWEST_TERMS)
    rows, others, votes, _ = _votes(shared, alike)
    likely = np.flatnonzero(votes > sizes[rows] // (8 * one_in))
    pairs = _Pairs(rows, others, votes).take(_best(rows, votes, likely))
    return np.concatenate(list(_by_shard(counts, pairs, compare)))


def _votes(shared: Shared, wanted: Array) -> tuple[Array, Array, Array, Array]:
    """Pairs of a row and an earlier one, their common shingles, and each shingle's pair from 1."""
    codes = (shared.rows << 32 | shared.first_rows) * (wanted & (shared.rows > shared.first_rows))
    pairs, which, votes = np.unique(np.append(codes, 0), return_inverse=True, return_counts=True)
    return pairs[1:] >> 32, pairs[1:] & 0xFFFFFFFF, votes[1:], which[:-1]


def _best(rows: Array, votes: Array, places: Array) -> Array:
    """Those of `places` that are among their row's few with the most votes."""
    places = places[np.lexsort((-votes[places], rows[places]))]
    best: Array = places[
        np.arange(len(places)) - rows[places].searchsorted(rows[places]) < _PARTNERS
    ]
    return best


def _by_shard(
    matrix: SparseMatrix, pairs: _Pairs, work: Callable[[Shard, _Pairs, Shard], R]
) -> Iterator[R]:
    """Call `work` with each shard, its own pairs, and the other rows that those point into."""
    wanted = np.unique(pairs.others[pairs.others >= 0])
    parts = list(_parts(matrix, wanted))
    offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    others = Shard(offsets, np.concatenate([part.columns for part in parts]), offsets[:0])
    pairs = pairs._replace(others=np.where(pairs.others < 0, -1, wanted.searchsorted(pairs.others)))
    cuts = pairs.rows.searchsorted(matrix.first_rows)

    def job(number: int) -> R:
        own = pairs.take(slice(cuts[number], cuts[number + 1]))
        own = own._replace(rows=own.rows - matrix.first_rows[number])
        return work(matrix.shards[number], own, others)

    return ordered_map(job, range(len(matrix.shards)))


def _parts(matrix: SparseMatrix, rows: Array) -> list[Shard]:
    """From each shard, those of the rising `rows` that it has."""
    parts, cuts = [], pairwise(rows.searchsorted(matrix.first_rows))
    for shard, first, (start, stop) in zip(matrix.shards, matrix.first_rows, cuts, strict=False):
        own = rows[start:stop] - first
        starts, stops = shard.offsets[own], shard.offsets[own + 1]
        entries = covered(starts, stops)
        offsets = offsets_of(stops - starts)
        parts.append(Shard(offsets, shard.columns[entries], shard.values[entries]))
    return parts


@Kernel
def _mark_copies(
    offsets: Array,
    columns: Array,
    rows: Array,
    others: Array,
    other_offsets: Array,
    other_columns: Array,
    places: Array,
    is_copy: Array,
) -> None:
    """A copy has the other row's terms, mostly in their order, but for a few scattered ones."""
    for pair in range(len(rows)):
        row = rows[pair]
        start, stop = other_offsets[others[pair]], other_offsets[others[pair] + 1]
        for entry in range(start, stop):
            places[other_columns[entry]] = entry + 1
        changed = run = longest = in_order = previous = 0
        for entry in range(offsets[row], offsets[row + 1]):
            place = places[columns[entry]]
            run = 0 if start < place <= stop else run + 1
            changed += min(run, 1)
            longest = max(longest, run)
            in_order += place == previous + 1
            previous = place
        size = offsets[row + 1] - offsets[row]
        if changed < _MOST_CHANGED * size < 0.4 * in_order and longest <= _LONGEST_CHANGE:
            is_copy[row] = True


@Kernel
def _mark_blocks(
    offsets: Array,
    columns: Array,
    rows: Array,
    others: Array,
    weights: Array,
    other_offsets: Array,
    other_columns: Array,
    places: Array,
    factors: Array,
) -> None:
    """Give its pair's weight to each long run of terms that the other row has in that order."""
    for pair in range(len(rows)):
        begin, end = offsets[rows[pair]], offsets[rows[pair] + 1]
        if others[pair] < 0:
            factors[begin:end] = 0
            continue
        start, stop = other_offsets[others[pair]], other_offsets[others[pair] + 1]
        for entry in range(start, stop):
            places[other_columns[entry]] = entry + 1
        first = last = steps = previous = 0
        for entry in range(begin, end + 1):
            place = places[columns[entry]] if entry < end else 0
            is_common = start < place <= stop
            if is_common and previous and place == previous + 1:
                first = first if steps else entry - 1
                last, steps = entry, steps + 1
            # A block has small gaps, since it lacks the terms that its text has used before.
            elif steps and (entry == end or entry - last > _LONGEST_CHANGE):
                for inside in range(first, last + 1 if steps >= _SHORTEST_BLOCK else 0):
                    if start < places[columns[inside]] <= stop:
                        factors[inside] = min(factors[inside], weights[pair])
                steps = 0
            previous = place if is_common else 0
