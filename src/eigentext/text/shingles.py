"""Finding the runs of numbers that the rows of a matrix share, without comparing rows.

A row is a text, and its columns, in order, stand for its words. A shingle is a hash of a few
consecutive ones. A sample of the shingles, chosen by hash so that all copies of a run choose the
same, shows cheaply which rows deserve a closer look.
"""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.parallel import ordered_map
from eigentext.core.sparse import Shard, SparseMatrix

_MULTIPLIERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)
_HALF = np.uint64(32)
_LARGEST = np.uint32(0xFFFFFFFF)


class Shared(NamedTuple):
    """Shingles that several rows have: an item for each row that has each."""

    hashes: Array
    rows: Array
    first_rows: Array  # the earliest row with the same shingle
    spread: Array  # how many rows have it


def shingles(words: Array, size: int) -> Array:
    """A hash of each `size` consecutive words, where the size is 2, 4 or 8."""
    for level in range(size.bit_length() - 1):
        step = 1 << level
        mixed = words[:-step] * _MULTIPLIERS[level]
        mixed += words[step:]
        mixed *= _MULTIPLIERS[level - 1]
        words = mixed
    return words


def shared_shingles(matrix: SparseMatrix, size: int, one_in: int = 1) -> Shared:
    """Which rows share which of a sample of the shingles.

    A hash of the whole row counts as one more, since a short row may have none in the sample.
    """

    def sample(job: tuple[Shard, int]) -> Array:
        shard, first = job
        hashes = shingles(shard.columns, size)
        hashes[crossing := _crossing(shard, size)] = _LARGEST
        places = np.flatnonzero(hashes < _LARGEST // np.uint32(one_in))
        rows = np.arange(first, first + shard.height, dtype=np.uint64)
        long = np.flatnonzero(np.diff(shard.offsets) >= size)
        hashes[crossing] = 0
        wholes = np.add.reduceat(hashes, shard.offsets[long], dtype=np.uint32)
        packed: Array = np.concatenate([hashes.take(places), wholes], dtype=np.uint64) << _HALF
        packed[: len(places)] |= np.repeat(rows, np.diff(places.searchsorted(shard.offsets)))
        packed[len(places) :] |= rows[long]
        return packed

    jobs = zip(matrix.shards, matrix.first_rows.tolist(), strict=False)
    packed = np.concatenate([np.zeros(0, np.uint64), *ordered_map(sample, jobs)])
    packed.sort()
    differences = packed[1:] ^ packed[:-1]
    # Subtracting 1 wraps 0 around, which leaves out a shingle's repeats within one row.
    differences -= np.uint64(1)
    pairs = np.flatnonzero(differences < 0xFFFFFFFF)
    both = np.column_stack([packed[pairs], packed[pairs + 1]]).ravel()
    both = both[np.diff(both, prepend=~both[:1]) != 0]
    hashes, rows = (both >> _HALF).astype(np.uint32), both.astype(np.uint32).astype(np.intp)
    firsts = np.flatnonzero(np.diff(hashes, prepend=~hashes[:1]))
    spread = np.diff(firsts, append=len(rows))
    return Shared(hashes, rows, np.repeat(rows[firsts], spread), np.repeat(spread, spread))


def find_in(shard: Shard, size: int, wanted: Array) -> tuple[Array, Array]:
    """The entries at which one of the sorted shingles `wanted` starts, and which one it is."""
    hashes = shingles(shard.columns, size)
    # A table of leading bits spares nearly every other shingle the search.
    shift = np.uint32(32 - min(len(wanted).bit_length() + 5, 24))
    table = np.zeros(1 << 32 - int(shift), bool)
    table[wanted >> shift] = True
    likely = table.take(hashes >> shift)
    likely[_crossing(shard, size)] = False
    places = np.flatnonzero(likely)
    which = np.minimum(wanted.searchsorted(hashes[places]), len(wanted) - 1)
    found = wanted[which] == hashes[places]
    return places[found], which[found]


def runs(shard: Shard, places: Array, size: int, shortest: int) -> tuple[Array, Array]:
    """The start and stop of each long stretch that the shingles at `places` cover in a row."""
    rows = shard.offsets.searchsorted(places, side="right")
    apart = (np.diff(places) > size) | (np.diff(rows) > 0)
    starts = np.concatenate([places[:1], places[1:][apart]])
    stops = np.concatenate([places[:-1][apart], places[-1:]]) + size
    long = stops - starts >= shortest
    return starts[long], stops[long]


def covered(starts: Array, stops: Array) -> Array:
    """Every position in the given ranges."""
    lengths = stops - starts
    positions: Array = np.repeat(stops - lengths.cumsum(), lengths) + np.arange(lengths.sum())
    return positions


def _crossing(shard: Shard, size: int) -> Array:
    """The shingles that run from one row into the next."""
    places = shard.offsets[1:, None] - np.arange(1, size)
    crossing: Array = places[(places >= 0) & (places <= len(shard.columns) - size)]
    return crossing
