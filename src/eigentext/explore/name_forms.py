"""How far two names are one by their form alone, and by which method."""

import re
from functools import lru_cache
from typing import NamedTuple

import jellyfish
from rapidfuzz.distance import OSA, Indel

from eigentext.explore.name_sounds import OTHER_SCRIPT, as_scanned, features, romanised
from eigentext.explore.nicknames import are_listed
from eigentext.text.name_lists import PARTICLES, TITLES

METHODS = (
    "spelling", "sound", "transliteration", "nickname", "initials", "order",
    "titles and particles", "spacing", "OCR", "part",
)  # fmt: skip
# How alike two words must sound, across scripts and within one.
FOREIGN_SOUND, SAME_SOUND = 0.55, 0.8

_EXTRAS = frozenset(f"{TITLES} {PARTICLES} jr sr ul abu ap af zu the of".split())
_WORDS = re.compile(r"[^\s,.\-‐·・=]+")
_DIMINUTIVE = re.compile(r"(?:ie|ey|[yiaos])$")


class Likeness(NamedTuple):
    score: float
    methods: frozenset[str] = frozenset()


class Part(NamedTuple):
    """A word of a name, in lower-case ASCII, and whether it was written in another script."""

    text: str
    is_foreign: bool
    sound: str
    scanned: str


_UNLIKE = Likeness(0.0)


@lru_cache(50_000)
def _part(word: str) -> Part:
    text = romanised(word).replace("'", "").replace("`", "")
    return Part(text, bool(OTHER_SCRIPT.search(word)), features(text), as_scanned(text))


def parts_of(name: str) -> list[Part]:
    return [part for part in map(_part, _WORDS.findall(name)) if part.text]


def run_on(parts: list[Part]) -> Part:
    """The words as one."""
    return _part("".join(part.text for part in parts))._replace(is_foreign=parts[-1].is_foreign)


def core_of(parts: list[Part]) -> list[Part]:
    """Without titles and particles, unless the name is nothing else or ends as King does."""
    last = len(parts) - 1 - (len(parts) > 1 and parts[-1].text in ("jr", "sr"))
    return [p for i, p in enumerate(parts) if i == last or p.text not in _EXTRAS]


def likeness(one: str, other: str) -> Likeness:
    """From 0 to 1. `one` is the name that was asked for."""
    whole = parts_of(one), parts_of(other)
    first, second = map(core_of, whole)
    if not first or not second:
        return _UNLIKE
    found = [_aligned(first, second)]
    if len(second) > 1 and len(first) > 1:
        for turned in (second[1:] + second[:1], second[-1:] + second[:-1]):
            found.append(_with(_aligned(first, turned), 0.95, "order"))
    for parts in ((first, second), whole):
        if len(parts[0]) != len(parts[1]):
            one_word, other_word = map(run_on, parts)
            joined = word_likeness(one_word, other_word)
            least = 0.85 if one_word.is_foreign == other_word.is_foreign else 0.7
            if joined.score >= max(least, word_likeness(first[-1], second[-1]).score):
                found.append(_with(joined, 0.97, "spacing"))
    best = max(found, key=lambda entry: entry.score)
    extras = [{part.text for part in name} & _EXTRAS for name in whole]
    if extras[0] != extras[1] and "spacing" not in best.methods:
        return _with(best, 0.98, "titles and particles")
    return best if best.methods else _with(best, 1, "spelling")  # accents or punctuation


def word_likeness(one: Part, other: Part) -> Likeness:
    a, b = one.text, other.text
    if a == b and one.is_foreign == other.is_foreign:
        return Likeness(1.0)
    if min(len(a), len(b)) == 1:
        return _by(0.75, "initials") if a[0] == b[0] else _UNLIKE
    sound = Indel.normalized_similarity(one.sound, other.sound)
    if one.is_foreign != other.is_foreign:
        return _by(0.25 + 0.72 * sound, "transliteration") if sound >= FOREIGN_SOUND else _UNLIKE
    if one.scanned == other.scanned:
        return _by(0.95, "OCR")
    found, edits = [_UNLIKE], OSA.distance(a, b)
    spelling = 1 - edits / (max(len(a), len(b)) + 2)
    if edits <= max(len(a), len(b)) // 4 + (min(len(a), len(b)) >= 3):
        found.append(_by(spelling, "spelling"))
    if spelling >= 0.5 and sound >= SAME_SOUND:
        if jellyfish.metaphone(a) == jellyfish.metaphone(b):
            found.append(_by(0.6 + 0.36 * spelling, "sound"))
        found.append(_by(0.35 * spelling + 0.6 * sound, "transliteration"))
    return max(found, key=lambda entry: entry.score)


def nickname_likeness(one: str, other: str) -> float:
    """A given name can be cut short, at either end, and given a pet ending."""
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if short == long or len(short) < 2:
        return 0
    if are_listed(short, long):
        return 0.92
    stem = _DIMINUTIVE.sub("", short)
    stem = stem[:-1] if stem[-1:] == stem[-2:-1] else stem
    if len(stem) > 1 and stem in long:
        return (0.8 if len(stem) > 2 else 0.65) + 0.07 * long.startswith(stem)
    shares_end = short[:3] in long or short[-3:] in long or short[:2] == long[:2]
    return 0.65 * (2 < len(short) < 7 and shares_end)


def _given_likeness(one: Part, other: Part) -> Likeness:
    found = word_likeness(one, other)
    score = nickname_likeness(one.text, other.text) * (one.is_foreign == other.is_foreign)
    return found if found.score >= score else _by(score, "nickname")


def _aligned(first: list[Part], second: list[Part]) -> Likeness:
    """Surname against surname, and given name against given name."""
    if len(first) == len(second) == 1:
        return _given_likeness(first[0], second[0])
    surname = word_likeness(first[-1], second[-1])
    if "initials" in surname.methods or not surname.score:
        return _UNLIKE
    if len(first) == 1 or len(second) == 1:
        return _with(surname, 0.72, "part")
    given = _given_likeness(first[0], second[0])
    if not given.score:  # no table has every nickname, so the space decides
        return _with(surname, 0.58, "part")
    score, methods = surname.score * (0.4 + 0.6 * given.score), surname.methods | given.methods
    middles = first[1:-1], second[1:-1]
    if all(middles):
        middle = _given_likeness(middles[0][0], middles[1][0])
        return Likeness(
            score * (0.65 + 0.35 * middle.score),
            methods | (middle.methods or {"part"} if middle.score < 1 else set()),
        )
    if any(middles):
        is_initial = all(len(part.text) == 1 for part in middles[0] + middles[1])
        return _with(
            Likeness(score, methods), *((0.96, "initials") if is_initial else (0.85, "part"))
        )
    return Likeness(score, methods)


def _by(score: float, method: str) -> Likeness:
    return Likeness(score, frozenset([method]))


def _with(found: Likeness, factor: float, method: str) -> Likeness:
    return Likeness(found.score * factor, found.methods | {method})
