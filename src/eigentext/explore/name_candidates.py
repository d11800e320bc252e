"""Drawing the names in a collection that may be variants of one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from eigentext.core.arrays import Array, Vectors
from eigentext.explore import name_forms as forms
from eigentext.explore.name_forms import FOREIGN_SOUND, SAME_SOUND, Part
from eigentext.explore.name_sounds import OTHER_SCRIPT, as_scanned, features, romanised
from eigentext.linalg.topk import top_k
from eigentext.prepare.units import proper_names
from eigentext.search.passages import read_passages
from eigentext.search.scan import rough_cosines
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index
from eigentext.text.units import MARK

_MOST_WORDS = 40  # that resemble each word of the name
_READ_FOR_WORDS, _READ_FOREIGN, _READ_NEAR = 200, 60, 50  # passages
_LONGEST_WORD = 40
_WORD = re.compile(r"[^\s\x00-&(-,./:-@\[-`{-\x7f\u2010-\u206f\u3000-\u3003\uff00-\uff0f·・،]+")
_JOINT = re.compile(r"[\s.\-·・=＝]{1,3}")
_AFTER_COMMA = re.compile(r", [^\Wa-z\d](?:\w+|\.)")


class _Words:
    """Many words, each in the forms that it is looked up by."""

    def __init__(self, words: Iterable[str]) -> None:
        self.written = list(words)
        lines = "\n".join(map(romanised, self.written))
        self._plain, self._sounds, self._scanned = (
            text.split("\n")[: len(self.written)]
            for text in (lines, features(lines), as_scanned(lines))
        )
        self.is_foreign = np.array(
            [not word.isascii() and bool(OTHER_SCRIPT.search(word)) for word in self.written], bool
        )

    def near(self, part: Part, most: int) -> set[int]:
        """The places of up to `most` words by each method, which are then worth a closer look."""
        sound = process.cdist([part.sound], self._sounds, scorer=Indel.normalized_similarity)[0]
        least = np.where(self.is_foreign == part.is_foreign, SAME_SOUND, FOREIGN_SOUND)
        places = {int(i) for i in top_k(sound - least / 2, most) if sound[i] >= least[i]}
        for key, keys, edits in (
            (part.text, self._plain, len(part.text) // 4 + 1),
            (part.scanned, self._scanned, 0),
        ):
            hits = process.extract(key, keys, scorer=OSA.distance, score_cutoff=edits, limit=most)
            places |= {int(place) for *_, place in hits}
        return places

    def nicknames(self, part: Part) -> set[int]:
        return {
            place
            for place, word in enumerate(self._plain)
            if forms.nickname_likeness(part.text, word)
        }


class _Lexicon(NamedTuple):
    """A segment's words, their columns, and a mask of its passages with words of other scripts."""

    words: _Words
    columns: Array
    is_foreign: Array


def candidates(
    catalogue: Catalogue, index: Index, name: str, toward: Vectors
) -> dict[str, list[int]]:
    """Names as they are written, each with some passages that have it.

    The passages are those with words like the name's and those nearest `toward`, so a collection
    needs no entities for this.
    """
    parts = forms.parts_of(name)
    rows = _passages_to_read(index, parts, toward)
    texts = [passage.text for passage in read_passages(catalogue, index, rows)]
    names, loose = proper_names(texts), [_uncased_words(text) for text in texts]
    pieces = {written: _WORD.findall(written) for written in dict.fromkeys(chain(*names))}
    joined = {written: "".join(words[-2:]) for written, words in pieces.items()}
    every = chain(*pieces.values(), joined.values(), (word[0] for word in chain(*loose)))
    words = _Words(word for word in dict.fromkeys(every) if 1 < len(word) <= _LONGEST_WORD)
    keys = {forms.core_of(parts)[-1], forms.run_on(parts), forms.run_on(parts[-2:])}
    places = set().union(*(words.near(key, 5 * _MOST_WORDS) for key in keys))
    if len(parts) == 1:
        places |= words.nicknames(parts[0])
    like = {words.written[place] for place in places}

    found: dict[str, list[int]] = defaultdict(list)
    for row, text, written, others in zip(rows.tolist(), texts, names, loose, strict=True):
        offered = [*_windows(text, others, name, like), *_inverted(text, name, like & {*written})]
        for one in written:
            if (own := [word for word in pieces[one] if word in like]) or joined[one] in like:
                # One word is also answered by the words of longer names.
                offered += [one, *own] if len(parts) == 1 else [one]
        for one in dict.fromkeys(offered):
            found[one].append(row)
    return found


