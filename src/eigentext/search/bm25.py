"""BM25, scaled so that it means the same for every query."""

from collections.abc import Sequence

import numpy as np

from eigentext.core.arrays import Array
from eigentext.search.clues import Clue
from eigentext.search.constants import Constants
from eigentext.store.index import Index

MOST_TERMS = 100  # of a long query; the rest weigh little and have the longest postings


def bm25(index: Index, clues: Sequence[Clue], constants: Constants) -> Array:
    """Each passage's score, as a share of the most that a passage could get for these clues.

    Removed passages may have a score too.
    """
    found = [clue for clue in clues if clue.postings.size]
    if len(found) > MOST_TERMS:
        found = sorted(found, key=lambda clue: -clue.weight)[:MOST_TERMS]
    scores = np.zeros(len(index), np.float32)
    discounts, total = _length_discounts(index, constants), sum(clue.weight for clue in found)
    for clue in found:
        for first, stored_rows, stored_counts in clue.postings.runs():
            rows, counts = stored_rows.astype(np.intp), stored_counts.astype(np.float32)
            gains = discounts[first:].take(rows)
            gains += counts
            np.divide(counts, gains, out=gains)
            gains *= clue.weight / total
            np.add.at(scores[first:], rows, gains)
    return scores


def _length_discounts(index: Index, constants: Constants) -> Array:
    k1, b, pivot = key = constants.k1, constants.b, constants.pivot
    if key not in index.memo:
        mean = float(index.lengths[index.live].sum(dtype=float)) / max(index.live_passages, 1)
        index.memo[key] = k1 * (1 - b + b * (index.lengths + pivot) / (mean + pivot))
    discounts: Array = index.memo[key]
    return discounts
