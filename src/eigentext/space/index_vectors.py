"""Index vectors: sparse, ternary, nearly orthogonal, and fixed by a hash of what they stand for.

Nothing is drawn at random, so machines that never meet give a text or a term the same vector.
"""

from typing import NamedTuple, Self

import numpy as np

from eigentext.core.arrays import Array, Vectors
from eigentext.core.kernel import Kernel
from eigentext.core.strings import StringIndex, Strings

NONZEROS = 8
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def scrambled(keys: Array) -> Array:
    """The SplitMix64 hash of each uint64."""
    keys = keys + _GOLDEN
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    hashes: Array = keys ^ keys >> np.uint64(31)
    return hashes


def term_keys(terms: Strings | StringIndex, seed: int) -> Array:
    """A hash of each term."""
    packed = (terms if isinstance(terms, StringIndex) else StringIndex(terms)).hashes
    checksums = np.empty_like(packed)
    checksums[packed.astype(np.uint32)] = packed >> np.uint64(32)
    return scrambled(checksums ^ scrambled(np.array([seed % 2**64], np.uint64)))


class IndexVectors(NamedTuple):
    """A row per vector: where its nonzeros are. Those at even positions are +1, the others -1."""

    places: Array
    dims: int

    @classmethod
    def of(cls, keys: Array, dims: int) -> Self:
        """Each nonzero falls in its own band of the dimensions, so that no two cancel."""
        count = min(NONZEROS, dims)
        steps = np.arange(count, dtype=np.uint64)
        hashes = scrambled(keys[:, None] + steps * _GOLDEN)
        # Which bands are positive must vary too, or all vectors would lean the same way.
        bands = (steps + (hashes[:, :1] >> np.uint64(63))).astype(np.uint32) % count
        edges = np.arange(count + 1, dtype=np.uint32) * dims // count
        within = hashes.astype(np.uint32) % np.diff(edges)[bands]
        return cls(edges[bands] + within, dims)

    def permuted(self, shift: int) -> Self:
        """The vectors with their coordinates rotated, which makes unrelated ones."""
        return self._replace(places=(self.places + shift % self.dims) % self.dims)

    def add_to(self, out: Vectors, rows: Array, which: Array, weights: Array) -> None:
        """out[rows[i]] += weights[i] x vector which[i], for each i."""
        _add_index_vectors.sized(len(rows) * NONZEROS)(out, rows, which, weights, self.places)


@Kernel
def _add_index_vectors(
    out: Vectors, rows: Array, which: Array, weights: Array, places: Array
) -> None:
    for entry in range(len(rows)):
        row, vector, weight = rows[entry], which[entry], weights[entry]
        for nonzero in range(places.shape[1]):
            out[row, places[vector, nonzero]] += weight
            weight = -weight
