"""Texts to a matrix of term counts, in one pass.

Threads cut each shard of text into words and number them. The calling thread then analyses only
the words that no earlier shard had, so folding and stemming happen once per distinct word.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, offsets_of
from eigentext.core.batches import batches_by_size
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import map_anywhere
from eigentext.core.sparse import Shard, Shards, SparseMatrix
from eigentext.core.strings import Strings
from eigentext.errors import InputError
from eigentext.text.analysis import Analysis, Text, as_string, check_several, encode
from eigentext.text.gaps import find_gaps
from eigentext.text.numbering import Numbering, PlainNumbering
from eigentext.text.words import PADDING, find_words, word_spans

if TYPE_CHECKING:
    from eigentext.text.unit_counting import Marked

SHARD_BYTES = 4 << 20
_FEW_BYTES = 30_000  # a dict numbers so few words sooner than a hash table is set up
LARGEST_TEXT = 1 << 30  # offsets within a shard are 32-bit
_WIDE = 50  # columns for each word of a shard, from which it is quicker to number those in use


@dataclass(frozen=True)
class Counts:
    """How often each term (a column) occurs in each text (a row).

    Attributes:
        matrix: The counts, as float32.
        terms: The term of each column, in order of first appearance.
        words: The commonest spelling of each term, which is what people are shown.
        marked: What was found beside words, if the analysis has units.
        sequence: If the analysis keeps order: an entry for each word that is a term, in order,
            whose value is its place among all the words of its text.
    """

    matrix: SparseMatrix
    terms: Strings
    words: Strings
    marked: "Marked | None" = None
    sequence: SparseMatrix | None = None

    def select_rows(self, wanted: Array) -> "Counts":
        sequence = self.sequence and self.sequence.select_rows(wanted)
        return replace(self, matrix=self.matrix.select_rows(wanted), sequence=sequence)

    def for_keywords(self) -> "Counts":
        """With the words inside units counted in full, as the space does not count them."""
        return Counts(self.marked.whole, self.terms, self.words) if self.marked else self


class _Tokens(NamedTuple):
    """The words of a shard in order, each as a number into `distinct`."""

    numbers: Array
    text_offsets: Array
    distinct: Strings
    frequencies: Array
    gaps: Array


def count_terms(texts: Iterable[Text], analysis: Analysis) -> Counts:
    """Count the terms of `texts`, which is read once."""
    check_several(texts)
    if analysis.units is not None:
        from eigentext.text.unit_counting import count_known_units

        return count_known_units(([text] for text in texts), analysis, analysis.units)
    vocabulary, tokenised = tokenise(texts, analysis)
    shards, in_order = Shards(), Shards()
    with progress.stage("Reading") as advance:
        jobs = ((t.numbers, t.text_offsets, vocabulary.columns_of(t)) for t in tokenised)
        for shard, sequences in map_anywhere(partial(_count, analysis.keeps_order), jobs):
            shards.extend(shard.split())
            in_order.extend(sequences)
            advance(shard.height)
    terms = vocabulary.terms()
    sequence = SparseMatrix(in_order, len(terms)) if analysis.keeps_order else None
    words = vocabulary.commonest_words()
    return Counts(SparseMatrix(shards, len(terms)), terms, words, sequence=sequence)


def tokenise(
    texts: Iterable[Text], analysis: Analysis, with_gaps: bool = False
) -> tuple["_Vocabulary", Iterator[_Tokens]]:
    """An empty vocabulary, and the words of each shard, which are to be added to it in order."""
    batches = batches_by_size(map(_encoded, texts), len, SHARD_BYTES)
    first = list(islice(batches, 2))
    size = sum(len(text) for batch in first for text in batch)
    numbering = (
        Numbering if size > _FEW_BYTES and find_words.worth_compiling(size) else PlainNumbering
    )
    job = partial(_tokenise, analysis.tokens, numbering, with_gaps)
    return _Vocabulary(analysis, numbering), map_anywhere(job, chain(first, batches))


def _encoded(text: Text) -> bytes:
    data = encode(as_string(text))
    if len(data) > LARGEST_TEXT:
        raise InputError(f"A text is larger than the limit of {LARGEST_TEXT >> 20:,} MB.")
    return data


def _tokenise(
    tokens: bool, kind: type[Numbering | PlainNumbering], with_gaps: bool, batch: list[bytes]
) -> _Tokens:
    text = b"\n".join([*batch, PADDING])
    starts, ends = word_spans(text, tokens)
    numbering = kind()
    numbers = numbering.number_spans(text, starts, ends)
    # Spans are only nearly sorted, but none is out of order across the end of a text.
    text_starts = offsets_of([len(data) + 1 for data in batch]).astype(np.uint32)
    text_offsets = np.searchsorted(starts, text_starts)
    gaps = find_gaps(text, starts, ends, text_starts) if with_gaps else np.zeros(0, np.uint8)
    return _Tokens(numbers, text_offsets, numbering.strings(), np.bincount(numbers), gaps)


class _Vocabulary:
    """The distinct words met so far, and the column that each is counted in."""

    def __init__(self, analysis: Analysis, numbering: type[Numbering | PlainNumbering]) -> None:
        self._analysis = analysis
        self._words = numbering()
        self._terms = numbering()
        self._terms.number_strings(Strings.of([""]))  # so that ignored words get column -1
        self._columns = np.zeros(0, np.int32)
        self._frequencies = np.zeros(0, np.int64)

    def columns_of(self, tokens: _Tokens) -> Array:
        words = self.number(tokens)
        return self._columns.take(words)

    def number(self, tokens: _Tokens) -> Array:
        """Add a shard's distinct words, and give the number of each among all words."""
        known = self._words.count
        words = self._words.number_strings(tokens.distinct)
        if self._words.count > len(self._columns):
            room = (0, self._words.count * 3 // 2 - len(self._columns))
            self._columns = np.pad(self._columns, room)
            self._frequencies = np.pad(self._frequencies, room)
        new_terms = Strings.of(self._analysis.terms_of(list(self._words.strings(known))))
        numbers = self._terms.number_strings(new_terms)
        self._columns[known : self._words.count] = numbers.view(np.int32) - 1
        np.add.at(self._frequencies, words, tokens.frequencies)
        return words

    def words(self) -> tuple[Strings, Array, Array]:
        """Each word, its frequency and its column."""
        count = self._words.count
        return self._words.strings(), self._frequencies[:count], self._columns[:count]

    def terms(self) -> Strings:
        return self._terms.strings(1)

    def commonest_words(self) -> Strings:
        count = self._words.count
        # One integer ranks a term's words by frequency and then by first appearance.
        ranks = self._frequencies[:count] * count + np.arange(count - 1, -1, -1)
        best = np.zeros(self._terms.count, np.int64)
        np.maximum.at(best, self._columns[:count] + 1, ranks)
        words = self._words.strings().take(count - 1 - best[1:] % max(count, 1))
        shown = (self._analysis.display(block.decode()).encode() for block in words.blocks())
        return Strings.from_lines(np.frombuffer(b"".join(shown), np.uint8))


def _count(keeps_order: bool, job: tuple[Array, Array, Array]) -> tuple[Shard, list[Shard]]:
    return count_rows(job), _in_order(*job).split() if keeps_order else []


def _in_order(words: Array, text_offsets: Array, column_of_word: Array) -> Shard:
    places = np.arange(len(words)) - np.repeat(text_offsets[:-1], np.diff(text_offsets))
    return Shard(text_offsets, words, places.astype(np.int32)).renumbered(column_of_word)


def count_rows(job: tuple[Array, Array, Array]) -> Shard:
    words, text_offsets, column_of_word = job
    size = len(words)
    if column_of_word.max(initial=0) > _WIDE * len(column_of_word):
        used, places = np.unique(np.append(column_of_word, np.int32(-1)), return_inverse=True)
        shard = count_rows((words, text_offsets, places[:-1].astype(np.int32) - 1))
        return shard._replace(columns=used[1:].take(shard.columns).astype(np.uint32))
    offsets = np.zeros(len(text_offsets), np.int64)
    columns, counts = np.empty(size, np.uint32), np.empty(size, np.float32)
    last_entry = np.zeros(column_of_word.max(initial=0) + 1, np.int32)
    _count_rows.sized(size)(
        words, text_offsets, column_of_word, last_entry, offsets, columns, counts
    )
    return Shard(offsets, columns[: offsets[-1]].copy(), counts[: offsets[-1]].copy())


@Kernel
def _count_rows(
    words: Array,
    text_offsets: Array,
    column_of_word: Array,
    last_entry: Array,
    offsets: Array,
    columns: Array,
    counts: Array,
) -> None:
    """`last_entry[column]` is one past the column's latest entry, so it never needs clearing."""
    size = 0
    for row in range(len(text_offsets) - 1):
        row_start = size
        for token in range(text_offsets[row], text_offsets[row + 1]):
            column = column_of_word[words[token]]
            if column < 0:
                continue
            if last_entry[column] > row_start:
                counts[last_entry[column] - 1] += 1
            else:
                columns[size], counts[size] = column, 1
                size += 1
                last_entry[column] = size
        offsets[row + 1] = size
