"""Texts as sequences of numbered words. Units are spans over these."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from xxhash import xxh3_64_intdigest

from eigentext.core.arrays import Array
from eigentext.core.strings import Strings
from eigentext.text.analysis import Analysis
from eigentext.text.folding import fold

_PART_WORDS = 250_000
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Spellings:
    """The distinct words of some texts, exactly as they were written.

    Attributes:
        columns: The place in `terms` of each word's term, or -1 for a stop word.
        shown: The commonest spelling of each term.
    """

    analysis: Analysis
    strings: Strings
    frequencies: Array
    columns: Array
    terms: Strings
    shown: Strings

    @cached_property
    def written(self) -> list[str]:
        return list(self.strings)

    @cached_property
    def folded(self) -> list[str]:
        return fold(self.written)

    @cached_property
    def hashes(self) -> Array:
        """Of each word without its case and accents."""
        return hashes_of(self.folded)

    @cached_property
    def term_hashes(self) -> Array:
        """Of each word's term, or 0 for a stop word."""
        hashes: Array = np.append(hashes_of(list(self.terms)), np.uint64(0))[self.columns]
        return hashes

    @cached_property
    def capitalised(self) -> Array:
        return np.array([word[0].isupper() for word in self.written], bool)

    @cached_property
    def in_capitals(self) -> Array:
        return np.fromiter(map(str.isupper, self.written), bool, len(self.written))


@dataclass(frozen=True, eq=False)
class Sequences:
    """The words of some texts, end to end.

    Attributes:
        words: Each word's number in `spellings`.
        gaps: The flags of what stands before each word.
        texts: Where each text starts, and the last one ends.
        documents: The same for documents, counted in texts.
        start: Where these words are in the sequences that they are a part of.
    """

    spellings: Spellings
    words: Array
    gaps: Array
    texts: Array
    documents: Array
    start: int = 0

    def parts(self) -> Iterator["Sequences"]:
        """Runs of whole documents, of a size that stays in the cache."""
        bounds = self.texts[self.documents]
        cuts = bounds.searchsorted(np.arange(_PART_WORDS, len(self.words), _PART_WORDS))
        for first, last in pairwise([0, *sorted({*cuts.tolist(), len(bounds) - 1})]):
            documents = self.documents[first : last + 1]
            texts = self.texts[documents[0] : documents[-1] + 1]
            words = slice(texts[0], texts[-1])
            yield Sequences(
                self.spellings,
                self.words[words],
                self.gaps[words],
                texts - texts[0],
                documents - documents[0],
                int(texts[0]),
            )

    def text_of(self, places: Array) -> Array:
        return self.texts.searchsorted(places, side="right") - 1

    def document_of(self, places: Array) -> Array:
        return self.texts[self.documents].searchsorted(places, side="right") - 1

    def span_hashes(self, starts: Array, ends: Array, word_hashes: Array) -> Array:
        """A hash of each span. That of a single word is the word's own."""
        hashes: Array = word_hashes[self.words[starts]]
        longer, step = np.arange(len(starts)), 1
        while len(longer := longer[starts[longer] + step < ends[longer]]):
            following = word_hashes[self.words[starts[longer] + step]]
            hashes[longer] = chained(hashes[longer], following)
            step += 1
        return hashes


def chained(first: Array, second: Array) -> Array:
    """A hash of two hashes, in their order."""
    hashes: Array = first * _MIX + second
    return hashes


def hashes_of(words: Sequence[str]) -> Array:
    encoded: Iterable[bytes] = "\n".join(words).encode().split(b"\n")
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(words))


def name_hashes(names: Sequence[Sequence[str]]) -> Array:
    """What `span_hashes` gives for names that are spelled with these folded words."""
    hashes = np.zeros(len(names), np.uint64)
    for step in range(max(map(len, names), default=0)):
        longer = [number for number, name in enumerate(names) if len(name) > step]
        hashes[longer] = chained(hashes[longer], hashes_of([names[n][step] for n in longer]))
    return hashes
