"""What stands between a word and the one before it, as flags in a byte."""

from typing import Any

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel

SPACE, HYPHEN, PERIOD, COMMA, AMPERSAND, QUOTE, BREAK, OTHER = (1 << bit for bit in range(8))

_GAP_OF_BYTE = np.full(256, OTHER, np.uint8)
for _flag, _characters in {
    SPACE: b" \t\r\n\xc2\xa0",
    HYPHEN: b"-",
    PERIOD: b".",
    COMMA: b",",
    AMPERSAND: b"&",
    QUOTE: b'"`\x9c\x98',  # the last two end the UTF-8 of opening quotation marks
    BREAK: b"!?:\f*#|\xa2",
}.items():
    _GAP_OF_BYTE[list(_characters)] = _flag
_WRAPPED_LINE = 28, 130  # bytes; a line of such a length goes on in the next


def find_gaps(text: bytes, starts: Array, ends: Array, text_starts: Array) -> Array:
    """The gap before each word of texts that are joined by line breaks."""
    gaps = np.empty(len(starts), np.uint8)
    data = np.frombuffer(text, np.uint8)
    _find_gaps.sized(4 * len(starts))(data, _GAP_OF_BYTE, starts, ends, text_starts, gaps)
    return gaps


@Kernel
def _find_gaps(
    text: Array, gap_of_byte: Array, starts: Array, ends: Array, text_starts: Array, gaps: Array
) -> None:
    position: Any = 0
    line: Any = 0
    next_text = 0
    for word in range(len(starts)):
        start = np.int64(starts[word])
        gap = 0 if start > position else OTHER  # words can overlap
        while position < start:
            gap |= int(gap_of_byte[text[position]])
            position += 1
            if text[position - 1] == 10:
                is_title = line == text_starts[max(next_text - 1, 0)]
                if is_title or not _WRAPPED_LINE[0] <= position - line <= _WRAPPED_LINE[1]:
                    gap |= BREAK
                line = position
        while text_starts[next_text] <= start:
            gap = BREAK
            next_text += 1
        gaps[word] = gap
        position = max(position, np.int64(ends[word]))
