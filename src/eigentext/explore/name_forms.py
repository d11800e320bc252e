"""How far two names are one by their form alone, and by which method."""

import re
from functools import lru_cache
from typing import NamedTuple

import jellyfish
from anyascii import anyascii
from rapidfuzz.distance import OSA, Indel

from eigentext.explore.nicknames import are_listed
from eigentext.text.name_lists import PARTICLES, TITLES

METHODS = (
    "spelling", "sound", "transliteration", "nickname", "initials", "order",
    "titles and particles", "spacing", "OCR", "part",
)  # fmt: skip
OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u1f00-\u1fff\u2e80-\ud7ff\uf900-\ufdff\ufe70-\ufeff]")

_EXTRAS = frozenset(f"{TITLES} {PARTICLES} jr sr ul abu ap af zu the of".split())
_WORDS = re.compile(r"[^\s,.\-‐·・=]+")
_OCR = [("rn", "m"), ("cl", "d"), ("vv", "w"), ("ii", "u"), ("li", "h")]
_OCR_LETTERS = str.maketrans("i1|!058c6", "llllosbeb")
# Consonants that scripts and their romanisations trade for each other.
_DIGRAPHS = [("sch", "s"), ("tch", "s"), ("ph", "f"), ("th", "t"), ("dh", "d"), ("kh", "h"),
             ("gh", "g"), ("ng", "n"), ("dzh", "j"), ("ts", "s"), ("tz", "s"), ("sh", "s"),
             ("zh", "s"), ("ch", "s"), ("ce", "se"), ("ci", "si"), ("x", "ks")]  # fmt: skip
_CLASSES = str.maketrans("pfvwdgqczjr", "bbbbtkkkssl", "'`-.")
_VOWELS = re.compile("[aeiouyh]")
_DOUBLED = re.compile(r"(.)\1+")
_DIMINUTIVE = re.compile(r"(?:ie|ey|y|i|a|o|s)$")


class Likeness(NamedTuple):
    score: float
    methods: frozenset[str] = frozenset()


class Part(NamedTuple):
    """A word of a name, in lower-case ASCII, and whether it was written in another script."""

    text: str
    is_foreign: bool


_UNLIKE = Likeness(0.0)


def romanised(lines: str) -> str:
    return anyascii(lines).lower()


def sounds(lines: str) -> str:
    """Romanised words, with the consonants of each class written alike."""
    for digraph, letter in _DIGRAPHS:
        lines = lines.replace(digraph, letter)
    return _DOUBLED.sub(r"\1", lines.translate(_CLASSES))


def skeleton(lines: str) -> str:
    """Only the consonants, which are what survives a change of script."""
    return _DOUBLED.sub(r"\1", _VOWELS.sub("", sounds(lines)))


def as_scanned(lines: str) -> str:
    """With the shapes that OCR confuses written alike."""
    for shapes, letter in _OCR:
        lines = lines.replace(shapes, letter)
    return lines.translate(_OCR_LETTERS)


def parts_of(name: str) -> list[Part]:
    words = _WORDS.findall(name)
    parts = [Part(romanised(w).replace("'", ""), bool(OTHER_SCRIPT.search(w))) for w in words]
    return [part for part in parts if part.text]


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
            run_on = [Part("".join(p.text for p in name), name[-1].is_foreign) for name in parts]
            joined = word_likeness(*run_on)
            if joined.score >= 0.85 or "transliteration" in joined.methods:
                found.append(_with(joined, 0.97, "spacing"))
    best = max(found, key=lambda entry: entry.score)
    extras = [{part.text for part in name} & _EXTRAS for name in whole]
    if extras[0] != extras[1] and "spacing" not in best.methods:
        return _with(best, 0.98, "titles and particles")
    return best if best.methods else _with(best, 1, "spelling")  # accents or punctuation


@lru_cache(100_000)
def word_likeness(one: Part, other: Part) -> Likeness:
    a, b = one.text, other.text
    if one.is_foreign != other.is_foreign:
        bones = skeleton(a), skeleton(b)
        # Two consonants agree by chance, so the shorter the skeleton, the more the vowels say.
        trust = min(0.7, max(map(len, bones)) / 6)
        score = trust * Indel.normalized_similarity(*bones)
        score += (1 - trust) * Indel.normalized_similarity(sounds(a), sounds(b))
        return _by(0.3 + 0.65 * score, "transliteration") if score >= 0.5 else _UNLIKE
    if a == b:
        return Likeness(1.0)
    if min(len(a), len(b)) == 1:
        return _by(0.75, "initials") if a[0] == b[0] else _UNLIKE
    if as_scanned(a) == as_scanned(b):
        return _by(0.95, "OCR")
    found, edits = [_UNLIKE], OSA.distance(a, b)
    spelling = 1 - edits / (max(len(a), len(b)) + 2)
    if edits <= max(len(a), len(b)) // 4 + (min(len(a), len(b)) >= 3):
        found.append(_by(spelling, "spelling"))
    if spelling >= 0.5:
        if jellyfish.metaphone(a) == jellyfish.metaphone(b):
            found.append(_by(0.6 + 0.36 * spelling, "sound"))
        if len(bones_of_a := skeleton(a)) >= 3 and bones_of_a == skeleton(b):
            found.append(_by(0.55 + 0.4 * spelling, "transliteration"))
    return max(found, key=lambda entry: entry.score)


def _given_likeness(one: Part, other: Part) -> Likeness:
    found = [word_likeness(one, other)]
    short, long = sorted((one.text, other.text), key=len)
    if short != long and len(short) > 1:
        stem = _DOUBLED.sub(r"\1", _DIMINUTIVE.sub("", short))
        if are_listed(short, long):
            found.append(_by(0.92, "nickname"))
        elif long.startswith(stem) and len(stem) > 1:
            found.append(_by(0.8, "nickname"))
        elif len(stem) > 2 and sounds(stem) in sounds(long):
            found.append(_by(0.7, "nickname"))
    return max(found, key=lambda entry: entry.score)


def _aligned(first: list[Part], second: list[Part]) -> Likeness:
    """Surname against surname, and given name against given name."""
    if len(first) == len(second) == 1:
        return _given_likeness(first[0], second[0])
    surname = word_likeness(first[-1], second[-1])
    if "initials" in surname.methods or not surname.score:
        return _UNLIKE
    if len(first) == 1 or len(second) == 1:
        return _with(surname, 0.85 if "transliteration" in surname.methods else 0.72, "part")
    given = _given_likeness(first[0], second[0])
    if not given.score:  # no table has every nickname, so the space decides
        return _with(surname, 0.55, "part")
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
