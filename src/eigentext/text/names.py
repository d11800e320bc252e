"""The built-in extractor: the kind of each name, and which full name a short one stands for."""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.text import name_cues as cue
from eigentext.text.gaps import BREAK, COMMA, PERIOD, SPACE
from eigentext.text.name_spans import Spans, name_spans, opens_sentence
from eigentext.text.sequences import Sequences, Spellings, chained
from eigentext.text.units import CASELESS, Table

# The first three are in the order of `NAME_KINDS`. The last is for works, events, peoples, things.
PERSON, ORGANIZATION, LOCATION, THING = range(4)
_PRESENT = 4


def name_value(kinds: Array, caseless: Array) -> Array:
    """A name's entry in `Units.names`. A caseless one is recognised in lower case too."""
    values: Array = kinds + _PRESENT + CASELESS * (caseless & (kinds != THING))
    return values


def kinds_of(values: Array) -> Array:
    return values % _PRESENT


class Mentions(NamedTuple):
    """Runs of capitalised words, in order."""

    starts: Array
    ends: Array
    hashes: Array


class NameReader:
    """Reads names in texts that are spelled with `spellings`, given how words are used."""

    def __init__(self, spellings: Spellings) -> None:
        self.hashes = spellings.hashes
        self.roles, self._cues, self._endings = cue.look_up(spellings)

    def learn_words(self, words: Table) -> None:
        self.roles |= words.get(self.hashes) & np.uint8(cue.LEARNED)

    def mentions(self, text: Sequences) -> Mentions:
        starts, ends = name_spans(text, self.roles)
        return Mentions(starts, ends, text.span_hashes(starts, ends, self.hashes))

    def inner_scores(self, text: Sequences, mentions: Mentions) -> Array:
        """What each name's own words say for each kind."""
        starts, ends, hashes = mentions
        first, last = text.words[starts], text.words[ends - 1]
        single, sizes = ends - starts == 1, ends - starts
        weights = cue.weights()
        scores: Array = np.where(
            single[:, None],
            weights["only"].take(self._cues[first], axis=0),
            weights["first"].take(self._cues[first], axis=0)
            + weights["last"].take(self._cues[last], axis=0),
        )
        scores += weights["ending"].take(self._endings[last], axis=0)
        ordinary, headed = self._is_ordinary(first).astype(np.float32), np.zeros_like(scores)
        for step in range(1, sizes.max(initial=0)):
            longer = np.flatnonzero(sizes > step)
            words, before = text.words[starts[longer] + step], text.words[starts[longer] + step - 1]
            ordinary[longer] += self._is_ordinary(words)
            scores[longer] += weights["later"].take(self._cues[words], axis=0)
            # In "Bank of the West" the word that tells the kind comes before "of".
            is_of = (self.roles[words] & cue.OF > 0) & ~headed[longer].any(axis=1)
            headed[longer[is_of]] = 2 * weights["last"][self._cues[before[is_of]]]
        scores += headed

        role, last_role = self.roles[first], self.roles[last]
        is_acronym = single & (role & cue.UPPER > 0)
        is_given, is_surname = role & cue.GIVEN > 0, last_role & cue.SURNAME > 0
        for kind, weight, condition in (
            (PERSON, 3.0, is_given & ~single),
            (PERSON, 1.5, is_given & single),
            (PERSON, 1.0, is_surname),
            (
                PERSON,
                1.5,
                (role & cue.INITIAL > 0) & (last_role & (cue.INITIAL | cue.ORDINARY) == 0),
            ),
            (PERSON, 1.3, (ordinary == 0) & ~single & (sizes <= 3)),
            (PERSON, -1.0, self._is_ordinary(last) & ~is_surname),
            (ORGANIZATION, 1.2, is_acronym),
            (ORGANIZATION, 0.5, sizes > 2),
            (THING, 0.6, sizes > 0),
            (THING, 1.5, (ordinary == sizes) & single),
            (THING, 0.5, (ordinary == sizes) & ~single),
            (THING, 2.0, last_role & cue.CODE > 0),
        ):
            scores[:, kind] += np.float32(weight) * condition
        known = cue.known_names().get(hashes)
        scores[np.flatnonzero(known), known[known > 0] - 1] += cue.KNOWN_WEIGHT
        return scores

    def context_scores(self, text: Sequences, mentions: Mentions, inner: Array) -> Array:
        """What the words around each mention say for each kind."""
        starts, ends, _ = mentions
        weights, size = cue.weights(), len(text.words)
        scores = np.zeros_like(inner)
        opening = opens_sentence(text, self.roles, starts)

        def add(name: str, places: Array, usable: Array) -> None:
            cues = self._cues[text.words[np.clip(places, 0, size - 1)]]
            scores[:] += weights[name].take(cues * usable, axis=0)

        def gap(places: Array) -> Array:
            return np.where(places < size, text.gaps[np.clip(places, 0, size - 1)], BREAK)

        stops = BREAK | PERIOD
        add("before", starts - 1, ~opening)
        add("second before", starts - 2, ~opening & (gap(starts - 1) & stops == 0))
        add("after", ends, gap(ends) & stops == 0)
        add("second after", ends + 1, (gap(ends) | gap(ends + 1)) & stops == 0)

        # The items of a list are of one kind, and in "Dayton, Ohio" both are places.
        between = starts[1:] - ends[:-1]
        is_and = (between == 1) & (self.roles[text.words[starts[1:] - 1]] & cue.AND > 0)
        is_comma = (between == 0) & (text.gaps[starts[1:]] | SPACE == COMMA | SPACE)
        pairs = np.flatnonzero(is_and & (text.gaps[starts[1:]] == SPACE) | is_comma)
        sure = (inner[:, :THING] >= 3).astype(np.float32)
        scores[pairs, :THING] += 1.5 * sure[pairs + 1]
        scores[pairs + 1, :THING] += sure[pairs]

        role = self.roles[text.words[starts]]
        scores[:, THING] += opening & (ends - starts == 1) & (role & cue.PROPER == 0)
        return scores

    def full_names(
        self, text: Sequences, mentions: Mentions, by_last: Array, by_first: Array
    ) -> Array:
        """For each mention, the one in its document that spells it out, which may be itself.

        A single word takes the latest name that ends with it, among those in the mask `by_last`,
        or failing that the latest that starts with it, among `by_first`.
        """
        starts, ends, hashes = mentions
        full, is_short = np.arange(len(starts)), ends - starts == 1
        documents = text.document_of(starts).astype(np.uint64)
        # "Jordan" and "Paris" need more than a namesake somewhere to stop being places.
        short = np.flatnonzero(is_short)
        is_plain = self.roles[text.words[starts[short]]] & (cue.KNOWN | cue.NATIONALITY) == 0
        for mask, places, wanted in (
            (by_first, starts, short[is_plain]),
            (by_last, ends - 1, short),
        ):
            offered = np.flatnonzero(mask & ~is_short)
            keys = chained(self.hashes[text.words[places[offered]]], documents[offered])
            found = _latest(keys, offered, chained(hashes[wanted], documents[wanted]), wanted)
            full[wanted[found >= 0]] = found[found >= 0]
        is_place = self.roles[text.words[starts]] & cue.KNOWN > 0
        is_after_preposition = self.roles[text.words[starts - 1]] & cue.WHERE > 0
        kept = np.flatnonzero(is_place & (is_after_preposition | (full > np.arange(len(full)))))
        full[kept] = kept
        return full

    def entities(self, text: Sequences, names: Table) -> tuple[Spans, Array, Spans]:
        """The spans of people, organisations and locations, their kinds, and their full names."""
        mentions = self.mentions(text)
        values = names.get(mentions.hashes)
        kinds = kinds_of(values)
        if not values.all():  # names that the collection did not have are judged where they stand
            inner = self.inner_scores(text, mentions)
            scores = inner + self.context_scores(text, mentions, inner)
            kinds = np.where(values > 0, kinds, scores.argmax(axis=1)).astype(np.uint8)
        starts, ends, _ = mentions
        is_distinctive = ~self._is_ordinary(text.words[starts])
        by_first = (kinds == PERSON) | (kinds == ORGANIZATION) & is_distinctive
        full = self.full_names(text, mentions, kinds == PERSON, by_first)
        # A town lends its name to its clubs and schools, and stays a town.
        full = np.where((kinds == LOCATION) & (kinds[full] != PERSON), np.arange(len(full)), full)
        kept = np.flatnonzero(kinds[full] != THING)
        full = full[kept]
        return Spans(starts[kept], ends[kept]), kinds[full], Spans(starts[full], ends[full])

    def _is_ordinary(self, words: Array) -> Array:
        found: Array = (
            self.roles[words] & (cue.ORDINARY | cue.PARTICLE | cue.INITIAL) == cue.ORDINARY
        )
        return found


def _latest(keys: Array, places: Array, wanted: Array, wanted_places: Array) -> Array:
    """For each wanted key, its latest place before the wanted one, else its next, else -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    distinct, groups = np.unique(keys, return_inverse=True)
    group = np.minimum(distinct.searchsorted(wanted), len(distinct) - 1)
    order = np.sort(groups << 32 | places)
    after = order.searchsorted(group << 32 | wanted_places)
    earlier, later = order[np.maximum(after - 1, 0)], order[np.minimum(after, len(order) - 1)]
    best = np.where(earlier >> 32 == group, earlier, later) & 0xFFFFFFFF
    return np.where(distinct[group] == wanted, best, -1)
