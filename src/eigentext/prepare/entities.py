"""Learning a collection's names. Every mention of a name is evidence of its kind."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.parallel import ordered_map, slices
from eigentext.text import name_cues as cue
from eigentext.text.name_spans import opens_sentence
from eigentext.text.names import LOCATION, PERSON, Mentions, NameReader, name_value
from eigentext.text.sequences import Sequences
from eigentext.text.units import Table

_PROPER_SHARE = 0.05
_SURE = 2.5  # the lead that a name needs over other kinds before it teaches what its words are
_MOST_CONTEXT = 3  # the factor on the mean context of a name with very many mentions


@dataclass(frozen=True)
class NameTables:
    words: Table
    names: Table


class _Evidence(NamedTuple):
    """A row for each distinct name."""

    hashes: Array
    starts: Array  # of one mention
    ends: Array
    context: Array  # summed over the mentions
    mentions: Array
    by_surname: Array  # how many of them are the name's last word alone


def learn_names(text: Sequences, reader: NameReader) -> NameTables:
    """The reader learns how words are used, too."""
    with progress.stage("Finding names"):
        keys, flags = _word_usage(text, reader)
        reader.learn_words(Table(keys, flags))
        parts = list(ordered_map(partial(_gather, reader), text.parts()))
        found = _merged(_Evidence(*map(np.concatenate, zip(*parts, strict=True))))
        first, last = text.words[found.starts], text.words[found.ends - 1]
        sizes = found.ends - found.starts

        scores = _scores(text, reader, found)
        others = np.delete(scores, PERSON, axis=1).max(axis=1, initial=0)
        is_person, is_not = scores[:, PERSON] >= others + _SURE, scores[:, PERSON] + 1 <= others
        for role, words in ((cue.GIVEN, first), (cue.SURNAME, last)):
            places = keys.searchsorted(reader.hashes[words])
            votes = np.bincount(places, (sizes > 1) * (is_person - 1.0 * is_not), len(keys))
            least = np.where(flags & cue.ORDINARY, 3, 1)
            flags[votes >= least] |= role
        words = Table(keys[flags > 0], flags[flags > 0])
        reader.learn_words(words)

        kinds = _scores(text, reader, found).argmax(axis=1)
        is_plain = (reader.roles[first] & reader.roles[last] & cue.ORDINARY) > 0
        caseless = (sizes > 1) & (~is_plain | (cue.known_names().get(found.hashes) > 0))
        return NameTables(words, Table(found.hashes, name_value(kinds, caseless).astype(np.uint8)))


def _word_usage(text: Sequences, reader: NameReader) -> tuple[Array, Array]:
    """Whether each word, whatever its case, is mostly in lower case or often capitalised."""
    spellings = text.spellings
    is_capital = reader.roles & cue.CAPITAL > 0

    def telling_capitals(part: Sequences) -> Array:
        places = np.flatnonzero(is_capital.take(part.words))
        is_telling = ~opens_sentence(part, reader.roles, places)
        # Nor does a capital tell anything in a stretch that is all capitals.
        is_upper = reader.roles[part.words[places]] & cue.UPPER > 0
        for side in (places - 1, np.minimum(places + 1, len(part.words) - 1)):
            is_telling &= ~is_upper | (reader.roles[part.words[side]] & cue.UPPER == 0)
        words: Array = part.words[places[is_telling]]
        return words

    telling = np.concatenate(list(ordered_map(telling_capitals, text.parts())))
    keys, groups = np.unique(spellings.hashes, return_inverse=True)
    upper = np.bincount(groups, np.bincount(telling, minlength=len(groups)), len(keys))
    lower = np.bincount(groups, spellings.frequencies * ~is_capital, len(keys))
    flags = cue.ORDINARY * (lower > upper / 2) + cue.PROPER * (upper > _PROPER_SHARE * lower)
    return keys, flags.astype(np.uint8)


def _gather(reader: NameReader, text: Sequences) -> _Evidence:
    starts, ends, hashes = mentions = reader.mentions(text)
    inner = reader.inner_scores(text, mentions)
    context = reader.context_scores(text, mentions, inner)
    # "Kennedy said" speaks for the document's John Kennedy.
    may_be_person = inner[:, PERSON] + 1 >= inner[:, PERSON + 1 :].max(axis=1)
    full = reader.full_names(text, mentions, may_be_person, np.zeros(len(starts), bool))
    short = np.flatnonzero(full != np.arange(len(full)))
    short = short[inner[short, LOCATION:].max(axis=1) < cue.KNOWN_WEIGHT - 1]
    rows = np.append(np.arange(len(full)), full[short])
    return _merged(
        _Evidence(
            hashes[rows],
            starts[rows] + text.start,
            ends[rows] + text.start,
            np.concatenate([context, context[short]]),
            np.ones(len(rows), np.float32),
            (np.arange(len(rows)) >= len(full)).astype(np.float32),
        )
    )


def _merged(rows: _Evidence) -> _Evidence:
    hashes, first, groups = np.unique(rows.hashes, return_index=True, return_inverse=True)

    def total(values: Array) -> Array:
        return np.bincount(groups, values, len(hashes)).astype(np.float32)

    context = np.stack([total(column) for column in rows.context.T], axis=1)
    sums = context, total(rows.mentions), total(rows.by_surname)
    return _Evidence(hashes, rows.starts[first], rows.ends[first], *sums)


def _scores(text: Sequences, reader: NameReader, found: _Evidence) -> Array:
    def inner(rows: slice) -> Array:
        return reader.inner_scores(
            text, Mentions(found.starts[rows], found.ends[rows], found.hashes[rows])
        )

    pieces = slices(len(found.hashes), 50_000) or [slice(0)]
    scores = np.concatenate(list(ordered_map(inner, pieces)))
    trust = np.minimum(np.sqrt(found.mentions), _MOST_CONTEXT)
    scores += found.context * (trust / found.mentions)[:, None]
    scores[:, PERSON] += np.minimum(4 * found.by_surname / found.mentions, 1.5)
    return scores
