"""The texts that every function here takes: a list, or a mapping from ids."""

from collections.abc import Iterable, Mapping

from eigentext.errors import InputError
from eigentext.text.analysis import as_string, check_several

Texts = Iterable[str] | Mapping[str, str]

LONGEST_TEXT = 2_000_000  # characters: a long book


def named(texts: Texts, prefix: str = "") -> tuple[list[str], list[str]]:
    """Ids and texts. The texts of a list are numbered from 1."""
    check_several(texts)
    if isinstance(texts, Mapping):
        ids, found = list(map(str, texts)), list(map(as_string, texts.values()))
    else:
        found = list(map(as_string, texts))
        ids = [f"{prefix}{number}" for number in range(1, len(found) + 1)]
    for id, text in zip(ids, found, strict=True):
        if len(text) > LONGEST_TEXT:
            raise InputError(f"Text {id} is over the limit of {LONGEST_TEXT:,} characters.")
    return ids, found


def sentence(*parts: str) -> str:
    """Join the parts of a reason, leaving out the empty ones."""
    return " ".join(
        f"{part[0].upper()}{part[1:]}{'' if part.rstrip('”')[-1] in '.?!' else '.'}"
        for part in parts
        if part
    )
