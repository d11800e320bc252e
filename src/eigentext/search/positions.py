"""Phrases, proximity and wildcards.

The index keeps no word positions, which would double its size for a rare need. Postings narrow the
search to passages that have all the words, and only those are cut into words again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import translate
from functools import reduce
from typing import NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, offsets_of
from eigentext.core.batches import batches_by_size
from eigentext.core.parallel import ordered_map, use_threads
from eigentext.document import LONGEST_REPEATED_TITLE, indexed_text
from eigentext.search.query import Near, Phrase
from eigentext.search.syntax import has_wildcard
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index, Postings
from eigentext.text.analysis import Analysis, encode
from eigentext.text.characters import JOINERS
from eigentext.text.folding import fold
from eigentext.text.numbering import Numbering, PlainNumbering
from eigentext.text.words import PADDING, find_words, word_spans

_BATCH_BYTES = 2 << 20
_HAS_JOINER = re.compile(f"[{re.escape(JOINERS)}]")


class _Slot(NamedTuple):
    """One word of a phrase: a term, or a pattern for the folded word."""

    text: str
    is_pattern: bool = False


def matching_passages(
    catalogue: Catalogue,
    index: Index,
    node: Phrase | Near,
    *,
    stemmed: bool = True,
    in_titles: bool = False,
) -> Postings:
    """Where the matches start, and how many start in each passage."""
    every_word = replace(index.space.settings, stop_words=())
    phrases, gap = (node.phrases, node.gap) if isinstance(node, Near) else ((node,), 0)
    analysis = every_word if stemmed else replace(every_word, stem=False)
    slots = [found for phrase in phrases if (found := _slots(phrase.text, analysis))]
    found_rows = [np.zeros(0, np.intp)]
    if slots:
        indexed = [slot for phrase in phrases for slot in _slots(phrase.text, every_word)]
        wanted = _candidates(index, indexed, len(indexed) + gap)
        keys = np.unique(index.keys[wanted])
        documents = (
            _titles(catalogue, index, keys)
            if in_titles
            else _passage_texts(catalogue, index, keys, wanted)
        )
        batches = batches_by_size(
            documents, lambda texts: sum(len(t) for _, t in texts), _BATCH_BYTES
        )
        with use_threads(), progress.stage("Matching words", len(keys)) as advance:
            for count, rows in ordered_map(
                lambda batch: (len(batch), _match(batch, slots, gap, analysis, index)), batches
            ):
                found_rows.append(rows)
                advance(count)
    rows, counts = np.unique(np.concatenate(found_rows), return_counts=True)
    return Postings(rows, counts.astype(np.float32))


def _slots(text: str, analysis: Analysis) -> list[_Slot]:
    slots = []
    for chunk in text.split():
        if not has_wildcard(chunk):
            terms = [word.term for word in analysis.words(chunk)]
            slots += [_Slot(term) for term in terms if not _is_whole_code(term, analysis)]
        elif analysis.tokens:
            slots.append(_Slot(chunk, is_pattern=True))
        else:
            for part in fold(re.findall(r"[^\s!-&(),+\--/:->@\[-`{-~]+", chunk.rstrip("?"))):
                is_pattern = "*" in part or "?" in part
                slots.append(
                    _Slot(part if is_pattern else analysis.terms_of([part])[0], is_pattern)
                )
    return slots


def _is_whole_code(word: str, analysis: Analysis) -> bool:
    """ZX-4471 is indexed beside its parts, and so takes no position of its own."""
    return not analysis.tokens and _HAS_JOINER.search(word) is not None


def _candidates(index: Index, slots: Sequence[_Slot], span: int) -> Array:
    """A mask of the passages that a match of `span` words could touch.

    A passage that may be shorter than that joins the one before, so that a match lies within two
    neighbouring blocks. Stop words have no postings to narrow by.
    """
    is_first = np.diff(index.keys, prepend=-1) > 0
    opens = is_first | (index.lengths > 2 * (span + LONGEST_REPEATED_TITLE // 5))
    blocks, continues = np.cumsum(opens) - 1, ~is_first[opens][1:]
    pairs = index.live[opens]
    settings = index.space.settings
    ignored = settings.ignored_words
    unindexed = set(replace(settings, stop_words=()).terms_of(list(ignored)))
    for slot in slots:
        if not slot.is_pattern:
            terms = None if slot.text in unindexed else {slot.text}
        elif any(map(re.compile(translate(slot.text)).match, ignored)):
            terms = None
        else:
            terms = _terms_that_may_fit(index, slot.text)
        if terms is not None:
            has = np.zeros(len(pairs), bool)
            for term in terms:
                has[blocks[index.postings(term).rows]] = True
            has[:-1] |= has[1:] & continues
            pairs &= has
    pairs[1:] |= pairs[:-1] & continues
    wanted: Array = pairs[blocks]
    return wanted


def _terms_that_may_fit(index: Index, pattern: str) -> set[str] | None:
    """A stem is the start of its word but for a last letter or two, as in happi and die."""
    prefix = re.split(r"[*?]", pattern)[0]
    if len(prefix) < 2:
        return None
    shorter = [re.escape(prefix[:size]) + ".?" for size in range(2, len(prefix))]
    stems = re.compile(
        f"^(?:{'|'.join([re.escape(prefix) + '.*', *shorter, re.escape(prefix[0]) + 'ie'])})$",
        re.MULTILINE,
    )
    lexicons = (segment.terms.strings.lines.tobytes().decode() for segment in index.segments)
    return {term for lexicon in lexicons for term in stems.findall(lexicon)}


def _titles(catalogue: Catalogue, index: Index, keys: Array) -> Iterator[list[tuple[int, bytes]]]:
    """Each document's first row and title."""
    headings = catalogue.headings(keys.tolist())
    for key, row in zip(keys.tolist(), index.keys.searchsorted(keys).tolist(), strict=True):
        yield [(row, encode(headings[key][1]))]


