"""How alike words and texts are.

The classic measure is the cosine of two folded-in vectors. It is blind to whatever the dimensions
leave out, which is the names and rare words that tell two stories apart, so the default measure
keeps each text's own terms beside its vector.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from eigentext.core.arrays import Array, Vectors, row_norms, unit_length
from eigentext.core.options import check_choice
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.errors import InputError
from eigentext.space.weighting import weigh
from eigentext.text.counting import Counts

if TYPE_CHECKING:
    from eigentext.space.space import Space

Geometry = Literal["auto", "terms", "documents", "keyword"]

_DENSE_CELLS = 1_000_000  # this many are multiplied in less time than SciPy takes to load


@dataclass(frozen=True)
class Meanings:
    """Texts in the form in which they are compared. A row of `latent` and `exact` has length 1.

    Attributes:
        latent: The part that lies in the space.
        exact: The part that is the text's own terms, known to the space or not.
        as_terms: The vectors in the geometry of terms, which two single words are compared in.
        is_word: Whether each text is a single term.
        known: Whether each text has a vector. One without scores 0 with everything.
    """

    latent: Vectors
    exact: SparseMatrix
    as_terms: Vectors
    is_word: Array
    known: Array

    def pairs(self, first: Array, second: Array) -> Array:
        """The similarity of each row in `first` to the row at the same place in `second`."""
        scores = np.einsum("ij,ij->i", self.latent[first], self.latent[second])
        if (len(first) + len(self.latent)) * self.exact.width <= _DENSE_CELLS:
            dense = self.exact.to_dense()
            scores += np.einsum("ij,ij->i", dense[first], dense[second])
        else:
            scores += self._compressed[first].multiply(self._compressed[second]).sum(axis=1)
        words = self.is_word[first] & self.is_word[second]
        one, other = self.as_terms[first[words]], self.as_terms[second[words]]
        scores[words] = np.einsum("ij,ij->i", one, other)
        return np.asarray(np.clip(scores, -1, 1))

    def matrix(self, rows: slice, columns: slice) -> Array:
        exact = self._compressed
        scores = self.latent[rows] @ self.latent[columns].T
        scores += (exact[rows] @ exact[columns].T).toarray()
        down, across = self.is_word[rows], self.is_word[columns]
        scores[np.ix_(down, across)] = self.as_terms[rows][down] @ self.as_terms[columns][across].T
        return np.asarray(np.clip(scores, -1, 1))

    @cached_property
    def _compressed(self) -> Any:
        from scipy.sparse import csr_array, vstack

        width = self.exact.width
        return vstack(
            [
                csr_array((part.values, part.columns, part.offsets), shape=(part.height, width))
                for part in self.exact.shards
            ],
            format="csr",
        )


def meanings(
    space: "Space",
    counts: Counts,
    dims: int | None = None,
    geometry: Geometry = "auto",
    drop_first: bool = False,
) -> Meanings:
    """Prepare texts for comparison. "terms" and "documents" give the classic cosines."""
    check_choice("geometry", geometry, Geometry)
    vectors = space.project(counts)[:, : space.usable_dims(dims)]
    if drop_first:
        if vectors.shape[1] < 2:
            raise InputError("The first dimension cannot be dropped: it is the only one.")
        vectors[:, 0] = 0
    as_terms = unit_length(vectors * space.term_scales[: vectors.shape[1]])
    sizes = np.concatenate([np.zeros(0, int), *(np.diff(s.offsets) for s in counts.matrix.shards)])
    if counts.marked:
        sizes[counts.marked.is_one_unit] = 1
    known, no_words = np.asarray(vectors.any(axis=1)), np.zeros(len(sizes), bool)
    if geometry in ("terms", "documents"):
        latent = as_terms if geometry == "terms" else unit_length(vectors)
        nothing = Shard(np.zeros(len(sizes) + 1, int), np.zeros(0, "u4"), np.zeros(0, "f4"))
        return Meanings(latent, SparseMatrix([nothing], 1), as_terms, no_words, known)

    model = space.model
    rows = model.terms.find_all(counts.terms)
    weights = np.where(rows < 0, model.weights.max(), model.weights[rows])  # unknown means rare
    exact, scales = weigh(counts.matrix, space.settings.local_weight, weights)
    if geometry == "keyword":
        return Meanings(vectors[:, :0], exact, as_terms, no_words, sizes > 0)
    shares = np.full(len(sizes), 0.5)
    if model.languages:
        shares[:] = 1  # translations have no words in common
    elif space.settings.method == "lsi" and model.texts:
        values = model.singular_values[: vectors.shape[1]]
        # The first dimension is mostly word frequency, which all texts share.
        vectors[:, 0] *= values[:2].min() / values[0]
        # Both parts weigh the same in a text that the space holds as well as it holds its own.
        held = (row_norms(vectors) * scales / np.maximum(space.weigh(counts).scales, 1e-30)) ** 2
        shares = held / (held + min(float(values @ values) / max(model.texts, 1), 1))
        # Late dimensions fit single texts, which the exact part does better. Themes come early.
        vectors *= np.minimum(values / values[:2].min(), 1)
    # That two short texts share no word says little, so the shorter, the more the space decides.
    shares += (1 - shares) * 2 / (np.maximum(sizes, 1) + 1)
    latent = unit_length(vectors) * np.sqrt(shares, dtype=np.float32)[:, None]
    rest = np.sqrt(np.clip(1 - shares, 0, 1), dtype=np.float32) * known
    shards = [
        shard._replace(values=shard.values * shard.per_entry(rest[first : first + shard.height]))
        for shard, first in zip(exact.shards, exact.first_rows, strict=False)
    ]
    return Meanings(latent, SparseMatrix(shards, exact.width), as_terms, sizes == 1, known)
