"""The segments of one committed state, seen as one table of passages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from eigentext.core.arrays import Array, Vectors, offsets_of
from eigentext.space.space import Space
from eigentext.space.weighting import Weighted
from eigentext.store.manifest import Manifest
from eigentext.store.segment import Passages, Segment, segment_arrays
from eigentext.text.counting import Counts

_STEPS_PER_LOOKUP = 50


class Postings:
    """The live passages that hold a term, in rising order, and how often each does."""

    def __init__(self, rows: Array, counts: Array) -> None:
        self._both = rows, counts
        self.size = len(rows)

    def __iter__(self) -> Iterator[Array]:
        return iter(self._both)

    @property
    def rows(self) -> Array:
        return self._both[0]

    @property
    def counts(self) -> Array:
        return self._both[1]

    def runs(self) -> list[tuple[int, Array, Array]]:
        """Uncopied: a first row, rows counted from it, and counts. Dead rows may be among them."""
        return [(0, *self._both)]


class _StoredPostings(Postings):
    """Read only when asked for, since a concept search needs no more than their number."""

    def __init__(self, index: "Index", runs: list[tuple[int, Array, Array]]) -> None:
        self._runs, self._live = runs, index.live if len(index.dead_rows) else None
        self.size = sum(len(rows) - index.dead_among(first, rows) for first, rows, _ in runs)

    def runs(self) -> list[tuple[int, Array, Array]]:
        return self._runs

    @cached_property
    def _both(self) -> tuple[Array, Array]:  # type: ignore[override]
        runs = self._runs or [(0, np.zeros(0, np.uint32), np.zeros(0, np.uint16))]
        rows = np.concatenate([rows + np.intp(first) for first, rows, _ in runs])
        counts = np.concatenate([counts for _, _, counts in runs], dtype=np.float32)
        if self.size == len(rows):
            return rows, counts
        assert self._live is not None
        live = self._live[rows]
        return rows[live], counts[live]


class Index:
    """Immutable. Rows are passages in order of their documents' keys, removed ones included."""

    def __init__(
        self, manifest: Manifest, space: Space, segments: Sequence[Segment], tombstones: Array
    ) -> None:
        self.manifest = manifest
        self.space = space
        self.segments = segments
        self.first_rows: list[int] = offsets_of([len(segment) for segment in segments]).tolist()
        self._tombstones = tombstones
        self.memo: dict[Any, Any] = {}  # for what others work out from this state

    @classmethod
    def in_memory(
        cls, space: Space, passages: Passages, counts: Counts, weighted: Weighted
    ) -> "Index":
        arrays = segment_arrays(passages, counts, weighted, space)
        segment = Segment({name: _whole(blocks) for name, blocks in arrays.items()})
        keys = int(passages.keys[-1]) + 1
        manifest = Manifest("", ("",), keys, keys, "supplied", "none", None, {})
        return cls(manifest, space, [segment], np.zeros(0, np.int64))

    def __len__(self) -> int:
        return self.first_rows[-1]

    @cached_property
    def keys(self) -> Array:
        return self._joined(lambda segment: segment.passages.keys, np.int64)

    @cached_property
    def starts(self) -> Array:
        return self._joined(lambda segment: segment.passages.starts, np.uint32)

    @cached_property
    def ends(self) -> Array:
        return self._joined(lambda segment: segment.passages.ends, np.uint32)

    @cached_property
    def lengths(self) -> Array:
        return self._joined(lambda segment: segment.lengths, np.float32)

    @cached_property
    def scales(self) -> Array:
        return self._joined(lambda segment: segment.scales, np.float32)

    @cached_property
    def inverse_norms(self) -> Array:
        return self._joined(lambda segment: segment.inverse_norms, np.float32)

    @cached_property
    def live(self) -> Array:
        """Whether each passage's document is still in the collection."""
        if not len(self._tombstones):
            return np.ones(len(self), bool)
        return ~np.isin(self.keys, self._tombstones)

    @cached_property
    def dead_rows(self) -> Array:
        return np.flatnonzero(~self.live)

    @cached_property
    def live_passages(self) -> int:
        return int(np.count_nonzero(self.live))

    @cached_property
    def first_passages(self) -> Array:
        """The first row of each document, removed or not."""
        return np.flatnonzero(np.diff(self.keys, prepend=-1))

    @cached_property
    def live_keys(self) -> Array:
        keys: Array = self.keys[self.first_passages[self.live[self.first_passages]]]
        return keys

    def rows_of(self, key: int) -> Array:
        return np.arange(*self.keys.searchsorted([key, key + 1]))

    def vectors(self, rows: Array) -> Vectors:
        if len(self.segments) == 1:
            vectors: Vectors = self.segments[0].vectors[rows]
            return vectors
        vectors = np.empty((len(rows), self.space.dims), np.float32)
        owners = np.searchsorted(self.first_rows, rows, side="right") - 1
        for number, segment in enumerate(self.segments):
            own = owners == number
            vectors[own] = segment.vectors[rows[own] - self.first_rows[number]]
        return vectors

    def document_vectors(self, keys: Array) -> Vectors:
        """A vector per document: that of its passage, or the mean of its passages by length."""
        starts, stops = self.keys.searchsorted(keys), self.keys.searchsorted(keys, side="right")
        vectors = self.vectors(starts)
        for place in np.flatnonzero(stops - starts > 1):
            rows = np.arange(starts[place], stops[place])
            vectors[place] = (
                self.lengths[rows] @ self.vectors(rows) / max(self.lengths[rows].sum(), 1)
            )
        return vectors

    def postings(self, term: str) -> Postings:
        runs = []
        for segment, first_row in zip(self.segments, self.first_rows, strict=False):
            if (number := segment.terms.find(term)) >= 0:
                offsets, columns, values = segment.postings
                entries = slice(offsets.item(number), offsets.item(number + 1))
                runs.append((first_row, columns[entries], values[entries]))
        return _StoredPostings(self, runs)

    def dead_among(self, first: int, rows: Array) -> int:
        """How many of these rising rows, counted from `first`, are of removed documents."""
        if not len(self.dead_rows):
            return 0
        if len(rows) <= _STEPS_PER_LOOKUP * len(self.dead_rows):
            return len(rows) - int(np.count_nonzero(self.live[first:].take(rows)))
        dead = (self.dead_rows[self.dead_rows >= first] - first).astype(rows.dtype)
        return int(np.count_nonzero(rows.take(rows.searchsorted(dead), mode="clip") == dead))

    def _joined(self, part: Callable[[Segment], Array], dtype: type) -> Array:
        if len(self.segments) == 1:
            return part(self.segments[0])
        return np.concatenate([np.zeros(0, dtype), *map(part, self.segments)])


def _whole(blocks: Array | Iterable[Array]) -> Array:
    return blocks if isinstance(blocks, np.ndarray) else np.concatenate(list(blocks))
