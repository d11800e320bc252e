"""BM25, scaled so that it means the same for every query."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel
from eigentext.search.clues import Clue
from eigentext.search.constants import Constants
from eigentext.search.scan import FEWEST_TO_COMPILE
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
    # One search alone would not repay loading the compiler.
    is_repeated = len(index) >= FEWEST_TO_COMPILE and "bm25" in index.memo
    index.memo["bm25"] = True
    add = _add_in_one_pass if is_repeated else _add_gains
    for clue in found:
        for first, rows, counts in clue.postings.runs():
            add(rows, counts, np.float32(clue.weight / total), discounts[first:], scores[first:])
    return scores


def _add_gains(rows: Array, counts: Array, weight: Any, discounts: Array, scores: Array) -> None:
    rows, counts = rows.astype(np.intp), counts.astype(np.float32)
    gains = discounts.take(rows)
    gains += counts
    np.divide(counts, gains, out=gains)
    gains *= weight
    np.add.at(scores, rows, gains)


@Kernel
def _add_in_one_pass(
    rows: Array, counts: Array, weight: Any, discounts: Array, scores: Array
) -> None:
    """`_add_gains`, to the bit."""
    for entry in range(len(rows)):
        row, count = np.uint64(rows[entry]), np.float32(counts[entry])
        if row < len(scores):  # a damaged file must not overwrite memory
            scores[row] += count / (discounts[row] + count) * weight


def _length_discounts(index: Index, constants: Constants) -> Array:
    k1, b, pivot = key = constants.k1, constants.b, constants.pivot
    if key not in index.memo:
        mean = float(index.lengths[index.live].sum(dtype=float)) / max(index.live_passages, 1)
        index.memo[key] = k1 * (1 - b + b * (index.lengths + pivot) / (mean + pivot))
    discounts: Array = index.memo[key]
    return discounts
