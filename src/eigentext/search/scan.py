"""The first pass of a search: the cosine of every passage with some directions.

The pass is bound by memory, so a process that searches more than once keeps large segments in one
byte a number. The ranking then works out the exact cosines of the passages that come out on top.
"""

from weakref import WeakKeyDictionary

import numpy as np

from eigentext.core.arrays import Array, Vectors, reciprocal, row_norms
from eigentext.core.kernel import Kernel
from eigentext.store.index import Index
from eigentext.store.segment import Segment

_FEWEST_TO_COMPRESS = 20_000
_QUERY_LEVELS = 8191  # 8191 x 127 x 2,000 dimensions still fits 32 bits
_MOST_DIMS = 2000
_STEP = 32  # rows are padded to this, so that the vectorised loop has no remainder

_compressed: WeakKeyDictionary[Segment, tuple[Array, Array] | None] = WeakKeyDictionary()


def rough_cosines(index: Index, directions: Vectors) -> Array:
    """A row for each direction, with a column for each passage. Each is right to about 0.002."""
    cosines = np.empty((len(directions), len(index)), np.float32)
    dims = directions.shape[1]
    for segment, first in zip(index.segments, index.first_rows, strict=False):
        out = cosines[:, first : first + len(segment)]
        if len(directions) == 1 and dims == index.space.dims and (codes := _codes_of(segment)):
            _scan(directions[0], *codes, out[0])
            continue
        vectors = segment.vectors[:, :dims]
        np.matmul(directions, vectors.T, out=out)
        out *= segment.inverse_norms if dims == index.space.dims else reciprocal(row_norms(vectors))
    return cosines


def _codes_of(segment: Segment) -> tuple[Array, Array] | None:
    dims = segment.vectors.shape[1]
    if len(segment) < _FEWEST_TO_COMPRESS or dims > _MOST_DIMS:
        return None
    if segment not in _compressed:
        _compressed[segment] = None  # one search alone would not repay the work
    elif _compressed[segment] is None:
        codes = np.zeros((len(segment), dims + -dims % _STEP), np.int8)
        steps = np.empty(len(segment), np.float32)
        _compress_vectors(segment.vectors, codes, steps)
        _compressed[segment] = codes, steps * segment.inverse_norms
    return _compressed[segment]


def _scan(direction: Vectors, codes: Array, scales: Array, out: Array) -> None:
    query = np.zeros(codes.shape[1], np.int16)
    query[: len(direction)] = np.rint(direction * _QUERY_LEVELS)
    _scan_vectors(codes, scales, query, out)


@Kernel
def _compress_vectors(vectors: Vectors, codes: Array, steps: Array) -> None:
    for row in range(len(vectors)):
        largest = 1e-30
        for dim in range(vectors.shape[1]):
            largest = max(largest, abs(vectors[row, dim]))
        steps[row] = largest / 127 / _QUERY_LEVELS
        factor = np.float32(127 / largest)
        for dim in range(vectors.shape[1]):
            codes[row, dim] = np.rint(vectors[row, dim] * factor)


@Kernel
def _scan_vectors(codes: Array, scales: Array, query: Array, out: Array) -> None:
    for row in range(len(codes)):
        total = np.int32(0)
        for dim in range(codes.shape[1]):
            # numba widens integers to 64 bits; narrowing at each step lets the loop use 16 lanes.
            total = np.int32(total + np.int32(codes[row, dim] * query[dim]))
        out[row] = np.float32(total) * scales[row]
