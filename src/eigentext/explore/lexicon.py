"""The terms of one state of a collection, by kind, and those near a concept."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.options import did_you_mean
from eigentext.errors import InputError
from eigentext.linalg.topk import top_k
from eigentext.search.concept import Concept
from eigentext.search.terms import new_terms
from eigentext.space.space import ROUNDING
from eigentext.space.weighting import OCCURRENCES, TEXTS
from eigentext.store.index import Index
from eigentext.text.units import MARK, PHRASE, kind_name, kind_of

WORD = "word"
_FIRST_BAND, _BAND_RATIO = 500, 4
_BLOCK = 20_000
_LEAST_OWN = 0.4  # occurrences in a text; those inside a name count for little


class Term(NamedTuple):
    """
    Attributes:
        vector: Of length 1, in the geometry of terms.
        similarity: Its cosine with what was asked for.
        rows: The passages that hold it.
        score: The similarity, lowered for a term of few passages.
    """

    term: str
    name: str
    vector: Vectors
    similarity: float
    rows: Array
    score: float

    @classmethod
    def of(cls, index: Index, term: str, name: str, vector: Vectors, cosine: float) -> "Term":
        rows, similarity = index.postings(term).rows, min(float(cosine), 1.0)
        # A rare term only repeats its passages' vectors, and a larger collection has more that
        # lie near by chance.
        doubt = max(math.log10(index.live_passages + 1) - 1, 1)
        score = similarity * len(rows) / (len(rows) + doubt)
        return cls(term, name, vector, similarity, rows, score)

    @property
    def kind(self) -> str:
        return kind_of(self.term)


def entity_kinds(index: Index, kind: str | None) -> tuple[str, ...]:
    """The one kind asked for, or all."""
    settings, units = index.space.settings, index.space.model.units
    if not units or not (settings.entities or settings.entity_lists):
        raise InputError("This collection has no entities. Run `eigentext rebuild --entities`.")
    if kind is None:
        return units.kinds
    if (name := kind_name(kind)) not in units.kinds:
        raise InputError(f"There is no kind of entity {kind!r}.{did_you_mean(name, units.kinds)}")
    return (name,)


def term_kinds(index: Index, kind: str | None) -> tuple[str, ...]:
    """Like `entity_kinds`, with words and phrases too."""
    units = index.space.model.units
    if kind is None:
        return WORD, PHRASE, *(units.kinds if units else ())
    return (kind,) if kind in (WORD, PHRASE) else entity_kinds(index, kind)


def rows_of_kinds(index: Index, kinds: Collection[str]) -> Array:
    """Rows of the space, commonest first."""
    terms = index.space.model.terms.strings
    found = [np.zeros(0, np.intp)]
    for kind in kinds:
        rows = np.arange(len(terms))
        if kind == WORD:
            rows = rows[terms.lines[terms.offsets[:-1]] != ord(MARK)]
            if (tallies := index.space.model.tallies) is not None:  # not the mere parts of names
                rows = rows[tallies[rows, OCCURRENCES] > _LEAST_OWN * tallies[rows, TEXTS]]
        else:
            for place, byte in enumerate(f"{MARK}{kind}:".encode()):
                rows = rows[terms.lines[terms.offsets[rows] + place] == byte]
        found.append(rows)
    return np.sort(np.concatenate(found))


def has_letters(name: str) -> bool:
    return any(map(str.isalpha, name))


def commonest_terms(index: Index, kinds: Collection[str], n: int) -> list[Term]:
    """The n live terms of these kinds that are in most documents. The score is that share."""
    model, (terms, words, vectors) = index.space.model, new_terms(index)
    named = [one for one in zip(terms, words, vectors, strict=True) if kind_of(one[0]) in kinds]
    rows = rows_of_kinds(index, kinds)[: _FIRST_BAND + 3 * n]
    known = model.terms.strings.take(rows), model.words.take(rows), term_vectors(index, rows)
    found = []
    for term, name, vector in [*zip(*known, strict=True), *named]:
        if len(passages := index.postings(term).rows):
            share = documents_in(index, passages) / len(index.live_keys)
            found.append(Term(term, name, unit_length(vector), 0.0, passages, share))
    return sorted(found, key=lambda term: -term.score)[:n]


def term_vectors(index: Index, rows: Array) -> Vectors:
    return unit_length(index.space.term_vectors[rows] * index.space.term_scales)


def terms_near(index: Index, concept: Concept, kinds: Collection[str], n: int) -> list[Term]:
    """The n live terms of these kinds with the best scores. No two have the same name."""
    rows = rows_of_kinds(index, kinds)
    blocks = np.split(rows, np.arange(_BLOCK, len(rows), _BLOCK))
    cosines = np.concatenate([concept.of_units(term_vectors(index, block)) for block in blocks])
    found = list(_new(index, concept, kinds, n))
    # Scores need the postings. Terms of like frequency keep their order, so each band is cut alone.
    start, stop = 0, _FIRST_BAND
    while start < len(rows):
        found += _best_alive(index, rows[start:stop], cosines[start:stop], n)
        start, stop = stop, stop * _BAND_RATIO
    by_name: dict[str, Term] = {}
    for term in sorted(found, key=lambda term: (term.kind == WORD, -term.score)):
        by_name.setdefault(term.name.casefold(), term)
    return sorted(by_name.values(), key=lambda term: -term.score)[:n]


def _best_alive(index: Index, rows: Array, cosines: Array, n: int) -> Iterator[Term]:
    model, left = index.space.model, 3 * n
    for place in np.argsort(-cosines, kind="stable"):
        if not left or cosines[place] <= ROUNDING:
            return
        row = rows[place]
        term, name = model.terms.strings[row], model.words[row]
        if has_letters(name) and len(index.postings(term).rows):
            left -= 1
            yield Term.of(index, term, name, term_vectors(index, row), cosines[place])


def _new(index: Index, concept: Concept, kinds: Collection[str], n: int) -> Iterator[Term]:
    terms, words, vectors = new_terms(index)
    vectors = unit_length(vectors)
    cosines = concept.of_units(vectors) * [kind_of(term) in kinds for term in terms]
    for place in top_k(cosines, 10 * n):
        if cosines[place] > ROUNDING:
            yield Term.of(index, terms[place], words[place], vectors[place], cosines[place])


def documents_in(index: Index, rows: Array) -> int:
    return len(np.unique(index.keys[rows]))
