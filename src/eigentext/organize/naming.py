"""Choosing the words that name a group of documents."""

from collections.abc import Sequence

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Vectors
from eigentext.document import indexed_text
from eigentext.linalg.topk import top_k
from eigentext.text.counting import count_terms

_TERMS = 10
_CHARACTERS = 3000  # of each document


def telling_terms(
    docs: Collection, groups: Sequence[Sequence[str]], directions: Sequence[Vectors]
) -> list[list[str]]:
    """For each group of ids, the words in its documents that lie furthest along its direction.

    A word counts for more the more of those documents have it, so one odd document names nothing.
    """
    ids = list(dict.fromkeys(id for group in groups for id in group))
    if not ids:
        return []
    with docs.store.snapshot() as (catalogue, index):
        space = index.space
        stored = (next(catalogue.texts_of([key])) for key in catalogue.keys_of(ids))
        texts = (indexed_text(title, text, 0, _CHARACTERS) for title, text in stored)
        matrix = space.weigh(count_terms(texts, space.settings)).matrix
    rows = (row for s in matrix.shards for row in np.split(s.columns, s.offsets[1:-1]))
    columns_of = dict(zip(ids, rows, strict=True))
    names = []
    for group, direction in zip(groups, directions, strict=True):
        columns = np.concatenate([columns_of[id] for id in group])
        columns, documents = np.unique(columns, return_counts=True)
        scores = space.model.vectors[columns] @ direction * np.sqrt(documents)
        words = [space.model.words[column] for column in columns[top_k(scores, 3 * _TERMS)]]
        names.append(readable_first(words)[:_TERMS])
    return names


def readable_first(words: list[str]) -> list[str]:
    """Numbers and single letters go last."""
    return sorted(words, key=lambda word: not any(map(str.isalpha, word)) or len(word.encode()) < 2)


def name_of(terms: list[str]) -> str:
    return ", ".join(terms[:3])
