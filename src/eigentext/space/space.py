"""The Space: an immutable model that turns text into vectors."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from eigentext.core import options
from eigentext.core.arrays import Array, Vectors, read_only, reciprocal, unit_length
from eigentext.core.files import StrPath
from eigentext.core.parallel import use_threads
from eigentext.errors import InputError, some_of, warn
from eigentext.linalg.products import times
from eigentext.linalg.topk import top_k
from eigentext.space.model import Model, load_model, write_model
from eigentext.space.settings import Settings
from eigentext.space.weighting import Weighted, weigh
from eigentext.text.analysis import Text
from eigentext.text.counting import Counts, count_terms


@dataclass(frozen=True, slots=True)
class Neighbor:
    """A term near a word or text. `score` is their cosine."""

    term: str
    score: float


class Space:
    """A semantic space: text analysis, a vocabulary, and a vector for each term.

    Example:
        >>> texts = ["car engine", "automobile engine", "apple pie", "pear pie"]
        >>> space = Space.train(texts, dims=2)
        >>> round(space.similarity("car", "automobile"), 2)
        1.0
        >>> space.encode(["a pie for the car"]).shape
        (1, 2)
    """

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def train(cls, texts: Iterable[Text], *, threads: int | None = None, **settings: Any) -> Self:
        """Learn a space from strings or lists of tokens, which are read once.

        The keywords are those of `Settings`, such as `dims` and `language`.
        """
        from eigentext.space.training import train_model

        with use_threads(threads):
            return cls(train_model(*count_for_training(texts, settings))[0])

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a saved space. The file holds only numbers and text, and is checked in full."""
        return cls(load_model(Path(path).expanduser()))

    def save(self, path: StrPath) -> None:
        write_model(self.model, Path(path).expanduser())

    @cached_property
    def settings(self) -> Settings:
        """With them, `count_terms` treats any text as the training texts were treated."""
        return self.model.settings.with_units(self.model.units)

    @property
    def dims(self) -> int:
        return len(self.model.singular_values)

    @property
    def vocabulary(self) -> list[str]:
        """The terms as people see them, commonest first, in the order of `term_vectors`."""
        return list(self.model.words)

    @property
    def term_vectors(self) -> Vectors:
        """U, of shape (terms, dims). Terms are compared after scaling by `term_scales`."""
        return read_only(self.model.vectors)

    @property
    def singular_values(self) -> Array:
        return read_only(self.model.singular_values)

    @cached_property
    def term_scales(self) -> Array:
        """The root of S. With S itself the first few dimensions drown what tells words apart."""
        return read_only(np.sqrt(self.model.singular_values))

    def __repr__(self) -> str:
        return f"<Space: {len(self.model.terms):,} terms, {self.dims} dimensions>"

    def encode(
        self, texts: Iterable[Text], *, language: str | None = None, threads: int | None = None
    ) -> Vectors:
        """Fold texts in: a float32 row for each, which is zero if it has no known word."""
        analysis = replace(self.settings, language=language) if language else self.settings
        analysis = analysis.with_units(self.model.units)
        with use_threads(threads):
            return self.project(count_terms(texts, analysis))

    def project(self, counts: Counts) -> Vectors:
        """`encode` for texts that are counted already."""
        return times(self.weigh(counts).matrix, self.model.vectors)

    def weigh(self, counts: Counts) -> Weighted:
        """Weighted rows with a column for each term of the space."""
        rows, weights = self.model.terms.find_all(counts.terms), self.model.weights
        known = counts.matrix.map(lambda shard: shard.renumbered(rows), len(weights))
        return weigh(known, self.settings.local_weight, weights)

    def similarity(self, first: Text, second: Text, *, dims: int | None = None) -> float:
        """How alike two words or texts are, from -1 to 1.

        It is 0, with a warning, if the space knows no word of either.
        """
        from eigentext.space.similarity import meanings

        counts = count_terms([first, second], self.settings)
        both = meanings(self, counts, dims)
        if not both.known.all():
            self._warn_unknown(counts)
        return both.of_two()

    def neighbors(self, text: Text, n: int = 10, *, dims: int | None = None) -> list[Neighbor]:
        """The n terms nearest a word or text, leaving out its own."""
        counts = count_terms([text], self.settings)
        own = self.model.terms.find_all(counts.terms)
        return self.terms_near(self._known_vectors(counts, dims)[0], n, exclude=own[own >= 0])

    def terms_near(self, vector: Vectors, n: int, exclude: Array | None = None) -> list[Neighbor]:
        """The n terms nearest an encoded text, in as many dimensions as the vector has."""
        options.check_count("n", n)
        scales = self.term_scales[: len(vector)]
        vectors = self.model.vectors[:, : len(vector)]
        whole = len(vector) == self.dims
        inverse_norms = self._inverse_term_norms if whole else inverse_scaled_norms(vectors, scales)
        scores = vectors @ (unit_length(vector * scales) * scales) * inverse_norms
        if exclude is not None:
            scores[exclude] = 0
        # A name of one word is a term twice over, and is listed once.
        words, copies = self.model.words, 3 if self.model.units else 1
        seen = (
            {words[row].lower() for row in exclude} if copies > 1 and exclude is not None else set()
        )
        found = []
        for row in top_k(scores, copies * n).tolist():
            if scores[row] > ROUNDING and (copies == 1 or words[row].lower() not in seen):
                seen.add(words[row].lower())
                found.append(Neighbor(words[row], min(float(scores[row]), 1.0)))
        return found[:n]

    def usable_dims(self, dims: int | None) -> int:
        """How many leading dimensions a request for `dims` gets."""
        if dims is None:
            return self.dims
        options.check_count("dims", dims)
        if dims > self.dims:
            warn(f"Using {self.dims} dimensions, not {dims}: the space has no more.")
        return min(dims, self.dims)

    def _known_vectors(self, counts: Counts, dims: int | None) -> Vectors:
        vectors = self.project(counts)[:, : self.usable_dims(dims)]
        if not vectors.any(axis=1).all():
            self._warn_unknown(counts)
        return vectors

    def _warn_unknown(self, counts: Counts) -> None:
        unknown = counts.words.take(np.flatnonzero(self.model.terms.find_all(counts.terms) < 0))
        cause = f": {some_of(list(unknown))}" if len(unknown) else "."
        warn(f"The space has no vector for this text{cause}")

    @cached_property
    def _inverse_term_norms(self) -> Array:
        return inverse_scaled_norms(self.model.vectors, self.term_scales)


ROUNDING = 1e-5  # a cosine this small is a float32's way of saying 0


def inverse_scaled_norms(vectors: Vectors, scales: Array) -> Array:
    return reciprocal(np.sqrt(np.einsum("ij,ij,j->i", vectors, vectors, scales * scales)))


def count_for_training(texts: Iterable[Text], keywords: dict[str, Any]) -> tuple[Counts, Settings]:
    """Count texts under the settings that `keywords` give. Lists of tokens switch on `tokens`."""
    settings = options.parse(Settings, keywords)
    if isinstance(texts, str | bytes | Path):
        raise InputError(
            "A space is trained on several texts, not on one string or path. "
            "For files, pass (document.text for document in eigentext.read(path))."
        )
    remaining = iter(texts)
    first = list(islice(remaining, 1))
    if first and not isinstance(first[0], str):
        settings = replace(settings, tokens=keywords.get("tokens", True))
    if settings.wants_units:
        from eigentext.prepare.units import count_with_units

        return count_with_units(([text] for text in chain(first, remaining)), settings), settings
    return count_terms(chain(first, remaining), settings), settings
