"""Finding the units of a text, from the tables that a build learned."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.text.gaps import BREAK, COMMA, HYPHEN, SPACE
from eigentext.text.names import NameReader, kinds_of
from eigentext.text.sequences import Sequences, Spellings, chained
from eigentext.text.units import CASELESS, MOST_KINDS, MOST_WORDS, NEEDS_CAPITAL, Table, Units

# A mark's kind is a place in `Units.kinds`, or else a phrase, or else a sense's number from here.
PHRASE, FIRST_SENSE = MOST_KINDS, MOST_KINDS + 1
MOST_SENSES = 8
LONGEST_PHRASE = 4
SENSE_WINDOW = 15  # words on each side, stop words not counted
VOTE_STEPS = 32  # a vote's byte is its sense times this, plus its weight
_QUERY_WORDS = 12  # people seldom type capitals in so short a text


class Marks(NamedTuple):
    """Spans of words that are units, and the spans that spell each unit in full."""

    starts: Array
    ends: Array
    kinds: Array
    name_starts: Array
    name_ends: Array

    @classmethod
    def of(cls, starts: Array, ends: Array, kinds: Array | int) -> "Marks":
        return cls(
            starts, ends, np.broadcast_to(kinds, starts.shape).astype(np.uint8), starts, ends
        )

    def take(self, which: Array) -> "Marks":
        return Marks(*(array[which] for array in self))


def joined_marks(groups: list[Marks]) -> Marks:
    nothing = Marks.of(np.zeros(0, np.intp), np.zeros(0, np.intp), 0)
    marks = Marks(*map(np.concatenate, zip(nothing, *groups, strict=True)))
    return marks.take(np.argsort(marks.starts, kind="stable"))


class Marker:
    """Marks texts that are spelled with `spellings`. No two marks overlap."""

    def __init__(
        self, spellings: Spellings, units: Units, reader: NameReader | None = None
    ) -> None:
        self.spellings, self.units, self.reader = spellings, units, reader
        if reader is None and spellings.analysis.entities:
            self.reader = NameReader(spellings)
            self.reader.learn_words(units.words)
        # Read here, since the threads that mark would each work them out.
        nothing = np.zeros(0, np.uint64)
        self._hashes = spellings.hashes if self.reader or units.listed else nothing
        self._capitals = spellings.capitalised if len(self._hashes) else nothing
        self._terms = spellings.term_hashes if units.phrases or units.senses else nothing
        self._has_senses = units.senses.get(self._terms) > 0

    def with_units(self, units: Units) -> "Marker":
        return Marker(self.spellings, units, self.reader)

    def mark(self, text: Sequences) -> Marks:
        free = np.ones(len(text.words), bool)
        found: list[Marks] = []
        # Each source marks only words that the earlier ones have left free.
        for source in (self._listed, self._names, self._caseless, self._phrases, self._senses):
            for marks in source(text, free):
                if found:
                    taken = np.append(0, np.cumsum(~free, dtype=np.int32))
                    marks = marks.take(taken[marks.ends] == taken[marks.starts])
                free[covered_places(marks.starts, marks.ends)] = False
                found.append(marks)
        return joined_marks(found)

    def hashes_of(self, text: Sequences, marks: Marks) -> Array:
        """The key of each mark in its table."""
        hashes, is_name = np.empty(len(marks.kinds), np.uint64), marks.kinds < PHRASE
        for which, words in ((is_name, self._hashes), (~is_name, self._terms)):
            hashes[which] = text.span_hashes(
                marks.name_starts[which], marks.name_ends[which], words
            )
        return hashes

    def _listed(self, text: Sequences, free: Array) -> Iterator[Marks]:
        if self.units.listed:
            starts, ends, values = matches(
                text, self._hashes, self.units.listed, free, _name_links(text)
            )
            fits = (values & NEEDS_CAPITAL == 0) | self._capitals[text.words[starts]]
            fits |= (ends - starts > 1) & self._lacks_case(text)[text.text_of(starts)]
            yield Marks.of(starts, ends, values % NEEDS_CAPITAL - 1).take(fits)

    def _names(self, text: Sequences, free: Array) -> Iterator[Marks]:
        if self.reader:
            spans, kinds, names = self.reader.entities(text, self.units.names)
            yield Marks(*spans, kinds, *names)

    def _caseless(self, text: Sequences, free: Array) -> Iterator[Marks]:
        """Known names of several words, in queries and in texts that have no capitals."""
        if self.reader and (lacks_case := self._lacks_case(text)).any():
            usable = free & np.repeat(lacks_case, np.diff(text.texts))
            starts, ends, values = matches(
                text, self._hashes, self.units.names, usable, _name_links(text), wanted=CASELESS
            )
            yield Marks.of(starts, ends, kinds_of(values))

    def _lacks_case(self, text: Sequences) -> Array:
        capitals = np.flatnonzero(self._capitals.take(text.words)).searchsorted(text.texts)
        lacks: Array = (np.diff(capitals) == 0) | (np.diff(text.texts) <= _QUERY_WORDS)
        return lacks

    def _phrases(self, text: Sequences, free: Array) -> Iterator[Marks]:
        if self.units.phrases:
            usable = free & (text.spellings.columns.take(text.words) >= 0)
            starts, ends, _ = matches(
                text, self._terms, self.units.phrases, usable, phrase_links(text), LONGEST_PHRASE
            )
            yield Marks.of(starts, ends, PHRASE)

    def _senses(self, text: Sequences, free: Array) -> Iterator[Marks]:
        if self.units.senses:
            places = np.flatnonzero(free & self._has_senses.take(text.words))
            votes = sense_votes(text, places, self.units.senses)
            ordered = np.sort(votes, axis=1)
            sure = ordered[:, -1] > ordered[:, -2]
            yield Marks.of(places, places + 1, FIRST_SENSE + votes.argmax(axis=1)).take(sure)


def _name_links(text: Sequences) -> Array:
    links: Array = text.gaps & (BREAK | COMMA) == 0
    return links


def phrase_links(text: Sequences) -> Array:
    links: Array = (text.gaps == SPACE) | (text.gaps == HYPHEN)
    return links


def covered_places(starts: Array, ends: Array) -> Array:
    """Every place in each span, in order."""
    sizes = ends - starts
    places: Array = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    return places


def grams(
    text: Sequences, word_hashes: Array, usable: Array, links: Array, longest: int
) -> Iterator[tuple[int, Array, Array]]:
    """For each size, the starts and hashes of all runs of usable words that are linked."""
    starts = np.flatnonzero(usable)
    hashes, goes_on = word_hashes.take(text.words[starts]), np.append(usable & links, False)
    for size in range(1, longest + 1):
        yield size, starts, hashes
        longer = np.flatnonzero(goes_on[starts + size])
        if not len(longer):
            return
        starts = starts[longer]
        hashes = chained(hashes[longer], word_hashes.take(text.words[starts + size]))


def matches(
    text: Sequences,
    word_hashes: Array,
    table: Table,
    usable: Array,
    links: Array,
    longest: int = MOST_WORDS,
    wanted: int = 0xFF,
) -> tuple[Array, Array, Array]:
    """The starts, ends and values of a table's entries. Of two that overlap, the first stands."""
    sizes, values = np.zeros(len(usable), np.uint8), np.zeros(len(usable), np.uint8)
    for size, starts, hashes in grams(text, word_hashes, usable, links, longest):
        found = table.get(hashes)
        hits = np.flatnonzero(found & wanted)
        sizes[starts[hits]], values[starts[hits]] = size, found[hits]
    starts = np.flatnonzero(sizes)
    ends = starts + sizes[starts]
    kept, reach = np.ones(len(starts), bool), 0
    for later in (np.flatnonzero(starts[1:] < np.maximum.accumulate(ends)[:-1]) + 1).tolist():
        reach = ends[later - 1] if kept[later - 1] else reach
        kept[later] = starts[later] >= reach
    return starts[kept], ends[kept], values[starts[kept]]


