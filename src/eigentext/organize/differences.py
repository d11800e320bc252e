"""What changed between two texts, word by word."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from eigentext.core.records import Records
from eigentext.document import Document, indexed_text

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"(\d+(?:[.,:/-]\d+)+|[^\W{_UNSPACED}]+|\S)\s*")
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Literal["same", "removed", "added"]
    text: str


class Difference(Records[Piece]):
    """Pieces in order. Those that are not removed make up the second text."""

    def marked(self, context: int | None = 4) -> str:
        """The changes as [-removed-]{+added+}, among `context` words, or all of them with None."""
        if context is not None and all(piece.kind == "same" for piece in self):
            return ""
        parts = []
        for place, piece in enumerate(self):
            text = piece.text
            if piece.kind != "same":
                text = _MARKS[piece.kind].format(text.rstrip()) + text[len(text.rstrip()) :]
            elif context is not None:
                text = _shortened(text, context * (place > 0), context * (place < len(self) - 1))
            parts.append(text)
        return "".join(parts).strip()


def difference(first: str | Document, second: str | Document) -> Difference:
    """The words to remove from the first text, and to add, to get the second. Spacing is ignored.

    Example:
        >>> difference("Pay 40 crowns by May.", "Pay 45 crowns by May.").marked(1)
        'Pay [-40-] {+45+} crowns …'
    """
    from rapidfuzz.distance import Levenshtein

    old, new = _tokens(first), _tokens(second)
    numbers: dict[str, int] = {}
    codes = [[numbers.setdefault(t.rstrip(), len(numbers)) for t in side] for side in (old, new)]
    pieces = Difference()
    old_done = new_done = 0
    # The hint makes the time grow with the number of changes, not with the square of the length.
    edits = Levenshtein.editops(codes[0], codes[1], score_hint=64)
    for same in edits.as_matching_blocks():
        pieces += [
            Piece("removed", "".join(old[old_done : same.a])),
            Piece("added", "".join(new[new_done : same.b])),
            Piece("same", "".join(new[same.b : same.b + same.size])),
        ]
        old_done, new_done = same.a + same.size, same.b + same.size
    return Difference(piece for piece in pieces if piece.text)


def _tokens(text: str | Document) -> list[str]:
    """Words, numbers and marks, each with the space after it."""
    whole = text if isinstance(text, str) else indexed_text(text.title, text.text)
    return [token[0] for token in _TOKEN.finditer(unicodedata.normalize("NFC", whole))]


def _shortened(text: str, head: int, tail: int) -> str:
    tokens = _tokens(text)
    if len(tokens) <= head + tail + 1:
        return text
    return "".join(tokens[:head]).rstrip() + " … " + "".join(tokens[len(tokens) - tail :])
