"""Spellings of a word that survive a change of script. Each function takes many, one to a line."""

import re

from anyascii import anyascii

OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u1f00-\u1fff\u2e80-\ud7ff\uf900-\ufdff\ufe70-\ufeff]")

# Hebrew and Arabic write vowels with consonants, which `anyascii` takes at their word.
_VOWEL_LETTERS = str.maketrans(
    {"ו": "u", "י": "i", "א": "a", "ע": "a", "ב": "b", "ש": "sh"}
    | {"و": "u", "ي": "i", "ا": "a", "أ": "a", "إ": "i", "ع": "a"}
)
_CONSONANT_LETTERS = re.compile(r"\b[וو]|וו")
_PINYIN = re.compile("[\u3400-\u9fff]+")
_HANGUL = re.compile("[\uac00-\ud7af]+")
_OF_PINYIN = [("er", "l"), ("x", "s"), ("q", "ch"), ("zh", "j"), ("ng", "n")]
_OF_HANGUL = [("eu", ""), ("eo", "o"), ("ae", "a")]

_DIGRAPHS = [("sch", "S"), ("tch", "C"), ("ph", "f"), ("th", "t"), ("dh", "d"), ("kh", "H"),
             ("gh", "g"), ("dzh", "j"), ("ts", "z"), ("tz", "z"), ("sh", "S"), ("sz", "S"),
             ("cz", "C"), ("zh", "j"), ("ch", "C"), ("ck", "k"), ("ce", "se"), ("ci", "si"),
             ("x", "ks"), ("c", "k"), ("q", "k"), ("ee", "i"), ("oo", "u")]  # fmt: skip
_SHAPES = [("rn", "m"), ("cl", "d"), ("vv", "w"), ("ii", "u"), ("li", "h")]
_SCANNED_LETTERS = str.maketrans("i1|!058c6", "llllosbeb")
_DOUBLED = re.compile(r"(.)(?=\1)")
# A letter's features, repeated by their weight. Letters that stand for several sounds have some of
# each, so the longest common subsequence of two words is a weighted alignment of their sounds.
_FEATURES = str.maketrans(
    {
        "b": "BBBBb", "p": "BBBBp", "f": "BBBpf", "v": "BBbfU", "w": "BfU", "m": "MMMNN",
        "n": "NNNN", "t": "TTTTt", "d": "TTTTd", "k": "KKKKk", "g": "KKKKJ", "H": "KKHH",
        "h": "HH", "s": "SSSs", "z": "SSSJ", "S": "SSSC", "C": "SSCKH", "j": "SKJI",
        "l": "LLLl", "r": "LLLr", "a": "AV", "e": "VI", "i": "II", "y": "II", "o": "VU", "u": "UU",
    }
    | dict.fromkeys("'`-.")
)  # fmt: skip


def romanised(lines: str) -> str:
    if lines.isascii():
        return lines.lower()
    lines = _CONSONANT_LETTERS.sub("w", lines).translate(_VOWEL_LETTERS)
    lines = _PINYIN.sub(lambda run: _replaced(anyascii(run[0]).lower(), _OF_PINYIN), lines)
    lines = _HANGUL.sub(lambda run: _replaced(anyascii(run[0]).lower(), _OF_HANGUL), lines)
    return anyascii(lines).lower()


def features(lines: str) -> str:
    """Of romanised words. Compare them by `Indel.normalized_similarity`."""
    return _DOUBLED.sub("", _replaced(lines, _DIGRAPHS)).translate(_FEATURES)


def as_scanned(lines: str) -> str:
    """With the shapes that OCR confuses written alike."""
    return _replaced(lines, _SHAPES).translate(_SCANNED_LETTERS)


def _replaced(text: str, pairs: list[tuple[str, str]]) -> str:
    for old, new in pairs:
        text = text.replace(old, new)
    return text