def neighbours(text: Sequences, places: Array) -> Iterator[tuple[int, Array, Array]]:
    """For each distance, which of `places` have a term that far away in their text, and where."""
    content = np.flatnonzero(text.spellings.columns.take(text.words) >= 0)
    ranks, bounds = content.searchsorted(places), content.searchsorted(text.texts)
    texts = text.text_of(places)
    first, last = bounds[texts], bounds[texts + 1]
    for step in (*range(-SENSE_WINDOW, 0), *range(1, SENSE_WINDOW + 1)):
        within = np.flatnonzero((ranks + step >= first) & (ranks + step < last))
        yield step, within, content[ranks[within] + step]


def sense_votes(text: Sequences, places: Array, senses: Table) -> Array:
    """For each of some places, the weight of the nearby terms that speak for each sense."""
    terms = text.spellings.term_hashes
    own, votes = terms[text.words[places]], np.zeros((len(places), MOST_SENSES), np.int32)
    for step, within, others in neighbours(text, places):
        values = senses.get(chained(own[within], terms[text.words[others]]))
        votes[within, values // VOTE_STEPS] += values % VOTE_STEPS * nearness(step)
    return votes


def nearness(step: int) -> int:
    return 3 if abs(step) == 1 else 2 if abs(step) <= 4 else 1
