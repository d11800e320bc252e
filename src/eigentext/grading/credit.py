"""How far one word can stand in for another."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from eigentext.core.arrays import Array, unit_length
from eigentext.core.strings import Strings
from eigentext.grading.evidence import is_thin
from eigentext.space.space import Space

NEAR_WORD = 0.8  # a related or misspelt word is never quite the word itself
_SHORTEST_MISSPELT = 5


def credits(space: Space, wanted: Sequence[str], given: Sequence[str]) -> Array:
    """A row for each wanted term and a column for each given one: 1 if they are the same."""
    both = [*wanted, *given]
    rows, split = space.rows_of(Strings.of(both)), len(wanted)
    # To a space, 3 and 4 are all but the same word.
    has_meaning = (rows >= 0) & np.array([term.isalpha() for term in both], bool)
    vectors = unit_length(space.term_vectors[rows] * space.term_scales) * has_meaning[:, None]
    # In a space from a few texts, any two words that once met are close.
    trust = NEAR_WORD / 2 if is_thin(space) else NEAR_WORD
    credit = trust * np.clip(vectors[:split] @ vectors[split:].T, 0, 1)
    edits = cdist(wanted, given, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8)
    for row, column in np.argwhere(edits <= 1).tolist():
        word, other = wanted[row], given[column]
        if word == other:
            credit[row, column] = 1
        elif rows[split + column] < 0 and _could_be_misspelt(word, other):
            credit[row, column] = NEAR_WORD
    return np.asarray(credit)


def _could_be_misspelt(word: str, other: str) -> bool:
    return len(word) >= _SHORTEST_MISSPELT and word[0] == other[0] and (word + other).isalpha()
