"""How well a space places words, by pairs known to be related or rated by people."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.parallel import slices, use_threads
from eigentext.errors import InputError
from eigentext.readers.tables import read_table
from eigentext.space.space import Space, inverse_scaled_norms
from eigentext.text.counting import count_terms

Pair = tuple[str, str]
_FIRST = ("first", "word1", "word_1", "term1", "a", "word", "term")
_SECOND = ("second", "word2", "word_2", "term2", "b", "related")
_RATING = ("score", "rating", "similarity", "human", "mean", "human_(mean)")


@dataclass(frozen=True)
class WordScore:
    """
    Attributes:
        measure: "mrr" or "spearman".
        known: How many of the pairs have both words in the space. The others count as misses.
    """

    measure: str
    score: float
    pairs: int
    known: int


def evaluate_pairs(space: Space, pairs: Any, *, dims: int | None = None) -> WordScore:
    """The mean reciprocal rank of each pair's second term among the neighbours of its first.

    `pairs` is pairs of words, or a table of them.
    """
    ranks = reciprocal_ranks(space, read_pairs(pairs), space.usable_dims(dims))
    return WordScore("mrr", float(ranks.mean()), len(ranks), int(np.count_nonzero(ranks)))


def evaluate_ratings(space: Space, rated: Any, *, dims: int | None = None) -> WordScore:
    """Spearman's correlation with people's ratings: triples (word, word, rating), or a table."""
    from scipy.stats import spearmanr

    rows = _rows(rated, with_rating=True)
    first, second = (
        _term_vectors(space, [row[i] for row in rows], space.usable_dims(dims)) for i in (0, 1)
    )
    cosines, ratings = np.sum(first * second, axis=1), np.array([row[2] for row in rows], float)
    if np.ptp(cosines) == 0 or np.ptp(ratings) == 0:
        raise InputError("A correlation needs pairs that the space knows, with different ratings.")
    known = np.count_nonzero(first.any(axis=1) & second.any(axis=1))
    return WordScore(
        "spearman", float(spearmanr(cosines, ratings).statistic), len(rows), int(known)
    )


def read_pairs(pairs: Any) -> list[Pair]:
    return [(row[0], row[1]) for row in _rows(pairs, with_rating=False)]


def reciprocal_ranks(space: Space, pairs: list[Pair], dims: int) -> Array:
    """1 / rank for each pair, or 0 if the space lacks either word."""
    firsts, seconds = ([pair[i] for pair in pairs] for i in (0, 1))
    first, second = _term_vectors(space, firsts, dims), _term_vectors(space, seconds, dims)
    vectors, scales = space.term_vectors[:, :dims], space.term_scales[:dims]
    inverse_norms = inverse_scaled_norms(vectors, scales)
    targets, ranks = np.sum(first * second, axis=1), np.zeros(len(pairs))
    for part in slices(len(pairs), 64):
        cosines = (first[part] * scales) @ vectors.T * inverse_norms
        for row, pair in zip(cosines, pairs[part], strict=True):
            own = space.model.terms.find_all(count_terms(pair, space.settings).terms)
            row[own[own >= 0]] = -1
        ranks[part] = 1 + np.sum(
            cosines > targets[part, None] - 1e-6, axis=1
        )  # a tie counts against
    return np.where(first.any(axis=1) & second.any(axis=1), 1 / ranks, 0)


def _term_vectors(space: Space, words: list[str], dims: int) -> Vectors:
    with use_threads():
        return unit_length(space.encode(words)[:, :dims] * space.term_scales[:dims])


def _rows(source: Iterable[Any] | str | PathLike[str], with_rating: bool) -> list[tuple[Any, ...]]:
    if isinstance(source, str | PathLike):
        table = read_table(
            source, names=_FIRST + _SECOND + _RATING, headerless=("first", "second", "score")
        )
        if len(table.columns) < 2 + with_rating:
            raise InputError(
                f"{source} needs columns for two words{' and a rating' * with_rating}."
            )
        usual = zip((_FIRST, _SECOND, _RATING), table.columns, strict=False)
        names = [table.find(*options) or by_place for options, by_place in usual]
        words = [table.texts(name, required=True) for name in names[:2]]
        source = zip(*words, *([table.numbers(names[2])] if with_rating else []), strict=True)
    rows = [tuple(row) for row in source]
    if not rows or any(len(row) < 2 + with_rating for row in rows):
        raise InputError(f"Expected pairs of words{', each with a rating' * with_rating}.")
    return rows
