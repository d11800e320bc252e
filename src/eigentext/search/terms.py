"""Queries whose answer is terms: words of the space, words new to it, or the values of a field."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, Vectors, reciprocal, unit_length
from eigentext.core.options import check_count
from eigentext.core.records import Records
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.linalg.products import times
from eigentext.linalg.topk import top_k
from eigentext.search.concept import Concept
from eigentext.search.plan import Plan
from eigentext.search.query import Query
from eigentext.space.space import ROUNDING, Neighbor, inverse_scaled_norms
from eigentext.space.weighting import local_weights
from eigentext.store.catalogue import Catalogue
from eigentext.store.fields import column
from eigentext.store.index import Index
from eigentext.store.store import Store
from eigentext.text.units import is_entity

_MOST_NEW_TERMS = 50_000  # from one segment; the commonest are kept


class Terms(Records[Neighbor]):
    """Terms, nearest first. `unknown_terms` are the query's words that the collection lacks."""

    def __init__(self, terms: Iterable[Neighbor], unknown_terms: list[str]) -> None:
        super().__init__(terms)
        self.unknown_terms = unknown_terms


class _Folded(NamedTuple):
    """Terms with no row in the space, and the scaled rows that they would have, up to length."""

    terms: list[str]
    words: list[str]
    vectors: Vectors


def nearest_terms(store: Store, query: Query, n: int, field: str | None, dims: int | None) -> Terms:
    check_count("n", n)
    with store.snapshot() as (catalogue, index):
        plan = Plan.of_query(catalogue, index, query)
        concept = plan.concept(index.space.term_scales[: index.space.usable_dims(dims)])
        folded = new_terms(index) if field is None else _field_values(catalogue, index, field)
    own = {clue.term or clue.word.casefold() for clue in plan.asked}
    scores = concept.of_units(unit_length(folded.vectors[:, : concept.directions.shape[1]]))
    found = [(folded.terms[i], folded.words[i], scores[i]) for i in top_k(scores, n + len(own))]
    if field is None:
        found += _from_space(index, concept, 3 * (n + len(own)))
    found.sort(key=lambda entry: -entry[2])
    nearest = [
        Neighbor(word, min(float(score), 1.0))
        for term, word, score in found
        if score > ROUNDING and term not in own
    ]
    if field is None and index.space.model.units:  # a name of one word is a term twice over
        seen: dict[str, Neighbor | None] = {clue.word.casefold(): None for clue in plan.asked}
        nearest = [near for near in nearest if seen.setdefault(near.term.casefold(), near) is near]
    unknown = [clue.word for clue in plan.asked if not (clue.in_space or len(clue.postings.rows))]
    return Terms(nearest[:n], list(dict.fromkeys(unknown)))


def _from_space(index: Index, concept: Concept, n: int) -> list[tuple[str, str, float]]:
    model, dims = index.space.model, concept.directions.shape[1]
    vectors, scales = model.vectors[:, :dims], index.space.term_scales[:dims]
    if ("term norms", dims) not in index.memo:
        index.memo["term norms", dims] = inverse_scaled_norms(vectors, scales)
    cosines = (concept.directions * scales) @ vectors.T * index.memo["term norms", dims]
    scores = concept.nearness(cosines.T)
    return [(model.terms.strings[row], model.words[row], scores[row]) for row in top_k(scores, n)]


def new_terms(index: Index) -> _Folded:
    """Words that the space was not trained on, and that occur in two passages or more.

    Entities count from one passage, as they do in the space.
    """
    if "new terms" in index.memo:
        cached: _Folded = index.memo["new terms"]
        return cached
    manifest, space = index.manifest, index.space
    new_from = 0 if manifest.origin == "supplied" else manifest.trained_below
    words: dict[str, str] = {}
    for segment in index.segments:
        if segment.passages.keys[-1] >= new_from:
            offsets, rows, _ = segment.postings
            is_new = segment.passages.keys[rows[offsets[1:] - 1]] >= new_from
            outside = np.flatnonzero(
                is_new & (space.model.terms.find_all(segment.terms.strings) < 0)
            )
            chosen = outside[top_k(np.diff(offsets)[outside], _MOST_NEW_TERMS)]
            words.update(
                zip(segment.terms.strings.take(chosen), segment.words.take(chosen), strict=True)
            )
    postings = {
        term: found
        for term in words
        if len((found := index.postings(term)).rows) > (0 if is_entity(term) else 1)
    }
    rows = np.concatenate([np.zeros(0, np.intp), *(found.rows for found in postings.values())])
    counts = np.concatenate(
        [np.zeros(0, np.float32), *(found.counts for found in postings.values())]
    )
    owners = np.repeat(np.arange(len(postings)), [len(found.rows) for found in postings.values()])
    vectors = _fold_in_all(index, owners, rows, counts, len(postings))
    index.memo["new terms"] = folded = _Folded(
        list(postings), [words[t] for t in postings], vectors
    )
    return folded


def _field_values(catalogue: Catalogue, index: Index, field: str) -> _Folded:
    values = column(catalogue, index, field)
    firsts, stops = index.keys.searchsorted(values.keys), index.keys.searchsorted(values.keys + 1)
    sizes = stops - firsts
    rows = np.repeat(firsts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    owners = np.repeat(values.codes, sizes)
    vectors = _fold_in_all(index, owners, rows, np.ones(len(rows), np.float32), len(values.values))
    words = list(map(str, values.values))
    return _Folded([f"{field}:{word}".casefold() for word in words], words, vectors)


def _fold_in_all(index: Index, owners: Array, rows: Array, counts: Array, terms: int) -> Vectors:
    """`clues.fold_in` for many terms at once, given each occurrence's term, passage and count."""
    weights = local_weights(index.space.settings.local_weight, counts) * index.scales[rows]
    order = np.argsort(owners, kind="stable")
    used, columns = np.unique(rows[order], return_inverse=True)
    shard = Shard(
        owners[order].searchsorted(np.arange(terms + 1)), columns.astype(np.uint32), weights[order]
    )
    sums = times(SparseMatrix(shard.split(), len(used)), index.vectors(used))
    scaled: Vectors = sums * reciprocal(index.space.singular_values**2) * index.space.term_scales
    return scaled
