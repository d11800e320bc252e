"""Where the words are in UTF-8 text. One loop runs interpreted for queries, else compiled."""

from typing import Any

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel
from eigentext.text.characters import (
    APOSTROPHE,
    DIGIT,
    IDEOGRAPH,
    JOINER,
    LETTER,
    MARK,
    SPACE,
    SYLLABLE,
    kind_table,
    lazy_kinds,
)

# Ends every word, and lets the loops read past the last one without a bounds test.
PADDING = b"\n" * 16


def word_spans(text: bytes, tokens: bool) -> tuple[Array, Array]:
    """The start and end of each word of `text`, which must end with `PADDING`.

    Spans can overlap: "ZX-4471" gives its two parts and then the whole, and a run of an unspaced
    script gives each pair of neighbouring characters.
    """
    starts, ends = np.empty(len(text), np.uint32), np.empty(len(text), np.uint32)
    if find_words.worth_compiling(len(text)):
        data = np.frombuffer(text, np.uint8)
        count = find_words(data, kind_table(data, tokens), starts, ends)
    else:
        count = find_words.plain(text, lazy_kinds(tokens), starts, ends)
    return starts[:count], ends[:count]


@Kernel
def find_words(text: Any, kinds: Any, starts: Array, ends: Array) -> int:
    count = 0
    previous = SPACE  # the kind of the last character that was not a mark
    word = -1  # where the open word, or the open unspaced character, starts
    word_end = 0
    pair = -1  # where the unspaced character before the open one starts
    code = -1  # where the open chain of joined words starts
    code_has_digit = False
    position = 0
    while position < len(text):
        here = position
        point = int(text[position])
        position += 1
        if point >= 0x80:
            following = 1 if point < 0xE0 else 2 if point < 0xF0 else 3
            point &= 0x3F >> following
            for _ in range(following):
                point = point << 6 | int(text[position]) & 0x3F
                position += 1
        kind = kinds[point]

        if kind == MARK:
            if previous >= LETTER:
                word_end = position
            continue

        if previous >= SYLLABLE:
            if pair >= 0:
                starts[count], ends[count] = pair, word_end
                count += 1
            if previous == IDEOGRAPH or (pair < 0 and kind < SYLLABLE):
                starts[count], ends[count] = word, word_end
                count += 1
            pair = word if kind >= SYLLABLE else -1
            word = -1

        if LETTER <= kind <= DIGIT:
            if word < 0:
                word = here
                if code < 0:
                    code = here
            # The rest of an ASCII run needs none of the tests above; most bytes pass through here.
            while text[position] < 0x80 and kinds[text[position]] == kind:
                position += 1
            word_end = position
            code_has_digit |= kind == DIGIT
        elif kind != APOSTROPHE or previous != LETTER:
            if word >= 0:
                starts[count], ends[count] = word, word_end
                count += 1
                word = -1
            if kind != JOINER or previous < LETTER:
                if code_has_digit and code < starts[count - 1]:
                    starts[count], ends[count] = code, word_end
                    count += 1
                code, code_has_digit = -1, False
            if kind >= SYLLABLE:
                word, word_end = here, position
        previous = kind
    return count
