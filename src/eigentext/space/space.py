"""The Space: an immutable model that turns text into vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from eigentext.core import options
from eigentext.core.arrays import Array, Vectors, read_only, reciprocal, unit_length
from eigentext.core.files import StrPath
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.core.resources import taking_resources
from eigentext.core.sparse import SparseMatrix
from eigentext.core.strings import Strings
from eigentext.errors import InputError, some_of, warn
from eigentext.linalg.products import times, times_in_blocks
from eigentext.linalg.topk import top_k
from eigentext.space.lookalikes import Lookalikes
from eigentext.space.model import Model, load_model, write_model
from eigentext.space.settings import Settings
from eigentext.space.weighting import Weighted, weigh
from eigentext.text.analysis import Text, check_several
from eigentext.text.counting import Counts, count_terms
from eigentext.text.languages import language_named

if TYPE_CHECKING:
    from eigentext.space.interchange.ready_counts import Vocabulary
    from eigentext.space.parallel_texts import ParallelSource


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

        The keywords are those of `Settings`, such as `dims` and `language`, and of `Resources`.
        """
        from eigentext.space.training import train_model

        with taking_resources(settings), use_threads(threads):
            return cls(train_model(*count_for_training(texts, settings))[0])

    @classmethod
    def train_parallel(
        cls,
        source: "ParallelSource",
        *,
        languages: Sequence[str] | None = None,
        threads: int | None = None,
        **settings: Any,
    ) -> Self:
        """Learn one space for several languages from texts and their translations.

        Args:
            source: Dicts such as {"en": ..., "fr": ...}, a table with a column per language, or
                a line-aligned file or a folder for each language.
            languages: The columns to use, or the language of each file or folder.
        """
        from eigentext.space.cross_language import train_cross_language
        from eigentext.space.parallel_texts import read_parallel

        with use_threads(threads):
            return cls(train_cross_language(read_parallel(source, languages), settings))

    @classmethod
    def from_counts(
        cls, counts: Any, vocabulary: "Vocabulary", *, threads: int | None = None, **settings: Any
    ) -> Self:
        """Learn a space from a matrix with a row per text, or from a gensim corpus.

        `vocabulary` names the columns: a list, a gensim `Dictionary` or a `vocabulary_`.
        """
        from eigentext.space.interchange.naming import settings_for
        from eigentext.space.interchange.ready_counts import as_counts, listed
        from eigentext.space.training import train_model

        words = listed(vocabulary)
        # Repeats are known by the order of their words, which counts have lost.
        chosen = settings_for(words, {"stop_words": (), **settings, "discount_repeats": False})
        with use_threads(threads):
            return cls(train_model(as_counts(counts, words, chosen), chosen)[0])

    def updated(self, texts: Iterable[Text], *, threads: int | None = None) -> Self:
        """A new space that has learned from these texts too. The earlier ones are not needed."""
        from eigentext.space.updating import updated

        with use_threads(threads):
            return type(self)(updated(self.model, count_terms(texts, self.settings)))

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

    @property
    def raw_sums(self) -> Vectors:
        """In random indexing, each term's sum of index vectors, before it is given length 1."""
        if self.model.lengths is None:
            raise InputError("Only random and positional spaces of one cycle have raw sums.")
        sums: Vectors = self.model.vectors * self.model.lengths[:, None]
        return sums

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages of a space trained on translations. Any other space has none here."""
        return self.model.languages

    def language_number(self, language: str) -> int:
        """A language's place in `languages`, where it may be under its code or its name."""
        for label in (str, language_named):
            if label(language) and label(language) in (labels := [*map(label, self.languages)]):
                return labels.index(label(language))
        raise InputError(
            f"The space has no language {language!r}, only {', '.join(self.languages)}."
        )

    def __repr__(self) -> str:
        return f"<Space: {len(self.model.terms):,} terms, {self.dims} dimensions>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in ("store", "space", "search", "saved"):  # what features ask a collection for
                raise AttributeError("This needs a Collection. A Space holds no documents.")
            return object.__getattribute__(self, name)

    def encode(
        self, texts: Iterable[Text], *, language: str | None = None, threads: int | None = None
    ) -> Vectors:
        """Fold texts in: a float32 row for each, which is zero if it has no known word.

        `language` picks the stop list and stemmer. A space of several languages does not need it.
        """
        analysis = self.settings
        if language and self.languages:
            self.language_number(language)
        elif language:
            analysis = replace(analysis, language=language).with_units(self.model.units)
        with use_threads(threads):
            return self.project(count_terms(texts, analysis))

    def encode_counts(self, counts: Any, vocabulary: "Vocabulary") -> Vectors:
        """`encode` for counts in any form that `from_counts` takes."""
        from eigentext.space.interchange.ready_counts import as_counts, listed

        with use_threads():
            return self.project(as_counts(counts, listed(vocabulary), self.settings))

    def project(self, counts: Counts, weighted: Weighted | None = None) -> Vectors:
        """`encode` for texts that are counted, and perhaps weighted, already."""
        vectors = times((weighted or self.weigh(counts)).matrix, self.model.vectors)
        if counts.sequence is None or self.settings.order == "none":
            return vectors
        from eigentext.space.word_order import add_order

        rows = self.rows_of(counts.terms)
        add_order(vectors, counts, np.where(rows < 0, 0, self.model.weights[rows]), self.settings)
        return vectors

    def project_in_blocks(self, counts: Counts, weighted: Weighted) -> Iterable[Vectors]:
        """The rows of `project`, never all in memory at once unless word order counts."""
        if counts.sequence is not None:
            return [self.project(counts, weighted)]
        return times_in_blocks(weighted.matrix, self.model.vectors)

    def weigh(self, counts: Counts) -> Weighted:
        """Weighted rows with a column for each term of the space."""
        rows = self.rows_of(counts.terms)
        return weigh(counts.matrix, self.settings.local_weight, self.model.weights, rows)

    def known_counts(self, counts: Counts) -> SparseMatrix:
        rows = self.rows_of(counts.terms)
        return counts.matrix.map(lambda shard: shard.renumbered(rows), len(self.model.weights))

    def rows_of(self, terms: Strings) -> Array:
        """Each term's row, or -1. With several languages, a look-alike does for a stem."""
        rows = self.model.terms.find_all(terms)
        if self.languages and len(unknown := np.flatnonzero(rows < 0)):
            rows[unknown] = [*map(self._lookalikes.row_of, terms.take(unknown))]
        return rows

    def similarity(self, first: Text, second: Text, *, dims: int | None = None) -> float:
        """How alike two words or texts are, from -1 to 1.

        It is 0, with a warning, if the space knows no word of either.
        """
        from eigentext.space.similarity import meanings

        counts = count_terms([first, second], self.settings)
        both = meanings(self, counts, dims)
        if not both.known.all():
            self._warn_unknown(counts)
        return float(both.pairs(np.array([0]), np.array([1]))[0])

    def neighbors(self, text: Text, n: int = 10, *, dims: int | None = None) -> Records[Neighbor]:
        """The n terms nearest a word or text, leaving out its own."""
        counts = count_terms([text], self.settings)
        own = self.rows_of(counts.terms)
        return self.terms_near(self._known_vectors(counts, dims)[0], n, exclude=own[own >= 0])

    def terms_near(
        self, vector: Vectors, n: int, exclude: Array | None = None
    ) -> Records[Neighbor]:
        """The n terms nearest an encoded text, in as many dimensions as the vector has."""
        options.check_count("n", n)
        scales = self.term_scales[: len(vector)]
        vectors = self.model.vectors[:, : len(vector)]
        whole = len(vector) == self.dims
        inverse_norms = self.inverse_term_norms if whole else inverse_scaled_norms(vectors, scales)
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
        return Records(found[:n])

    def usable_dims(self, dims: int | None) -> int:
        """How many leading dimensions a request for `dims` gets."""
        if dims is None:
            return self.dims
        options.check_count("dims", dims)
        if dims > self.dims:
            warn(f"Using {self.dims} dimensions, not {dims}: the space has no more.")
        return min(dims, self.dims)

    def known_vectors(self, texts: Iterable[Text]) -> Vectors:
        """`encode`, with a warning if a text has no vector."""
        return self._known_vectors(count_terms(texts, self.settings), None)

    def _known_vectors(self, counts: Counts, dims: int | None) -> Vectors:
        vectors = self.project(counts)[:, : self.usable_dims(dims)]
        if not vectors.any(axis=1).all():
            self._warn_unknown(counts)
        return vectors

    def _warn_unknown(self, counts: Counts) -> None:
        unknown = counts.words.take(np.flatnonzero(self.rows_of(counts.terms) < 0))
        cause = f": {some_of(list(unknown))}" if len(unknown) else "."
        warn(f"The space has no vector for this text{cause}")

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self.model.terms.strings)

    @cached_property
    def inverse_term_norms(self) -> Array:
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
    check_several(texts)
    if settings.field_terms:
        raise InputError("Plain texts have no fields. Give field_terms to Collection.build.")
    remaining = iter(texts)
    first = list(islice(remaining, 1))
    if first and not isinstance(first[0], str):
        settings = replace(settings, tokens=keywords.get("tokens", True))
    if settings.wants_units:
        from eigentext.prepare.units import count_with_units

        return count_with_units(([text] for text in chain(first, remaining)), settings), settings
    return count_terms(chain(first, remaining), settings), settings
