"""The first pass of a search: the cosine of every passage with some directions.

The pass is bound by memory, so a process that searches more than once keeps a large index in one
byte a number. The ranking then works out the exact cosines of the passages that come out on top.
The largest segments have an approximate index, which can take the place of the pass.
"""

import sys
from weakref import WeakKeyDictionary

import numpy as np

from eigentext.core.arrays import Array, Vectors, reciprocal, row_norms
from eigentext.core.gpu import dot_products, resident
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import in_halves, slices
from eigentext.core.resources import means
from eigentext.linalg.topk import top_k
from eigentext.store.index import Index
from eigentext.store.segment import Segment

FEWEST_TO_COMPILE = 20_000  # passages
_FEWEST_TO_SHARE = 10_000  # between two threads
_QUERY_LEVELS = 8191  # 8191 x 127 x 2,000 dimensions still fits 32 bits
_MOST_DIMS = 2000
_STEP = 32  # rows are padded to this, so that the vectorised loop has no remainder
_SCANNED_WHILE_FAISS_LOADS = 500_000  # passages
_MOST_GATHERED = 15_000  # so few allowed passages are sooner read one by one than sought
_CACHED_ROWS = 256

_compressed: WeakKeyDictionary[Segment, tuple[Array, Array] | None] = WeakKeyDictionary()


def rough_cosines(index: Index, directions: Vectors) -> Array:
    """A row for each direction, with a column for each passage. Each is right to about 0.002."""
    cosines = np.empty((len(directions), len(index)), np.float32)
    for segment, first in zip(index.segments, index.first_rows, strict=False):
        _fill(index, segment, directions, cosines[:, first : first + len(segment)])
    return cosines


def is_indexed_for(index: Index, directions: Vectors) -> bool:
    """Whether `nearest` is the quicker way to search in these directions."""
    if directions.shape != (1, index.space.dims) or means().on_gpu:
        return False
    if not any(segment.approximate for segment in index.segments):
        return False
    is_first = "searched" not in index.memo and "faiss" not in sys.modules
    index.memo["searched"] = True
    return not is_first or len(index) > _SCANNED_WHILE_FAISS_LOADS


def nearest(
    index: Index, direction: Vectors, count: int, allowed: Array | None
) -> tuple[Array, Array]:
    """Nearly the `count` nearest of the allowed passages, best first, and their rough cosines."""
    found = []
    for segment, first in zip(index.segments, index.first_rows, strict=False):
        mask = None if allowed is None else allowed[first : first + len(segment)]
        if mask is not None and np.count_nonzero(mask) <= _MOST_GATHERED:
            rows = np.flatnonzero(mask)
            cosines = segment.inverse_norms[rows]
            for part in slices(len(rows), _CACHED_ROWS):
                cosines[part] *= segment.vectors.take(rows[part], axis=0) @ direction
        elif segment.approximate:
            rows, cosines = segment.approximate.nearest(direction, count, mask)
        else:
            cosines = np.empty(len(segment), np.float32)
            _fill(index, segment, direction[None], cosines[None])
            rows = top_k(cosines if mask is None else np.where(mask, cosines, -2), count, above=-2)
            cosines = cosines[rows]
        found.append((rows + first, cosines))
    rows, cosines = map(np.concatenate, zip(*found, strict=True))
    best = top_k(cosines, count)
    return rows[best], cosines[best]


def _fill(index: Index, segment: Segment, directions: Vectors, out: Array) -> None:
    dims, vectors = directions.shape[1], segment.vectors
    is_whole = dims == vectors.shape[1]
    if means().on_gpu:
        vectors = resident(segment, lambda gpu: gpu.asarray(segment.vectors))
    elif len(directions) == 1 and is_whole and (codes := _codes_of(index, segment)):
        _scan(directions[0], *codes, out[0])
        return
    dot_products(directions, vectors[:, :dims], out)
    out *= segment.inverse_norms if is_whole else reciprocal(row_norms(segment.vectors[:, :dims]))


def _codes_of(index: Index, segment: Segment) -> tuple[Array, Array] | None:
    dims = segment.vectors.shape[1]
    if len(index) < FEWEST_TO_COMPILE or dims > _MOST_DIMS or segment.approximate:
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
    if len(out) < _FEWEST_TO_SHARE:
        _scan_vectors(codes, scales, query, out)
    else:
        in_halves(lambda rows: _scan_vectors(codes[rows], scales[rows], query, out[rows]), len(out))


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
