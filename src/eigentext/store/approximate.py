"""The faiss index of a large segment, which finds near passages without a scan of them all.

Passages are grouped in cells around centres, at one byte a dimension, and a search reads only the
cells nearest its direction. How far it must read depends on the text, so the build measures that
with trial queries. The index lies within the segment's file, where faiss reads it in place.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from eigentext.core.arrays import Array, Vectors, offsets_of, unit_length
from eigentext.core.parallel import ordered_map, slices
from eigentext.core.resources import in_private
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.core.spill import Kept, Spill
from eigentext.errors import StorageError
from eigentext.linalg.products import times

FEWEST_PASSAGES = 150_000  # a scan of fewer takes a few milliseconds
_MOST_CELLS = 2048  # finding each passage's cell must stay a small part of the build
_SAMPLED_PER_CELL = 24
_ROUNDS = 4  # of k-means
_TRIALS = 384
_TRIAL_TERMS = 2, 4, 8, 32
_TRIAL_HITS = 10
_RECALL = 0.97
_LEAST_READ = 5000  # passages
_READ_PER_HIT = 20
_NEAREST_CELLS = 3
_PART_ROWS = 1 << 19  # a part is built in memory
_CHUNK_ROWS = 1024
_LANES = 16  # faiss is many times slower unless the dimensions are a multiple of this
_MOST_REMEMBERED = 20
_NAMES = "centres", "cells", "reach", "faiss", "offsets"


class ApproximateIndex:
    @classmethod
    def among(cls, arrays: Mapping[str, Array]) -> "ApproximateIndex | None":
        if "approximate.faiss" not in arrays:
            return None
        return cls(*(arrays[f"approximate.{name}"] for name in _NAMES))

    def __init__(
        self, centres: Vectors, cells: Array, reach: Array, data: Array, offsets: Array
    ) -> None:
        """`reach` is how many passages a search reads. `offsets` bound the parts of `data`."""
        self._centres, self._cells, self._reach = centres, cells, int(reach[0])
        self._data, self._offsets = data, offsets
        self._sizes: dict[bytes, Array] = {}

    def nearest(self, direction: Vectors, count: int, allowed: Array | None) -> tuple[Array, Array]:
        """At least `count` near rows, if so many are allowed, and their rough cosines."""
        import faiss

        settings, bits = faiss.SearchParametersIVF(), b""
        if allowed is not None:
            bitmap = np.packbits(allowed, bitorder="little")
            selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
            settings.sel, bits = selector, bitmap.tobytes()
        cells = self._cells_to_read(direction, count, self._cell_sizes(allowed, bits))
        if not len(cells):
            return np.zeros(0, np.int64), np.zeros(0, np.float32)
        settings.nprobe = len(cells)
        query, unused = _padded(direction[None]), np.zeros(len(cells), np.float32)
        rows = np.empty((len(self._parts), count), np.int64)
        cosines = np.empty(rows.shape, np.float32)
        for part, own_rows, own_cosines in zip(self._parts, rows, cosines, strict=True):
            pointers = map(faiss.swig_ptr, (cells, unused, own_cosines, own_rows))
            part.search_preassigned_c(1, faiss.swig_ptr(query), count, *pointers, False, settings)
        return rows[rows >= 0], cosines[rows >= 0]

    def _cells_to_read(self, direction: Vectors, count: int, sizes: Array) -> Array:
        """`sizes` counts each cell's allowed passages."""
        cells = np.argsort(self._centres @ -direction).astype(np.int64)
        share, nearest = sizes.sum() / len(self._cells), cells[:_NEAREST_CELLS]
        # The best of fewer passages lie further out, so a filter saves less than its share.
        reach = max(self._reach * share**0.75, _LEAST_READ, _READ_PER_HIT * count)
        # Where a filter hides the query's own subject, the best of the rest are widely scattered.
        expected = share * self._cell_sizes(None, b"")[nearest].sum()
        reach *= max(expected / max(sizes[nearest].sum(), 1), 1) ** 2
        cells = cells[sizes[cells] > 0]
        return cells[: np.cumsum(sizes[cells]).searchsorted(reach) + 1]

    def _cell_sizes(self, allowed: Array | None, bits: bytes) -> Array:
        if (sizes := self._sizes.get(bits)) is None:
            if len(self._sizes) > _MOST_REMEMBERED:
                self._sizes.clear()
            cells = self._cells if allowed is None else self._cells[allowed]
            sizes = self._sizes[bits] = np.bincount(cells, minlength=len(self._centres))
        return sizes

    @cached_property
    def _parts(self) -> list[Any]:
        import faiss

        try:
            return [
                faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(part), len(part)))
                for part in np.split(self._data, self._offsets[1:-1])
            ]
        except (RuntimeError, MemoryError):
            raise StorageError(
                "The collection's approximate index is damaged. "
                "Run `eigentext rebuild` to mend it, or search with --exact."
            ) from None


