"""Terms that are near in the space though no document has both, and what bridges them."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array
from eigentext.core.options import check_count
from eigentext.core.records import Records
from eigentext.errors import InputError
from eigentext.explore.entities import Focus
from eigentext.explore.evidence import spread
from eigentext.explore.lexicon import (
    has_letters,
    rows_of_kinds,
    term_kinds,
    term_vectors,
    terms_near,
)
from eigentext.search.clues import rarity
from eigentext.search.passages import postings_of, read_passages
from eigentext.search.query import Query
from eigentext.space.space import ROUNDING
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index
from eigentext.text.counting import count_terms
from eigentext.text.units import SENSE, kind_of, without_parts

BRIDGES = 5
_READ = 30  # passages of each side, in which bridges are looked for
_NEAREST = 400, 4000  # terms to try first, and at most
_SURVEYED = 3000  # the commonest terms, among which pairs are looked for without a query


@dataclass(frozen=True)
class Discovery:
    """Two terms that never meet. `score` is their cosine, and `bridges` occur with both."""

    first: str
    second: str
    kind: str
    score: float
    bridges: list[str]


def discover(
    docs: Collection, term: str | None = None, n: int = 10, *, kind: str | None = None
) -> Records[Discovery]:
    """What is nearest a word or name yet never in a document with it; or else the nearest pairs.

    `kind` is "word", "phrase" or a kind of entity.
    """
    check_count("n", n)
    with docs.store.snapshot() as (catalogue, index):
        kinds, bridges = term_kinds(index, kind), Bridges(catalogue, index)
        pairs = _around(catalogue, index, term, kinds, n) if term else _anywhere(index, kinds)
        return Records(
            Discovery(first, second, its_kind, score, bridges.between(one, other, first, second))
            for first, second, its_kind, score, one, other in islice(pairs, n)
        )


_Pair = tuple[str, str, str, float, Array, Array]  # as in `Discovery`, then the passages of each


def _around(
    catalogue: Catalogue, index: Index, name: str, kinds: tuple[str, ...], n: int
) -> Iterator[_Pair]:
    own = postings_of(catalogue, index, name).rows
    if not len(own):
        raise InputError(f"No document has {name!r}. Give a word or a name of the collection.")
    concept = Focus.of(catalogue, index, Query(name)).concept
    is_met = np.zeros(index.manifest.next_key, bool)
    is_met[index.keys[own]] = True
    for count in _NEAREST:
        near = terms_near(index, concept, kinds, max(count, n))
        # That a term of one passage has not met another says nothing, unless all are so rare.
        least = 2 if any(len(term.rows) > 1 for term in near) and len(index) > 50 else 1
        apart = [t for t in near if len(t.rows) >= least and not is_met[index.keys[t.rows]].any()]
        if len(apart) >= n or len(near) < count:
            break
    for term in sorted(apart[:n], key=lambda term: -term.similarity):
        yield name, term.name, term.kind, term.similarity, own, term.rows


def _anywhere(index: Index, kinds: tuple[str, ...]) -> Iterator[_Pair]:
    from scipy.sparse import csr_array

    model, rows = index.space.model, rows_of_kinds(index, kinds)[:_SURVEYED]
    terms, names = list(model.terms.strings.take(rows)), list(model.words.take(rows))
    passages = [index.postings(term).rows for term in terms]
    sizes = np.array(list(map(len, passages)), np.intp)
    keys = index.keys[np.concatenate([np.zeros(0, np.intp), *passages])]
    places = np.repeat(np.arange(len(rows)), sizes), keys
    documents = csr_array((np.ones(len(keys), bool), places), (len(rows), index.manifest.next_key))
    is_usable = (sizes > 0) & np.array(list(map(has_letters, names)), bool)
    vectors = term_vectors(index, rows) * is_usable[:, None]
    cosines = np.triu(vectors @ vectors.T, 1) * ~(documents @ documents.T).toarray()
    while (cosines > ROUNDING).any():
        one, other = np.unravel_index(cosines.argmax(), cosines.shape)
        if names[one].casefold() != names[other].casefold():
            score, kind = min(float(cosines[one, other]), 1.0), kind_of(terms[other])
            yield names[one], names[other], kind, score, passages[one], passages[other]
        cosines[[one, other]] = cosines[:, [one, other]] = 0  # or one cluster would fill the list


class Bridges:
    """Finds the terms that occur in the passages of two others."""

    def __init__(self, catalogue: Catalogue, index: Index) -> None:
        self._catalogue, self._index = catalogue, index
        self._seen: dict[bytes, dict[str, tuple[str, float]]] = {}

    def between(self, one: Array, other: Array, *names: str) -> list[str]:
        index, first, second = self._index, self._terms_in(one), self._terms_in(other)
        own = {word.term for name in names for word in index.space.settings.words(name)}
        shares = {term: first[term][1] * second[term][1] for term in first if term in second}
        scores = {
            term: shares[term] ** 0.5 * rarity(len(index.postings(term).rows), index.live_passages)
            for term in nlargest(40 * BRIDGES, shares, key=shares.__getitem__)
            if term not in own and kind_of(term) != SENSE
        }
        best = [first[term][0] for term in sorted(scores, key=lambda term: -scores[term])]
        return without_parts(list(filter(has_letters, best))[: 3 * BRIDGES])[:BRIDGES]

    def _terms_in(self, rows: Array) -> dict[str, tuple[str, float]]:
        """How each term of some passages is shown, and the share of them that it is in."""
        rows = spread(rows, _READ)
        if (key := rows.tobytes()) not in self._seen:
            texts = [passage.text for passage in read_passages(self._catalogue, self._index, rows)]
            counts = count_terms(texts, self._index.space.settings)
            shares = (counts.matrix.column_sizes() / len(rows)).tolist()
            self._seen[key] = dict(
                zip(counts.terms, zip(counts.words, shares, strict=True), strict=True)
            )
        return self._seen[key]
