"""Texts as a classifier sees them: by their own terms and by their place in the space."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.document import indexed_text
from eigentext.linalg.products import times
from eigentext.space.space import Space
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
        weighted = space.weigh(count_terms(texts, space.settings)).matrix
        blocks = [
            csr_array(
                (shard.values, shard.columns.view(np.int32), shard.offsets.astype(np.int32)),
                shape=(shard.height, weighted.width),
            )
            for shard in weighted.shards
        ]
        terms = vstack([csr_array((0, weighted.width), dtype=np.float32), *blocks], format="csr")
        concepts = unit_length(times(weighted, space.model.vectors))
        return cls(terms, concepts, breadths(space.singular_values))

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

    @cached_property
    def squared_concepts(self) -> Vectors:
        return self.concepts**2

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


def document_features(docs: Collection) -> tuple[list[str], Features]:
    """The ids and features of all documents, oldest first."""
    with docs.store.snapshot() as (catalogue, index):
        rows = catalogue.texts_of(index.live_keys.tolist())
        texts = (indexed_text(title, text) for title, text in rows)
        return catalogue.ids(), Features.of(index.space, texts)
