"""How words from another tool's vocabulary become terms that text can reach."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from eigentext.core import options
from eigentext.core.strings import Strings
from eigentext.space.settings import Settings


def settings_for(words: Sequence[str], keywords: dict[str, Any]) -> Settings:
    """Unless told, stem only if that merges none of the words, as when they are stems already."""
    settings = options.parse(Settings, keywords)
    if "stem" in keywords:
        return settings
    unstemmed, listed = replace(settings, stem=False), list(words)
    merges = len(set(settings.terms_of(listed))) < len(set(unstemmed.terms_of(listed)))
    return unstemmed if merges else settings


def terms_and_words(names: Sequence[str], settings: Settings) -> tuple[Strings, Strings]:
    """A distinct term for each name. Of "apple" and "Apple", text reaches the one that is first."""
    words = [" ".join(name.split()) for name in names]
    terms = replace(settings, stop_words=()).terms_of(words)
    taken = {""}
    for row, term in enumerate(terms):
        if term in taken:
            terms[row] = f"{term}\t{row}"  # no text gives a term with a tab
        taken.add(term)
    return Strings.of(terms), Strings.of(words)
