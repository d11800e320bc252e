"""What part each Unicode character plays in finding words."""

import sys
import unicodedata
from functools import cache

import numpy as np

from eigentext.core.arrays import Array

# The order matters: `find_words` compares kinds with < and >.
SPACE = 0
JOINER = 1  # ties the parts of a code or number: ZX-4471, 3.14
APOSTROPHE = 2  # part of a word when letters stand on both sides
MARK = 3  # belongs to the character before it
LETTER = 4
DIGIT = 5
SYLLABLE = 6  # of a script that puts no spaces around words; indexed in pairs
IDEOGRAPH = 7  # likewise, but can also be a word by itself

JOINERS = "-./_:,\u2010\u2011"
APOSTROPHES = "'\u2019\u02bc"

_RANGES = (
    (0x0E00, 0x0EFF, SYLLABLE),  # Thai, Lao
    (0x1000, 0x109F, SYLLABLE),  # Myanmar
    (0x1100, 0x115F, SYLLABLE),  # Hangul: spaced, but particles attach to the word
    (0x1160, 0x11FF, MARK),  # the vowel and final of a decomposed Hangul syllable
    (0x1780, 0x17FF, SYLLABLE),  # Khmer
    (0x3005, 0x3007, IDEOGRAPH),
    (0x3040, 0x31FF, SYLLABLE),  # kana, Bopomofo
    (0x3400, 0x9FFF, IDEOGRAPH),
    (0xAC00, 0xD7AF, SYLLABLE),  # Hangul
    (0xF900, 0xFAFF, IDEOGRAPH),
    (0xFF66, 0xFF9D, SYLLABLE),  # half-width kana
    (0xFF9E, 0xFF9F, MARK),  # and their voicing marks
    (0x20000, 0x3FFFF, IDEOGRAPH),
)
_INVISIBLE = "\u00ad\u200c\u200d\u2060"  # soft hyphen and joiners, found inside words


def kind_of(code_point: int) -> int:
    character = chr(code_point)
    if character in APOSTROPHES:
        return APOSTROPHE
    category = unicodedata.category(character)
    if category[0] == "M" or character in _INVISIBLE:
        return MARK
    if category == "Nd":
        return DIGIT
    if category[0] != "L" and category != "Nl":
        return JOINER if character in JOINERS else SPACE
    for first, last, kind in _RANGES:
        if code_point <= last:
            return kind if code_point >= first else LETTER
    return LETTER


def token_kind_of(code_point: int) -> int:
    """For ready-made tokens, which only ASCII white space separates."""
    return SPACE if code_point == 32 or 9 <= code_point <= 13 else LETTER


class LazyKinds(dict[int, int]):
    """Kinds by code point, worked out as they are met: a query cannot wait for the whole table."""

    def __init__(self, tokens: bool) -> None:
        self._kind_of = token_kind_of if tokens else kind_of

    def __missing__(self, code_point: int) -> int:
        kind = self[code_point] = self._kind_of(code_point)
        return kind


@cache
def lazy_kinds(tokens: bool) -> LazyKinds:
    return LazyKinds(tokens)


_tables: dict[bool, tuple[Array, Array]] = {}
_BLOCK = 64


def kind_table(text: Array, tokens: bool) -> Array:
    """Kinds by code point, filled in for at least the characters of this UTF-8 text."""
    if tokens not in _tables:
        size = sys.maxunicode + 1
        _tables[tokens] = np.zeros(size, np.uint8), np.zeros(size // _BLOCK, bool)
    table, filled = _tables[tokens]
    beyond_ascii = text[text >= 0x80].tobytes().decode().encode("utf-32-le")
    blocks = np.append(np.frombuffer(beyond_ascii, np.uint32) // _BLOCK, [0, 1])
    classify = token_kind_of if tokens else kind_of
    for block in set(blocks[~filled[blocks]].tolist()):
        code_points = range(block * _BLOCK, (block + 1) * _BLOCK)
        table[code_points] = list(map(classify, code_points))
        filled[block] = True
    return table
