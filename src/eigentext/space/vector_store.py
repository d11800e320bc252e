"""Named vectors that can be searched by any scoring function, and read from or written to files."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import numpy as np

from eigentext.core import options
from eigentext.core.arrays import Array, Vectors, read_only, reciprocal, row_norms, unit_length
from eigentext.core.files import StrPath
from eigentext.core.parallel import slices
from eigentext.core.records import Records
from eigentext.core.strings import StringIndex
from eigentext.errors import InputError, NotFoundError, plural
from eigentext.linalg.topk import top_k
from eigentext.space.interchange.formats import Format, VectorFormat, format_named
from eigentext.space.interchange.naming import settings_for, terms_and_words
from eigentext.space.model import Model
from eigentext.space.space import Space
from eigentext.text.analysis import Analysis

Scorer = Callable[[Vectors], Array]

_BLOCK_ROWS = 8192


@dataclass(frozen=True, slots=True)
class Match:
    """A vector's name, and the score that a search gave it."""

    name: str
    score: float


class VectorStore:
    """Names with a vector each: a space's terms, a collection's documents, or another tool's.

    Example:
        >>> store = VectorStore(["east", "north"], [[1, 0], [0, 1]])
        >>> store.search([0, 2], n=1)
        [Match(name='north', score=1.0)]
        >>> store.search(lambda vectors: -vectors[:, 1], n=1)[0].name
        'east'
    """

    def __init__(self, names: Iterable[str], vectors: Any) -> None:
        self.names = [str(name) for name in names]
        self.vectors: Vectors = read_only(np.ascontiguousarray(vectors, np.float32))
        if self.vectors.ndim != 2 or len(self.vectors) != len(self.names):
            raise InputError(
                f"Expected a row for each of {plural(len(self.names), 'name')}, "
                f"but the vectors have the shape {self.vectors.shape}."
            )
        if not np.isfinite(self.vectors).all():
            raise InputError("The vectors hold NaN or infinity.")

    @classmethod
    def of_terms(cls, space: Space) -> Self:
        """A space's terms, scaled so that their cosines are those of `Space.neighbors`."""
        return cls(space.vocabulary, space.term_vectors * space.term_scales)

    @classmethod
    def read(cls, path: StrPath) -> Self:
        """Read a file of word2vec, GloVe, Semantic Vectors or NumPy, whichever it is."""
        from eigentext.space.interchange.vector_files import read_vectors

        return cls(*read_vectors(Path(path).expanduser()))

    def write(self, path: StrPath, format: Format | None = None) -> None:
        """`format` can be left out for the extensions .vec and .npz."""
        from eigentext.space.interchange.vector_files import write_vectors

        path = Path(path).expanduser()
        chosen = format or format_named(path)
        options.check_choice("format", chosen, VectorFormat)
        write_vectors(path, self.names, self.vectors, cast(VectorFormat, chosen))

    def to_space(self, **analysis: Any) -> Space:
        """A space with these as its term vectors. The keywords are those of `Analysis`."""
        if unusable := set(analysis) - set(options.names_of(Analysis)):
            raise InputError(f"Ready vectors are not trained, so {min(unusable)} cannot be set.")
        dims = self.vectors.shape[1]
        if not self.vectors.size:
            raise InputError("There are no vectors to make a space of.")
        settings = settings_for(self.names, {**analysis, "dims": dims, "global_weight": "none"})
        terms, words = terms_and_words(self.names, settings)
        # In a text each word counts alike, however long its vector, unless that is nearly zero.
        lengths = row_norms(self.vectors)
        least = np.quantile(lengths[lengths > 0], 0.05) if lengths.any() else 1
        weights = (least / np.maximum(lengths, least)).astype(np.float32)
        values = np.ones(dims, np.float32)
        return Space(
            Model(settings, StringIndex(terms), words, weights, self.vectors, values, 0, 0.0)
        )

    def search(
        self, query: Scorer | Any, n: int = 10, *, exclude: Iterable[str] = ()
    ) -> Records[Match]:
        """The n best names.

        Args:
            query: A name; a vector, from this or any store with the same dimensions, to rank by
                cosine; or a function that is given rows of length 1 and returns a score for each.
            exclude: Names to leave out. A name given as the query always is.
        """
        options.check_count("n", n)
        left_out = {*exclude, query} if isinstance(query, str) else set(exclude)
        if callable(query):
            scores = self._scores_by(query)
        else:
            vector = self[query] if isinstance(query, str) else np.asarray(query, np.float32)
            if vector.shape != self.vectors.shape[1:]:
                raise InputError(
                    f"The query has the shape {vector.shape}, but these vectors have "
                    f"{plural(self.vectors.shape[1], 'dimension')}."
                )
            scores = (self.vectors @ unit_length(vector) * self._inverse_norms).clip(-1, 1)
        best = top_k(np.where(np.isnan(scores), -np.inf, scores), n + len(left_out)).tolist()
        matches = (Match(self.names[row], float(scores[row])) for row in best)
        return Records([match for match in matches if match.name not in left_out][:n])

    def _scores_by(self, scorer: Scorer) -> Array:
        scores = np.empty(len(self))
        for rows in slices(len(self), _BLOCK_ROWS):
            block = np.asarray(scorer(self.vectors[rows] * self._inverse_norms[rows, None]))
            if block.shape != scores[rows].shape:
                raise InputError(
                    "A scoring function takes many rows, and returns a score for each."
                )
            scores[rows] = block
        return scores

    def __getitem__(self, name: str) -> Vectors:
        if name not in self._rows:
            raise NotFoundError(f"There is no vector named {name!r}.")
        vector: Vectors = self.vectors[self._rows[name]]
        return vector

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<VectorStore: {len(self):,} vectors, {self.vectors.shape[1]} dimensions>"

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in reversed(list(enumerate(self.names)))}

    @cached_property
    def _inverse_norms(self) -> Array:
        return reciprocal(row_norms(self.vectors))
