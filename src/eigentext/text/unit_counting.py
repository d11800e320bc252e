"""Counting texts whose units are terms beside their words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, offsets_of
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import ordered_map
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.core.strings import Strings
from eigentext.text import marking, units
from eigentext.text.analysis import Analysis, Text
from eigentext.text.counting import Counts, count_rows, tokenise
from eigentext.text.gaps import AMPERSAND, HYPHEN, PERIOD, SPACE
from eigentext.text.marking import Marker, Marks, covered_places
from eigentext.text.sequences import Sequences, Spellings, chained
from eigentext.text.units import Units

# What a word inside a longer unit still counts for in the space. The "John" of many names then
# ties them together only weakly, and "kennedy" alone still has a vector.
_IN_NAME, _IN_PHRASE = 0.1, 0.5
# A text that is one unit means that unit, though a rare one's vector is far shorter than those of
# its words. The words are left to speak for a unit that the space does not have.
_IN_SOLE_UNIT = 1e-4

_SEPARATORS = np.full(256, ord(" "), np.uint8)
_SEPARATORS[[HYPHEN, PERIOD, AMPERSAND]] = list(b"-.&")
_SEPARATORS[[PERIOD | SPACE, AMPERSAND | SPACE]] = 1, 2
_POSSESSIVE = re.compile("['’][sS]$", re.MULTILINE)
_LAST_INITIAL = re.compile(rb"(?<=\.[A-Z])\n")


class Marked(NamedTuple):
    """What counting found beside words.

    Attributes:
        whole: The counts, with the words inside units counted in full.
        entities: The columns of the entities.
        is_one_unit: Whether each text is one unit and nothing more.
    """

    units: Units
    text: Sequences
    whole: SparseMatrix
    entities: Array
    is_one_unit: Array


def read_sequences(documents: Iterable[Sequence[Text]], analysis: Analysis) -> Sequences:
    """Read documents, each given as its passages, and keep the order of their words."""
    sizes: list[int] = []

    def texts() -> Iterator[Text]:
        for passages in documents:
            sizes.append(len(passages))
            yield from passages

    vocabulary, shards = tokenise(texts(), analysis, with_gaps=True)
    words, gaps, lengths = (
        [np.zeros(0, np.uint32)],
        [np.zeros(0, np.uint8)],
        [np.zeros(0, np.int64)],
    )
    with progress.stage("Reading") as advance:
        for tokens in shards:
            words.append(vocabulary.number(tokens).take(tokens.numbers))
            gaps.append(tokens.gaps)
            lengths.append(np.diff(tokens.text_offsets))
            advance(len(lengths[-1]))
    spellings = Spellings(
        analysis, *vocabulary.words(), vocabulary.terms(), vocabulary.commonest_words()
    )
    offsets = offsets_of(np.concatenate(lengths)), offsets_of(sizes)
    return Sequences(spellings, np.concatenate(words), np.concatenate(gaps), *offsets)


def count_words(text: Sequences) -> Counts:
    spellings = text.spellings
    jobs = ((part.words, part.texts, spellings.columns) for part in text.parts())
    shards = [piece for shard in ordered_map(count_rows, jobs) for piece in shard.split()]
    return Counts(SparseMatrix(shards, len(spellings.terms)), spellings.terms, spellings.shown)


def count_known_units(
    documents: Iterable[Sequence[Text]], analysis: Analysis, known: Units
) -> Counts:
    text = read_sequences(documents, analysis)
    return count_units(text, Marker(text.spellings, known))


class _MarkedPart(NamedTuple):
    text: Sequences
    marks: Marks
    identities: Array  # a hash of each distinct unit
    firsts: Array  # the first mark of each
    numbers: Array  # which of them each mark is


def count_units(text: Sequences, marker: Marker) -> Counts:
    """The columns of the words come first, and those of the units after them."""
    with progress.stage("Marking units"):
        text.spellings.in_capitals  # noqa: B018 (or each thread would work it out)
        parts = list(ordered_map(partial(_mark, marker), text.parts()))
        examples = Marks(*map(np.concatenate, zip(*map(_examples, parts), strict=True)))
        identities = np.concatenate([part.identities for part in parts])
        _, firsts, places = _distinct(text, identities, examples)
        examples, spellings = examples.take(firsts), text.spellings
        order = np.argsort(examples.kinds, kind="stable")
        examples, columns = examples.take(order), np.empty(len(order), np.int32)
        columns[order] = len(spellings.terms) + np.arange(len(order))
        bounds = offsets_of([len(part.identities) for part in parts])
        width = len(spellings.terms) + len(order)
        jobs = zip(parts, np.split(columns[places], bounds[1:-1]), strict=True)
        shards = list(ordered_map(partial(_count, width), jobs))
        terms, shown = _spell(text, examples, marker.units)
    whole, discounted = ([shard for pair in shards for shard in pair[i].split()] for i in (0, 1))
    entities = len(spellings.terms) + np.flatnonzero(examples.kinds < marking.PHRASE)
    is_one_unit = np.concatenate([_is_one_unit(part.text, part.marks) for part in parts])
    return Counts(
        SparseMatrix(discounted, width),
        _joined([spellings.terms, *terms]),
        _joined([spellings.shown, *shown]),
        Marked(marker.units, text, SparseMatrix(whole, width), entities, is_one_unit),
    )


def _is_one_unit(text: Sequences, marks: Marks) -> Array:
    first = marks.starts.searchsorted(text.texts[:-1])
    starts, ends = np.append(marks.starts, -1)[first], np.append(marks.ends, -1)[first]
    fills: Array = (starts == text.texts[:-1]) & (ends == text.texts[1:])
    return fills


def _mark(marker: Marker, text: Sequences) -> _MarkedPart:
    marks = marker.mark(text)
    hashes = marker.hashes_of(text, marks)
    identities = chained(hashes, marks.kinds.astype(np.uint64))
    return _MarkedPart(text, marks, *_distinct(text, identities, marks))


def _distinct(text: Sequences, identities: Array, marks: Marks) -> tuple[Array, Array, Array]:
    """As `np.unique` with indices, but a unit's example is from a headline only if all are."""
    distinct, numbers = np.unique(identities, return_inverse=True)
    places = np.arange(len(numbers))
    words = text.words[marks.name_ends - 1]
    best = np.full(len(distinct), 2 * len(places))
    np.minimum.at(best, numbers, places + len(places) * text.spellings.in_capitals[words])
    return distinct, best % max(len(places), 1), numbers


