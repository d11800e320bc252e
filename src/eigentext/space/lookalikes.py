"""Stemming for any language: an unknown word stands in for the known one that it most resembles."""

from bisect import bisect
from collections.abc import Iterable

_FEWEST_LETTERS = 4
_LONGEST_PREFIX = 2  # letters of an attached article or preposition, as in Arabic and Hebrew


class Lookalikes:
    def __init__(self, terms: Iterable[str]) -> None:
        self._rows = {term: row for row, term in enumerate(terms)}
        self._by_start = sorted(self._rows)
        self._by_end = sorted(term[::-1] for term in self._rows)

    def row_of(self, word: str) -> int:
        """The row of the term that shares at least half of the word's start, or its end; or -1."""
        if len(word) < _FEWEST_LETTERS or any(map(str.isdigit, word)):
            return -1
        start, same_start = _nearest(self._by_start, word)
        end, same_end = _nearest(self._by_end, word[::-1])
        if end > start + 1 and end >= max(len(word) - _LONGEST_PREFIX, _FEWEST_LETTERS - 1):
            return self._rows[same_end[::-1]]
        return self._rows[same_start] if start >= max(len(word) / 2, _FEWEST_LETTERS) else -1


def _nearest(ordered: list[str], word: str) -> tuple[int, str]:
    """The longest start that the word shares with a term, and the shorter such neighbour."""
    place = bisect(ordered, word)
    around = sorted(ordered[max(place - 1, 0) : place + 1], key=len)
    return max(((_shared(word, term), term) for term in around), key=lambda pair: pair[0])


def _shared(word: str, term: str) -> int:
    differing = (place for place, (a, b) in enumerate(zip(word, term, strict=False)) if a != b)
    return next(differing, min(len(word), len(term)))
