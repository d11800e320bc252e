"""Texts as categories and clusters see them: by their own terms and by their subject."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from eigentext.core.arrays import Array, Vectors, reciprocal, row_norms
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.linalg.products import times
from eigentext.space.space import Space, inverse_scaled_norms
from eigentext.space.weighting import weigh
from eigentext.store.index import Index
from eigentext.text.analysis import Text
from eigentext.text.counting import count_terms

_levels: WeakKeyDictionary[Space, Array] = WeakKeyDictionary()


@dataclass(frozen=True)
class Features:
    """A row for each text, of length 1 in both parts unless it has no known word.

    Attributes:
        terms: Its weighted terms, as a SciPy matrix.
        concepts: The sum of its terms' vectors, after `levels`.
        breadths: For each dimension, how broad a subject it stands for, up to 1.
    """

    terms: Any
    concepts: Vectors
    breadths: Array

    @classmethod
    def of(cls, space: Space, texts: Iterable[Text]) -> Self:
        counts = count_terms(texts, space.settings).for_keywords()
        return cls.of_counts(space, space.known_counts(counts))

    @classmethod
    def of_counts(cls, space: Space, counts: SparseMatrix) -> Self:
        weighted = weigh(counts, space.settings.local_weight, space.model.weights).matrix
        factors = levels(space)
        levelled = weighted.map(lambda s: s._replace(values=s.values * factors.take(s.columns)))
        concepts = times(levelled, space.model.vectors)
        concepts *= reciprocal(row_norms(concepts))[:, None]
        return cls(_as_scipy(weighted), concepts, breadths(space.singular_values))

    def __len__(self) -> int:
        return len(self.concepts)

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(self.terms[rows], self.concepts[rows], self.breadths)

    def __add__(self, other: Self) -> Self:
        terms = vstack([self.terms, other.terms], format="csr")
        return type(self)(terms, np.vstack([self.concepts, other.concepts]), self.breadths)

    @cached_property
    def squared_terms(self) -> Any:
        terms = self.terms
        return csr_array((terms.data**2, terms.indices, terms.indptr), shape=terms.shape)

    @property
    def has_words(self) -> Array:
        mask: Array = np.diff(self.terms.indptr) > 0
        return mask

    def subjects(self) -> Vectors:
        """Directions in which the broad dimensions count for more, to group texts by."""
        vectors: Vectors = self.concepts * np.sqrt(self.breadths)
        vectors *= reciprocal(row_norms(vectors))[:, None]
        return vectors


def levels(space: Space) -> Array:
    """Factors that bring the terms' vectors to about one length.

    A common term's vector is a hundred times as long as a rare one's, though the rare one says more
    about the subject. The shortest are mostly noise, and stay short.
    """
    if space not in _levels:
        scales = breadths(space.singular_values)
        lengths = reciprocal(inverse_scaled_norms(space.model.vectors, scales))
        _levels[space] = reciprocal(lengths + max(np.median(lengths), lengths.max() / 1000))
    return _levels[space]


def breadths(singular_values: Array) -> Array:
    """The singular values above noise, the first few capped so that no subject drowns the rest.

    A text that is like no other has a singular value of 1, so one near that stands for no subject.
    """
    squares = singular_values**2
    signals = np.sqrt(squares - 0.9 * min(1, squares.min()))
    capped: Array = np.minimum(signals / signals[: min(9, 2 + len(signals) // 10)].min(), 1)
    # A first dimension that stands far above the second is only what all texts have in common.
    capped[0] = (singular_values[:2].min() / singular_values[0]) ** 2
    return capped


def stored_features(index: Index, keys: Array) -> Features:
    """The features of distinct stored documents, from their postings: no text is read."""
    whole = np.array_equal(keys, index.live_keys)
    if whole and "features" not in index.memo:
        index.memo["features"] = Features.of_counts(index.space, _stored_counts(index, keys))
    features: Features | None = index.memo.get("features")
    if features is None:
        return Features.of_counts(index.space, _stored_counts(index, keys))
    return features if whole else features[index.live_keys.searchsorted(keys)]


def _stored_counts(index: Index, keys: Array) -> SparseMatrix:
    row_of_key = np.full(index.manifest.next_key, -1, np.int32)
    row_of_key[keys] = np.arange(len(keys))
    shape = len(keys), len(index.space.model.weights)
    counts = csr_array(shape, dtype=np.float32)
    for segment in index.segments:
        offsets, rows, values = segment.postings.renumbered(row_of_key[segment.passages.keys])
        by_term = values.astype(np.float32), rows.view(np.int32), _narrow(offsets)
        own = csc_array(by_term, shape=(len(keys), len(offsets) - 1)).tocsr()
        own.sum_duplicates()  # of a document's passages
        known = _as_shard(own).renumbered(index.space.rows_of(segment.terms.strings))
        part = _as_scipy(SparseMatrix([known], shape[1]))
        counts = counts + part if counts.nnz else part
    return SparseMatrix(_as_shard(counts).split(), shape[1])


def _as_shard(matrix: Any) -> Shard:
    return Shard(matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data)


def _as_scipy(matrix: SparseMatrix) -> Any:
    blocks = [
        csr_array(
            (s.values, s.columns.view(np.int32), _narrow(s.offsets)), (s.height, matrix.width)
        )
        for s in matrix.shards
    ] or [csr_array((0, matrix.width), dtype=np.float32)]
    return blocks[0] if len(blocks) == 1 else vstack(blocks, format="csr")


def _narrow(offsets: Array) -> Array:
    """SciPy widens the indices to match the offsets."""
    return offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
