"""What the index knows of a query's parts: where each occurs, and its vector."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from eigentext.core.arrays import Vectors, reciprocal, row_norms
from eigentext.space.weighting import entropy, idf, local_weights
from eigentext.store.index import Index, Postings
from eigentext.text.counting import Counts, count_terms
from eigentext.text.units import MARK, SENSE, kind_of

_SHORT = 2000  # characters
_MOST_FOLDED = 4000  # passages; an even sample of this many fixes a direction well enough


class Clue(NamedTuple):
    """A term, phrase or pattern of a query.

    Attributes:
        term: Its key in the lexicon. Empty for a phrase or pattern.
        word: How people see it.
        weight: Its BM25 weight: how often the query has it, times its IDF.
        in_space: Whether the space has a vector of its own for it.
    """

    term: str
    word: str
    weight: float
    postings: Postings
    in_space: bool = False


class Bag(NamedTuple):
    """Clues that count together, and the weighted sum of their vectors."""

    clues: list[Clue]
    vector: Vectors


def bags_of(index: Index, counts: Counts) -> Iterator[Bag]:
    """A bag for each counted text. Words that the space lacks are folded in from the collection."""
    space = index.space
    weighted = space.weigh(counts)
    vectors = space.project(counts, weighted) * reciprocal(weighted.scales)[:, None]
    in_space = (space.rows_of(counts.terms) >= 0).tolist()
    terms, words, rows = list(counts.terms), list(counts.words), iter(vectors)
    for shard in counts.for_keywords().matrix.shards:
        offsets, columns, repeats = (array.tolist() for array in shard)
        for row in range(shard.height):
            entries = range(offsets[row], offsets[row + 1])
            parts = (
                (terms[columns[i]], words[columns[i]], repeats[i], in_space[columns[i]])
                for i in entries
            )
            yield _bag(index, parts, next(rows))


def bag_of(index: Index, text: str) -> Bag:
    """`bags_of` for one text. Setting up a matrix would take most of a short query's time."""
    space, settings = index.space, index.space.settings
    if len(text) > _SHORT or settings.units or settings.keeps_order or space.languages:
        return next(bags_of(index, count_terms([text], settings)))
    spellings: dict[str, list[str]] = {}
    for term, start, end in settings.words(text):
        if term:
            spellings.setdefault(term, []).append(text[start:end])
    rows = np.array([space.model.terms.find(term) for term in spellings], np.intp)
    counts = np.array([len(found) for found in spellings.values()], np.float32)
    known = rows[rows >= 0]
    weights = local_weights(settings.local_weight, counts[rows >= 0]) * space.model.weights[known]
    words = (settings.display(max(found, key=found.count)) for found in spellings.values())
    parts = zip(spellings, words, counts.tolist(), (rows >= 0).tolist(), strict=True)
    return _bag(index, parts, weights @ space.term_vectors[known])


def _bag(index: Index, parts: Iterable[tuple[str, str, float, bool]], vector: Vectors) -> Bag:
    """From terms with their words and counts, and the vector of those that are in the space."""
    clues, most_passages = [], index.space.settings.max_share * index.live_passages
    for term, word, count, in_space in parts:
        postings = index.postings(term)
        if _adds_to_words(term, postings):
            weight = count * rarity(postings.size, index.live_passages)
            clues.append(Clue(term, word, weight, postings, in_space))
        if not in_space and 0 < postings.size <= most_passages:
            vector += _weighted_vector(index, postings, count)
    return Bag(clues, vector)


def _adds_to_words(term: str, postings: Postings) -> bool:
    """A name of one word must not favour the passages that have it alone over "John Kennedy"."""
    if not term.startswith(MARK):
        return True
    return postings.size > 0 and (" " in term or kind_of(term) == SENSE)


def bag_at(index: Index, word: str, postings: Postings) -> Bag:
    """A phrase, pattern or field value as if it had been a term, given where it occurs."""
    clue = Clue("", word, rarity(postings.size, index.live_passages), postings)
    return Bag([clue], _weighted_vector(index, postings, 1))


def fold_in(index: Index, postings: Postings) -> Vectors:
    """The row of U that a term would have: a'V / S, where a is its weighted column."""
    space = index.space
    step = postings.size // _MOST_FOLDED + 1
    rows, counts = postings.rows[::step], postings.counts[::step]
    column = local_weights(space.settings.local_weight, counts) * index.scales[rows]
    # S is for as many texts as the space was trained on.
    scale = (
        step
        * global_weight(index, postings)
        * min(1, space.model.texts / max(index.live_passages, 1))
    )
    vector: Vectors = column @ index.vectors(rows) * scale * reciprocal(space.singular_values**2)
    return vector / max(float(row_norms(vector)), 1.0)  # no row of U is longer than 1


def _weighted_vector(index: Index, postings: Postings, count: float) -> Vectors:
    if not postings.size:
        return np.zeros(index.space.dims, np.float32)
    local = float(local_weights(index.space.settings.local_weight, np.array(count)))
    return local * global_weight(index, postings) * fold_in(index, postings)


def global_weight(index: Index, postings: Postings) -> float:
    kind, counts = index.space.settings.global_weight, postings.counts
    if kind == "entropy":
        return float(entropy(counts.sum(), counts @ np.log(counts), index.live_passages))
    return rarity(postings.size, index.live_passages) if kind == "idf" else 1.0


def rarity(frequency: Any, passages: int) -> float:
    return float(idf(frequency, passages))
