"""Keyword evidence in a space of several languages, where a word also matches its translations.

Otherwise BM25 would favour passages in the query's language, and in any other it would reward
accidents of spelling.
"""

from collections.abc import Sequence

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.strings import Strings
from eigentext.search.bm25 import MOST_TERMS, bm25
from eigentext.search.clues import Clue, rarity
from eigentext.search.constants import Constants
from eigentext.search.plan import Plan
from eigentext.space.translation import counterparts
from eigentext.store.index import Index, Postings

_SURE = 0.5  # AND and NOT go by translations that score at least this


def bm25_across_languages(index: Index, clues: Sequence[Clue], constants: Constants) -> Array:
    """`bm25`, times the share of the query that occurs anywhere, as it is or translated."""
    usable = [clue for clue in clues if clue.in_space or len(clue.postings.rows)]
    usable = sorted(usable, key=lambda clue: -clue.weight)[:MOST_TERMS]
    rows = index.space.rows_of(Strings.of([clue.term for clue in usable])).tolist()
    translations = counterparts(index.space, [row for row in rows if row >= 0])
    widened = [
        _widened(index, clue, translations[row]) if row >= 0 else clue
        for clue, row in zip(usable, rows, strict=True)
    ]
    matched = sum(clue.weight for clue in widened if len(clue.postings.rows))
    share = matched / (sum(clue.weight for clue in widened) or 1)
    return bm25(index, widened, constants) * np.float32(share)


def translated(plan: Plan) -> Plan:
    """A plan whose operators take a word's surest translations for the word."""

    def widened(clue: Clue) -> Clue:
        (row,) = plan.index.space.rows_of(Strings.of([clue.term])).tolist()
        found = counterparts(plan.index.space, [row])[row] if row >= 0 else {}
        return _widened(plan.index, clue, {term: p for term, p in found.items() if p >= _SURE})

    return plan if plan.is_plain else plan.with_clues(widened)


def _widened(index: Index, clue: Clue, translations: dict[str, float]) -> Clue:
    """The clue, occurring wherever a translation does, by as much as that can be trusted."""
    parts = [(clue.postings, 1.0)]
    parts += [(index.postings(term), p) for term, p in translations.items() if term != clue.term]
    everywhere = np.concatenate([found.rows for found, _ in parts])
    rows, places = np.unique(everywhere, return_inverse=True)
    counts = np.bincount(places, np.concatenate([found.counts * p for found, p in parts]))
    passages = index.live_passages
    weight = clue.weight * rarity(len(rows), passages) / rarity(len(clue.postings.rows), passages)
    return clue._replace(weight=weight, postings=Postings(rows, counts.astype(np.float32)))