def _passage_texts(
    catalogue: Catalogue, index: Index, keys: Array, wanted: Array
) -> Iterator[list[tuple[int, bytes]]]:
    """The row and text of each wanted passage, a document at a time."""
    firsts, stops = (
        index.keys.searchsorted(keys).tolist(),
        index.keys.searchsorted(keys + 1).tolist(),
    )
    starts, ends = index.starts, index.ends
    for (title, text), first, stop in zip(
        catalogue.texts_of(keys.tolist()), firsts, stops, strict=True
    ):
        yield [
            (row, encode(indexed_text(title if row == first else "", text, starts[row], ends[row])))
            for row in range(first, stop)
            if wanted[row]
        ]


def _match(
    documents: list[list[tuple[int, bytes]]],
    phrases: list[list[_Slot]],
    gap: int,
    analysis: Analysis,
    index: Index,
) -> Array:
    """The row of each match in these documents."""
    rows, texts = zip(*(passage for document in documents for passage in document), strict=True)
    text = b"\n".join([*texts, PADDING])
    starts, ends = word_spans(text, analysis.tokens)
    numbering = Numbering() if find_words.worth_compiling(0) else PlainNumbering()
    numbers = numbering.number_spans(text, starts, ends)
    words = list(numbering.strings())
    has_position = ~np.array([_is_whole_code(word, analysis) for word in words], bool)[numbers]
    numbers, starts = numbers[has_position], starts[has_position]
    text_starts = offsets_of([len(text) + 1 for text in texts])
    passage_at = np.repeat(np.arange(len(rows)), np.diff(np.searchsorted(starts, text_starts)))
    # A number that stays the same only along neighbouring passages of one document.
    runs = np.array(rows) - np.arange(len(rows)) + index.keys[list(rows)]
    terms, folded = analysis.terms_of(words), words if analysis.tokens else fold(words)

    def places_of(slot: _Slot) -> Array:
        if slot.is_pattern:
            fits = [
                match is not None for match in map(re.compile(translate(slot.text)).match, folded)
            ]
        else:
            fits = [term == slot.text for term in terms]
        places = np.flatnonzero(np.array(fits, bool)[numbers])
        places += runs[passage_at[places]] << 32
        return places

    def starts_of(phrase: list[_Slot]) -> Array:
        return reduce(np.intersect1d, [places_of(slot) - i for i, slot in enumerate(phrase)])

    found = _windows([starts_of(phrase) for phrase in phrases], phrases, gap)
    matched: Array = np.array(rows)[passage_at[found & 0xFFFFFFFF]]
    return matched


def _windows(starts: list[Array], phrases: list[list[_Slot]], gap: int) -> Array:
    """Those starts from which every phrase follows with at most `gap` other words among them."""
    firsts = np.unique(np.concatenate(starts))
    limits = firsts + sum(map(len, phrases)) + gap
    fits = np.ones(len(firsts), bool)
    for number, (places, phrase) in enumerate(zip(starts, phrases, strict=True)):
        following = places.searchsorted(firsts) + phrases[:number].count(
            phrase
        )  # a repeat needs its own
        place = np.append(places, 1 << 62)[np.minimum(following, len(places))]
        fits &= place + len(phrase) <= limits
    fitting: Array = firsts[fits]
    return fitting
