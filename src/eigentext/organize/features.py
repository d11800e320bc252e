"""Texts as a classifier sees them: by their own terms and by their place in the space."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.space.space import Space
from eigentext.space.weighting import weigh
from eigentext.store.index import Index
from eigentext.text.analysis import Text
from eigentext.text.counting import count_terms


@dataclass(frozen=True)
class Features:
    """A row for each text, of length 1 in both parts unless it has no known word.

    Attributes:
        terms: Its weighted terms, as a SciPy matrix.
        concepts: Its vector in the space.
        breadths: For each dimension, how broad a subject it stands for, up to 1.
    """

    terms: Any
    concepts: Vectors
    breadths: Array

    @classmethod
    def of(cls, space: Space, texts: Iterable[Text]) -> Self:
        counts = count_terms(texts, space.settings)
        weighted = space.weigh(counts)
        concepts = unit_length(space.project(counts, weighted))
        return cls(_as_scipy(weighted.matrix), concepts, breadths(space.singular_values))

    def __len__(self) -> int:
        return len(self.concepts)

    def __getitem__(self, rows: Array) -> Self:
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


def breadths(singular_values: Array) -> Array:
    """The singular values, with the first few levelled so that no one subject drowns the rest."""
    levelled: Array = np.minimum(singular_values / singular_values[:9].min(), 1)
    # A first dimension that stands far above the second is only what all texts have in common.
    levelled[0] = (singular_values[:2].min() / singular_values[0]) ** 2
    return levelled


def stored_features(index: Index, keys: Array) -> Features:
    """The features of stored documents, from their postings and vectors: no text is read."""
    if "features" not in index.memo:
        vectors = unit_length(index.document_vectors(index.live_keys))
        index.memo["features"] = Features(
            _stored_terms(index), vectors, breadths(index.space.singular_values)
        )
    features: Features = index.memo["features"]
    if np.array_equal(keys, index.live_keys):
        return features
    return features[index.live_keys.searchsorted(keys)]


def _stored_terms(index: Index) -> Any:
    space = index.space
    parts: list[Shard] = []
    for segment in index.segments:
        postings = SparseMatrix([segment.postings], len(segment))
        counts = SparseMatrix(postings.by_column().split(), postings.height)
        columns = space.rows_of(segment.terms.strings)
        parts += counts.map(partial(Shard.renumbered, new_column=columns)).shards
    terms = _as_scipy(SparseMatrix(parts, len(space.model.weights))).astype(np.float32)
    if len(index) != len(index.live_keys):  # add up each document's passages
        rows = np.flatnonzero(index.live)
        owners = index.live_keys.searchsorted(index.keys[rows])
        shape = len(index.live_keys), len(index)
        terms = csr_array((np.ones(len(rows), np.float32), (owners, rows)), shape=shape) @ terms
    whole = Shard(terms.indptr.astype(np.int64), terms.indices.astype(np.uint32), terms.data)
    counts = SparseMatrix(whole.split(), terms.shape[1])
    return _as_scipy(weigh(counts, space.settings.local_weight, space.model.weights).matrix)


def _as_scipy(matrix: SparseMatrix) -> Any:
    blocks = [
        csr_array(
            (shard.values, shard.columns.view(np.int32), shard.offsets.astype(np.int32)),
            shape=(shard.height, matrix.width),
        )
        for shard in matrix.shards
    ]
    return vstack([csr_array((0, matrix.width), dtype=np.float32), *blocks], format="csr")
