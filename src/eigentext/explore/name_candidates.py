"""Drawing the names in a collection that may be variants of one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from eigentext.core.arrays import Array, Vectors
from eigentext.explore import name_forms as forms
from eigentext.explore.name_forms import OTHER_SCRIPT, Part
from eigentext.linalg.topk import top_k
from eigentext.prepare.units import proper_names
from eigentext.search.passages import read_passages
from eigentext.search.scan import rough_cosines
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index
from eigentext.text.units import MARK

LEAST_LIKENESS = 0.4
_MOST_WORDS = 60  # that resemble each word of the name
_READ_FOR_WORDS, _READ_FOREIGN, _READ_NEAR = 300, 100, 50  # passages
_FIRST_FOREIGN_BYTE = 0xCD  # of UTF-8, where Greek begins
_WORD = re.compile(r"[^\s\x00-&(-,./:-@\[-`{-\x7f\u2010-\u206f\u3000-\u3003\uff00-\uff0f·・،]+")


class _Words(NamedTuple):
    """A segment's words, each in the forms that it is looked up by."""

    columns: Array
    romanised: list[str]
    skeletons: list[str]
    scanned: list[str]
    in_foreign_script: Array  # a mask of the segment's passages


def candidates(
    catalogue: Catalogue, index: Index, name: str, toward: Vectors
) -> dict[str, list[int]]:
    """Names as they are written, each with some passages that have it.

    The passages are those with words like the name's and those nearest `toward`, so a collection
    needs no entities for this.
    """
    rows = _passages_to_read(index, name, toward)
    texts = [passage.text for passage in read_passages(catalogue, index, rows)]
    found: dict[str, list[int]] = defaultdict(list)
    for row, text, names in zip(rows.tolist(), texts, proper_names(texts), strict=True):
        for written in dict.fromkeys([*names, *_uncased(text, name), *_inverted(text, name)]):
            found[written].append(row)
    return found


def _passages_to_read(index: Index, name: str, toward: Vectors) -> Array:
    parts = forms.parts_of(name)
    core = [part for part in forms.core_of(parts) if len(part.text) > 1]
    run_on = [
        Part("".join(p.text for p in group), group[-1].is_foreign) for group in (parts, parts[-2:])
    ]
    own = [_resemblance(index, part) for part in core]
    clues = (
        np.maximum.reduce(
            [_resemblance(index, part) for part in {*run_on} - {*core}] + [np.zeros(len(index))]
        )
        * 1.5
    )
    if own:  # the surname counts most
        clues = np.maximum(clues, own[-1] + 0.5 * np.maximum.reduce([0 * own[-1], *own[:-1]]))
    near = rough_cosines(index, toward[None])[0] if toward.any() else np.zeros(len(index))
    is_foreign = np.concatenate(
        [_words(index, n).in_foreign_script for n in range(len(index.segments))]
    )
    # Passages with the name as it was asked for would crowd out those with its variants.
    is_exact = np.logical_and.reduce([scores == 1 for scores in own] + [clues > 0])
    chosen = []
    for mask, scores, most in (
        ((clues > 0) & ~is_exact, clues + near, _READ_FOR_WORDS),
        (is_exact, near, _READ_NEAR),
        (is_foreign, clues + near, _READ_FOREIGN),
        (near > 0, near, _READ_NEAR),
    ):
        rows = np.flatnonzero(mask & index.live)
        chosen.append(rows[top_k(scores[rows], most)])
    return np.unique(np.concatenate(chosen))


def _resemblance(index: Index, part: Part) -> Array:
    """For each passage, how like `part` the likest of its words is."""
    scores = np.zeros(len(index))
    for number, segment in enumerate(index.segments):
        words, bones = _words(index, number), forms.skeleton(part.text)
        searches = (
            (part.text, words.romanised, len(part.text) // 4 + 1),
            (forms.as_scanned(part.text), words.scanned, 0),
            (bones, words.skeletons, int(len(bones) > 4)),
        )
        columns = {
            int(words.columns[place])
            for key, keys, edits in searches
            for *_, place in process.extract(
                key, keys, scorer=OSA.distance, score_cutoff=edits, limit=2000
            )
        }
        likes = [
            (
                max(
                    (
                        forms.word_likeness(part, other).score
                        for other in forms.parts_of(segment.words[c])
                    ),
                    default=0,
                ),
                c,
            )
            for c in sorted(columns)
        ]
        terms = [(1.0, word.term) for word in index.space.settings.words(part.text)]
        terms += [
            (s, segment.terms.strings[c]) for s, c in sorted(likes, reverse=True)[:_MOST_WORDS]
        ]
        for score, term in terms:
            rows = index.postings(term).rows
            scores[rows] = np.maximum(scores[rows], score)
    return scores


def _words(index: Index, number: int) -> _Words:
    if ("name forms", number) not in index.memo:
        segment = index.segments[number]
        first_bytes = segment.terms.strings.lines[segment.terms.strings.offsets[:-1]]
        columns = np.flatnonzero(first_bytes != ord(MARK))
        lines = "\n".join(
            w if w.isascii() else forms.romanised(w) for w in segment.words.take(columns)
        )
        keys = (
            text.split("\n")[: len(columns)]
            for text in (lines, forms.skeleton(lines), forms.as_scanned(lines))
        )
        is_foreign = np.zeros(len(segment), bool)
        entries = segment.postings.per_entry(first_bytes >= _FIRST_FOREIGN_BYTE)
        is_foreign[segment.postings.columns[entries]] = True
        romanised, skeletons, scanned = keys
        index.memo["name forms", number] = _Words(
            columns, romanised, skeletons, scanned, is_foreign
        )
    words: _Words = index.memo["name forms", number]
    return words


def _uncased(text: str, name: str) -> Iterator[str]:
    """Where capitals do not mark names: the likest few words around each word like the name's."""
    has_capitals = text != text.lower() and text != text.upper()
    if has_capitals and not OTHER_SCRIPT.search(text):
        return
    parts = forms.core_of(forms.parts_of(name))
    keys = {parts[-1], Part("".join(part.text for part in parts), parts[-1].is_foreign)}
    words = list(_WORD.finditer(text))
    for place, word in enumerate(words):
        if (has_capitals and not OTHER_SCRIPT.search(word[0])) or len(word[0]) > 40:
            continue
        own = forms.parts_of(word[0])[-1:]
        if own and max(forms.word_likeness(key, own[0]).score for key in keys) >= 0.6:
            firsts = range(place, max(place - len(parts), -1), -1)
            windows = [
                " ".join(text[words[first].start() : word.end()].split()) for first in firsts
            ]
            yield max(windows, key=lambda window: forms.likeness(name, window).score)


def _inverted(text: str, name: str) -> Iterator[str]:
    """Such as "Kennedy, John", which the extractor takes for two names."""
    for match in re.finditer(r"(?=(\b[^\Wa-z\d]\w+, [^\Wa-z\d](?:\w+|\.)))", text):
        found = forms.likeness(name, match[1])
        if "order" in found.methods and "part" not in found.methods:
            yield match[1]