def _examples(part: _MarkedPart) -> Marks:
    marks, start = part.marks.take(part.firsts), part.text.start
    return Marks.of(marks.name_starts + start, marks.name_ends + start, marks.kinds)


def _spell(text: Sequences, marks: Marks, known: Units) -> tuple[list[Strings], list[Strings]]:
    """The terms of marks that are in order of their kinds, and how each is shown."""
    spellings, terms, shown = text.spellings, [], []
    folded = Strings.of(spellings.folded) if (marks.kinds < marking.PHRASE).any() else None
    for kind in np.unique(marks.kinds).tolist():
        starts, ends = marks.take(marks.kinds == kind)[:2]
        places, lasts = covered_places(starts, ends), np.cumsum(ends - starts) - 1
        words, spaces = text.words[places], np.full(len(places), ord(" "), np.uint8)
        display = as_written(text, starts, ends)
        if folded and kind < marking.PHRASE:
            name, keys = known.kinds[kind], _lines(folded.take(words), spaces, lasts)
        else:
            name = units.PHRASE if kind == marking.PHRASE else units.SENSE
            keys = _lines(spellings.terms.take(spellings.columns[words]), spaces, lasts)
            display = spellings.analysis.display(display)
        if name == units.SENSE:
            number = kind - marking.FIRST_SENSE + 1
            keys = keys.replace(b"\n", b"#%d\n" % number)
            plain = spellings.shown.take(spellings.columns[words])
            display = "".join(f"{word} (sense {number})\n" for word in plain)
        prefix = units.unit_term(name, "").encode()
        terms.append(_strings(prefix + keys[:-1].replace(b"\n", b"\n" + prefix) + b"\n"))
        shown.append(_strings(display.encode()))
    return terms, shown


def as_written(text: Sequences, starts: Array, ends: Array) -> str:
    """Spans of words, a line for each, with the signs between them and without a possessive."""
    places = covered_places(starts, ends)
    signs = np.roll(_SEPARATORS[text.gaps[places]], -1)
    words = text.spellings.strings.take(text.words[places])
    lines = _LAST_INITIAL.sub(b".\n", _lines(words, signs, np.cumsum(ends - starts) - 1))
    return _POSSESSIVE.sub("", lines.replace(b"\1", b". ").replace(b"\2", b" & ").decode())


def _lines(words: Strings, separators: Array, lasts: Array) -> bytes:
    """Join words with a byte after each, and end a line after those at `lasts`."""
    ends = words.offsets[1:] - 1
    words.lines[ends] = separators
    words.lines[ends[lasts]] = ord("\n")
    return words.lines.tobytes()


def _strings(lines: bytes) -> Strings:
    return Strings.from_lines(np.frombuffer(lines, np.uint8))


def _joined(groups: list[Strings]) -> Strings:
    return Strings.from_lines(np.concatenate([group.lines for group in groups]))


def _count(width: int, job: tuple[_MarkedPart, Array]) -> tuple[Shard, Shard]:
    (text, marks, _, _, numbers), unit_columns = job
    shares = np.ones(len(text.words), np.float32)
    longer = marks.take(marks.ends - marks.starts > 1)
    part_shares = np.where(longer.kinds == marking.PHRASE, _IN_PHRASE, _IN_NAME)
    sizes = longer.ends - longer.starts
    part_shares[sizes == np.diff(text.texts)[text.text_of(longer.starts)]] = _IN_SOLE_UNIT
    shares[covered_places(longer.starts, longer.ends)] = np.repeat(part_shares, sizes)
    columns = np.insert(
        text.spellings.columns.take(text.words), marks.starts, unit_columns[numbers]
    )
    shares = np.insert(shares, marks.starts, 1)
    texts, size = text.texts + marks.starts.searchsorted(text.texts), len(columns)
    offsets, entries = np.zeros(len(texts), np.int64), np.empty(size, np.uint32)
    counts = np.zeros((2, size), np.float32)
    last_entry = np.zeros(width, np.int32)
    _count_shares.sized(size)(columns, shares, texts, last_entry, offsets, entries, counts)
    entries = entries[: offsets[-1]].copy()
    whole, discounted = (Shard(offsets, entries, row[: offsets[-1]].copy()) for row in counts)
    return whole, discounted


@Kernel
def _count_shares(
    columns: Array,
    shares: Array,
    texts: Array,
    last_entry: Array,
    offsets: Array,
    entries: Array,
    counts: Array,
) -> None:
    """As `counting._count_rows`, with the whole counts in one row and the shares in another."""
    size = 0
    for row in range(len(texts) - 1):
        for place in range(texts[row], texts[row + 1]):
            column = columns[place]
            if column >= 0:
                if last_entry[column] <= offsets[row]:
                    entries[size] = column
                    size += 1
                    last_entry[column] = size
                counts[0, last_entry[column] - 1] += 1
                counts[1, last_entry[column] - 1] += shares[place]
        offsets[row + 1] = size