def _passages_to_read(index: Index, parts: list[Part], toward: Vectors) -> Array:
    core = [part for part in forms.core_of(parts) if len(part.text) > 1]
    own, clues = [_resemblance(index, part) for part in core], np.zeros(len(index))
    if own:  # the surname counts most
        clues = own[-1] + 0.5 * np.maximum.reduce([clues, *own[:-1]])
    for part in {forms.run_on(parts), forms.run_on(parts[-2:])} - {*core}:
        clues = np.maximum(clues, 1.3 * _resemblance(index, part))
    near = rough_cosines(index, toward[None])[0] if toward.any() else np.zeros(len(index))
    is_foreign = np.concatenate([_lexicon(index, n).is_foreign for n in range(len(index.segments))])
    # Passages with the name as it was asked for would crowd out those with its variants.
    is_exact = np.logical_and.reduce([scores == 1 for scores in own] + [clues > 0])
    chosen = []
    for mask, scores, most in (
        ((clues > 0) & ~is_exact, clues + near, _READ_FOR_WORDS),
        (is_exact, near, _READ_NEAR),
        (is_foreign, clues + near, _READ_FOREIGN),
        (is_foreign & (near > 0), near, _READ_FOREIGN),
        ((near > 0) & ~is_exact, near, _READ_NEAR),
    ):
        rows = np.flatnonzero(mask & index.live)
        chosen.append(rows[top_k(scores[rows], most)])
    return np.unique(np.concatenate(chosen))


def _resemblance(index: Index, part: Part) -> Array:
    """For each passage, how like `part` the likest of its words is."""
    scores = np.zeros(len(index))
    terms = [(1.0, word.term) for word in index.space.settings.words(part.text)]
    for number, segment in enumerate(index.segments):
        words, columns, _ = _lexicon(index, number)
        likes = [
            (forms.word_likeness(part, other).score, int(columns[place]))
            for place in words.near(part, 5 * _MOST_WORDS)
            for other in forms.parts_of(words.written[place])
        ]
        terms += [(score, segment.terms.strings[c]) for score, c in nlargest(_MOST_WORDS, likes)]
    for score, term in terms:
        rows = index.postings(term).rows
        scores[rows] = np.maximum(scores[rows], score)
    return scores


def _lexicon(index: Index, number: int) -> _Lexicon:
    if ("name forms", number) not in index.memo:
        segment = index.segments[number]
        first_bytes = segment.terms.strings.lines[segment.terms.strings.offsets[:-1]]
        columns = np.flatnonzero(first_bytes != ord(MARK))
        words, is_foreign = _Words(segment.words.take(columns)), np.zeros(len(first_bytes), bool)
        is_foreign[columns], passages = words.is_foreign, np.zeros(len(segment), bool)
        passages[segment.postings.columns[segment.postings.per_entry(is_foreign)]] = True
        index.memo["name forms", number] = _Lexicon(words, columns, passages)
    lexicon: _Lexicon = index.memo["name forms", number]
    return lexicon


def _uncased_words(text: str) -> list[re.Match[str]]:
    """All the words of a text in which capitals cannot mark every name."""
    has_capitals = text != text.lower() and text != text.upper()
    if has_capitals and (text.isascii() or not OTHER_SCRIPT.search(text)):
        return []
    words = list(_WORD.finditer(text))
    return [word for word in words if not (has_capitals and word[0].islower())]


def _windows(text: str, words: list[re.Match[str]], name: str, like: set[str]) -> Iterator[str]:
    """The likest few words that end with each word like the name's."""
    size = len(forms.parts_of(name))
    is_cased = text != text.lower() and text != text.upper()
    for place, word in enumerate(words):
        if word[0] in like and not (is_cased and word[0].isascii()):
            first = place
            while first > max(place + 1 - size, 0) and _JOINT.fullmatch(
                text, words[first - 1].end(), words[first].start()
            ):
                first -= 1
            starts = [earlier.start() for earlier in words[first : place + 1]]
            windows = [" ".join(text[start : word.end()].split()) for start in reversed(starts)]
            yield max(windows, key=lambda window: forms.likeness(name, window).score)


def _inverted(text: str, name: str, surnames: set[str]) -> Iterator[str]:
    """Such as "Kennedy, John", which the extractor takes for two names."""
    for match in _AFTER_COMMA.finditer(text) if surnames else ():
        for surname in surnames:
            if text.endswith(surname, 0, match.start()):
                found = forms.likeness(name, surname + match[0])
                if "order" in found.methods and "part" not in found.methods and found.score > 0.7:
                    yield surname + match[0]
