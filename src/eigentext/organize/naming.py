"""Choosing the words that name a group of documents."""

from typing import Any

import numpy as np

from eigentext.core.arrays import Array
from eigentext.linalg.topk import top_k
from eigentext.space.space import Space

_TERMS = 10


def term_shares(terms: Any, rows: Array) -> Array:
    """For each term, the share of these rows that have it."""
    return np.bincount(terms[rows].indices, minlength=terms.shape[1]) / len(rows)


def telling_terms(space: Space, inside: Array, outside: Array) -> list[str]:
    """The words that are common in a group and commoner than outside it, given their shares."""
    columns = np.flatnonzero(inside)
    own, others = inside[columns], outside[columns]
    scores = own * np.log((own + 0.02) / (others + 0.02)) * space.model.weights[columns]
    best = columns[top_k(scores, 3 * _TERMS)]
    return readable_first([space.model.words[column] for column in best])[:_TERMS]


def readable_first(words: list[str]) -> list[str]:
    """Numbers and single letters go last. A name of one word, which is two terms, comes once."""
    distinct: dict[str, str] = {}
    for word in words:
        distinct[word.casefold()] = min(word, distinct.get(word.casefold(), word))
    words = list(distinct.values())
    return sorted(words, key=lambda word: not any(map(str.isalpha, word)) or len(word.encode()) < 2)


def name_of(terms: list[str]) -> str:
    return ", ".join(terms[:3])