class Builder:
    """Give it the vectors in order, and then read its `arrays`."""

    def __init__(self, weighted: SparseMatrix, term_vectors: Vectors) -> None:
        from eigentext.linalg.kmeans import lloyd

        rng, self._height = np.random.default_rng(0), weighted.height
        cells = min(2 * math.isqrt(self._height), _MOST_CELLS)
        sample = weighted.select_rows(rng.permutation(self._height) < cells * _SAMPLED_PER_CELL)
        with in_private():  # too little to send to a cluster
            units = unit_length(times(sample, term_vectors))
            self._trials = unit_length(times(_trial_queries(sample, rng), term_vectors))
        seeds = units[rng.permutation(len(units))[:cells]]
        self._centres = unit_length(lloyd(units, seeds, _ROUNDS).sums)
        self._cells: list[Array] = []
        self._best: list[tuple[Array, Array]] = []
        self._added = 0
        self._part: Any = None
        self._spill = Spill()
        self._parts: list[Kept] = []

    def add(self, vectors: Vectors) -> None:
        import faiss

        chunks = (vectors[rows] for rows in slices(len(vectors), _CHUNK_ROWS))
        for units, cells, best in ordered_map(self._place, chunks):
            self._part = self._part or self._new_part()
            rows = np.arange(self._added, self._added + len(units), dtype=np.int64)
            threads = faiss.omp_get_max_threads()
            faiss.omp_set_num_threads(1)  # its idle threads would spin on our cores
            self._part.add_core(len(units), *map(faiss.swig_ptr, (units, rows, cells)))
            faiss.omp_set_num_threads(threads)
            self._added += len(units)
            self._cells.append(cells.astype(np.uint16))
            self._best.append(best)
            if self._part.ntotal >= _PART_ROWS or self._added == self._height:
                self._parts.append(self._spill.keep([faiss.serialize_index(self._part)]))
                self._part = None

    def arrays(self) -> dict[str, Array | Iterable[Array]]:
        def later(make: Any) -> Iterator[Array]:
            yield from make()

        arrays: list[Array | Iterable[Array]] = [
            self._centres,
            self._cells,
            later(lambda: [np.array([self._reach()], np.int64)]),
            later(lambda: (part()[0] for part in self._parts)),
            later(lambda: [offsets_of([len(part()[0]) for part in self._parts])]),
        ]
        return {f"approximate.{name}": array for name, array in zip(_NAMES, arrays, strict=True)}

    def _place(self, vectors: Vectors) -> tuple[Vectors, Array, tuple[Array, Array]]:
        """The units for faiss, their cells, and the cosine and cell of each trial's best."""
        units = unit_length(vectors)
        cells = (units @ self._centres.T).argmax(axis=1).astype(np.int64)
        cosines = self._trials @ units.T
        return _padded(units), cells, (cosines.max(axis=1), cells[cosines.argmax(axis=1)])

    def _new_part(self) -> Any:
        import faiss

        centres = _padded(self._centres)
        cells, dims = centres.shape
        coarse = faiss.IndexFlatIP(dims)
        coarse.add(centres)
        kind, metric = faiss.ScalarQuantizer.QT_8bit_uniform, faiss.METRIC_INNER_PRODUCT
        part = faiss.IndexIVFScalarQuantizer(coarse, dims, cells, kind, metric, False)
        # A range learned from a sample would clip the very passages that a rare subject needs.
        part.train(np.repeat(np.array([[-1], [1]], np.float32), dims, axis=1))
        return part

    def _reach(self) -> int:
        """How many passages the trials had to read to meet nearly all of their best hits."""
        cosines, cells = (np.column_stack(parts) for parts in zip(*self._best, strict=True))
        hits = np.take_along_axis(cells, np.argsort(-cosines)[:, :_TRIAL_HITS], 1)
        sizes = np.bincount(np.concatenate(self._cells), minlength=len(self._centres))
        order = np.argsort(-self._trials @ self._centres.T)
        read = np.empty_like(order)
        np.put_along_axis(read, order, sizes[order].cumsum(axis=1), 1)
        needed = np.take_along_axis(read, hits, 1)[self._trials.any(axis=1)]
        return int(np.quantile(needed, _RECALL)) if needed.size else self._height


def _trial_queries(sample: SparseMatrix, rng: "np.random.Generator") -> SparseMatrix:
    """A few terms from each of some rows. Short queries lie far from every centre."""
    chosen = sample.select_rows(rng.permutation(sample.height) < _TRIALS)

    def shortened(shard: Shard) -> Shard:
        sizes = np.minimum(np.diff(shard.offsets), rng.choice(_TRIAL_TERMS, shard.height))
        spans = zip(shard.offsets, shard.offsets[1:], sizes, strict=False)
        picks = [start + rng.permutation(stop - start)[:size] for start, stop, size in spans]
        entries = np.concatenate([np.zeros(0, np.int64), *picks])
        return Shard(offsets_of(sizes), shard.columns[entries], shard.values[entries])

    return SparseMatrix(map(shortened, chosen.shards), sample.width)


def _padded(rows: Vectors) -> Vectors:
    padded = np.zeros((len(rows), rows.shape[1] + -rows.shape[1] % _LANES), np.float32)
    padded[:, : rows.shape[1]] = rows
    return padded
