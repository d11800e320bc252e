"""Texts as their words in order. A space forgets order, but copying and padding show in it."""

import zlib
from collections.abc import Sequence

import numpy as np

from eigentext.core.arrays import Array, offsets_of
from eigentext.text.analysis import Analysis, encode
from eigentext.text.folding import fold
from eigentext.text.numbering import Numbering, PlainNumbering
from eigentext.text.shingles import shingles
from eigentext.text.words import PADDING, find_words, word_spans


class Prose:
    """The words of several texts, end to end. Words are hashes, so two `Prose`s can be compared.

    Attributes:
        rows: The text that each word is in.
        words: Each word, in lower case and without accents.
        terms: Each word's term, or 0 for a stop word.
        letters: Each word's length.
        sizes: How many words each text has.
    """

    def __init__(self, texts: Sequence[str], analysis: Analysis) -> None:
        encoded = [encode(text) for text in texts]
        data = b"\n".join([*encoded, PADDING])
        starts, ends = word_spans(data, analysis.tokens)
        numbering = Numbering() if find_words.worth_compiling(0) else PlainNumbering()
        numbers = numbering.number_spans(data, starts, ends)
        spellings = list(numbering.strings())
        folded = fold(spellings)
        self.texts = texts
        self.offsets = starts.searchsorted(offsets_of([len(text) + 1 for text in encoded]))
        self.sizes = np.diff(self.offsets)
        self.rows = np.repeat(np.arange(len(texts)), self.sizes)
        self.words = _hashes(folded)[numbers]
        self._spellings, self._numbers = spellings, numbers
        self._spelled_terms = _hashes(analysis.terms_of(spellings))
        self.terms = self._spelled_terms[numbers]
        self._runs: dict[int, tuple[Array, Array]] = {}
        self.letters = np.array([len(word) for word in folded], np.int32)[numbers]

    def __len__(self) -> int:
        return len(self.texts)

    def runs(self, size: int) -> tuple[Array, Array]:
        """Where each run of 1, 2, 4 or 8 words within one text starts, and its hash."""
        hashes = shingles(self.words, size)
        places = np.flatnonzero(self.rows[: len(hashes)] == self.rows[size - 1 :])
        return places, hashes[places]

    def distinct_runs(self, size: int) -> tuple[Array, Array]:
        if size not in self._runs:
            places, hashes = self.runs(size)
            self._runs[size] = distinct(self.rows[places], hashes)
        return self._runs[size]

    def reversed_pairs(self) -> tuple[Array, Array]:
        """`distinct_runs(2)` of the texts read backwards."""
        pairs = shingles(self.words[::-1], 2)[::-1]
        places = np.flatnonzero(np.diff(self.rows) == 0)
        return distinct(self.rows[places], pairs[places])

    def has_pairs(self, rows: Array, pairs: Array) -> Array:
        """Whether each of these word pairs is in the text of its row."""
        own = np.append(_keys(*self.distinct_runs(2)), np.iinfo(np.int64).max)
        wanted = _keys(rows, pairs)
        return np.asarray(own[own.searchsorted(wanted)] == wanted)

    def distinct_terms(self) -> tuple[Array, Array]:
        return distinct(self.rows[self.terms > 0], self.terms[self.terms > 0])

    def term_counts(self, tally: "Tally") -> Array:
        """`tally[terms]`, looked up once for each spelling."""
        return np.asarray(tally[self._spelled_terms][self._numbers])

    def own_uses(self) -> Array:
        """For each word, how often its text uses its term."""
        _, places, uses = np.unique(
            _keys(self.rows, self.terms), return_inverse=True, return_counts=True
        )
        return np.asarray(uses[places])

    def spelling_of(self, term: int) -> str:
        """The commonest way that a term is written."""
        return self._spellings[np.bincount(self._numbers[self.terms == term]).argmax()].lower()

    def repeats(self, size: int) -> Array:
        """Whether each word is in a run of `size` words that its text has had before."""
        places, hashes = self.runs(size)
        keys = _keys(self.rows[places], hashes)
        order = np.argsort(keys, kind="stable")
        return self.within(places[order[1:][np.diff(keys[order]) == 0]], size)

    def within(self, starts: Array, size: int) -> Array:
        """Whether each word is among the `size` that begin at any of `starts`."""
        edges = np.zeros(len(self.words) + 1, np.int32)
        edges[starts] += 1
        edges[starts + size] -= 1
        return np.asarray(edges[:-1].cumsum() > 0)

    def total(self, values: Array) -> Array:
        """Sum a value of each word over each text."""
        return np.bincount(self.rows, values, len(self))

    def share(self, values: Array) -> Array:
        return np.asarray(self.total(values) / np.maximum(self.sizes, 1))


class Tally:
    """How often each hash occurs in an array."""

    def __init__(self, hashes: Array) -> None:
        self.hashes, self.counts = np.unique(hashes, return_counts=True)

    def find(self, hashes: Array) -> Array:
        """The place of each hash, or -1."""
        if not len(self.hashes):
            return np.full(len(hashes), -1)
        order = np.argsort(hashes)  # searching in order stays in the cache
        places = np.empty(len(hashes), np.intp)
        places[order] = self.hashes.searchsorted(hashes[order]).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, places, -1)

    def __getitem__(self, hashes: Array) -> Array:
        return np.asarray(np.append(self.counts, 0)[self.find(hashes)])


def distinct(rows: Array, hashes: Array) -> tuple[Array, Array]:
    """Each pair of a row and a hash once, in order of rows."""
    keys = np.sort(_keys(rows, hashes))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return keys >> 32, keys.astype(np.uint32)


def _keys(rows: Array, hashes: Array) -> Array:
    return np.asarray(rows.astype(np.int64) << 32 | hashes)


def _hashes(strings: list[str]) -> Array:
    return np.array([zlib.crc32(string.encode()) for string in strings], np.uint32)
