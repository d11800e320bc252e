"""Shortening a text to show it."""

_LONGEST_WORD = 20


def excerpt(text: str, characters: int = 70) -> str:
    """The start of a text on one line. It ends between words, in scripts that have spaces.

    >>> excerpt("The pump\\nleaks badly.", 16), excerpt("水泵严重漏水", 4), excerpt(" Pump ")
    ('The pump leaks…', '水泵严…', 'Pump')
    """
    line = " ".join(text[: 4 * characters].split())
    if len(line) <= characters:
        return line
    space = line.rfind(" ", max(characters - _LONGEST_WORD, 0), characters)
    return line[: space if space > 0 else characters - 1] + "…"
