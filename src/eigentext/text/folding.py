"""Case and accent folding: the spellings that count as one word."""

import re
import unicodedata

from eigentext.text.characters import APOSTROPHES

# Marks that writers commonly leave out. The vowel signs of Indic scripts and Thai, Japanese
# voicing marks and the breve of Cyrillic short i tell words apart, so they stay.
_OPTIONAL_MARKS = re.compile(
    "(?<!\u0438)\u0306|[\u0300-\u0305\u0307-\u036f"  # Latin, Greek and Cyrillic accents
    "\u0591-\u05c7\u064b-\u065f\u0670\u0640"  # Hebrew points, Arabic vowels and stretching
    "\ufe00-\ufe0f\U000e0100-\U000e01ef\u00ad\u200c\u200d\u2060]"  # invisible
)
# Letters that Unicode does not decompose.
_PLAIN = {
    **dict(zip("łøđðħŧ\u0131\u2010", "loddhti-", strict=True)),
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    **dict.fromkeys(APOSTROPHES, "'"),
}
_SPECIAL_LETTERS = re.compile(f"[{''.join(_PLAIN)}]")
_CLITICS = re.compile(r"^(?:[cdjlmnst]|qu|un|(?:d|n|s|qu)?[aeu]ll)'(?=[^\n']{2})|'s$", re.MULTILINE)


def fold_lines(lines: str) -> str:
    """Fold many words at once, one to a line."""
    lines = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", lines).casefold())
    lines = _SPECIAL_LETTERS.sub(lambda match: _PLAIN[match[0]], _OPTIONAL_MARKS.sub("", lines))
    return unicodedata.normalize("NFC", _CLITICS.sub("", lines))


def fold(words: list[str]) -> list[str]:
    """Lower the case and drop accents, a possessive 's and an elided article (l'homme)."""
    folded = "\n".join(words).lower().split("\n") if words else []
    unusual = [i for i, word in enumerate(folded) if not word.isascii() or "'" in word]
    if unusual:
        plain = fold_lines("\n".join([folded[i] for i in unusual])).split("\n")
        for i, word in zip(unusual, plain, strict=True):
            folded[i] = word
    return folded


def shown(lines: str) -> str:
    """Words as people see them: in lower case, with their accents."""
    return unicodedata.normalize("NFC", lines.lower().replace("\u00ad", ""))


def without_clitics(word: str) -> str:
    """A shown word as a dictionary would list it: l'été becomes été."""
    return _CLITICS.sub("", re.sub(f"[{''.join(APOSTROPHES)}]", "'", word))
