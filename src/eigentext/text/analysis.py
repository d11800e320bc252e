"""How words become terms. Documents and queries both pass through here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import Stemmer

from eigentext.errors import InputError
from eigentext.text.folding import fold, shown
from eigentext.text.languages import STEMMED, language_name
from eigentext.text.stopwords import STOP_WORDS
from eigentext.text.words import PADDING, word_spans

Text = str | Sequence[str]  # running text, or ready-made tokens

LONGEST_WORD = 256  # longer runs of letters are encoded data, not words
_SPACE_IN_TOKEN = "\x1f"


class Word(NamedTuple):
    """A word where it stands in a text. Its term is empty if it is a stop word."""

    term: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """How text is cut into terms.

    Attributes:
        language: Picks the stop list and stemmer: a name, a code such as fr, or none.
        stop_words: Words to ignore, in place of the language's own list.
        stem: Count the forms of a word (run, runs, running) as one term.
        tokens: The text is ready-made tokens between spaces; take them exactly as they are.
    """

    language: str = "english"
    stop_words: tuple[str, ...] | None = None
    stem: bool = True
    tokens: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_name(self.language))
        if isinstance(self.stop_words, str):
            raise InputError(
                "stop_words takes a list of words. To pick a built-in list, set language."
            )
        if self.stop_words is not None:
            words = {word for entry in self.stop_words for word in entry.split()}
            object.__setattr__(self, "stop_words", tuple(sorted(words)))

    def terms_of(self, words: list[str]) -> list[str]:
        """The term of each word, or "" for one that is ignored."""
        ignored = self._ignored
        if self.tokens:
            return ["" if word in ignored else word.replace(_SPACE_IN_TOKEN, " ") for word in words]
        kept = ["" if word in ignored or len(word) > LONGEST_WORD else word for word in fold(words)]
        if not self.stem or self.language not in STEMMED:
            return kept
        # A stemmer is cheap to make and not safe to share between threads.
        stems: list[str] = Stemmer.Stemmer(self.language, 0).stemWords(kept)
        return stems

    def display(self, words: str) -> str:
        """One word, or several on separate lines, as people should see it."""
        return words.replace(_SPACE_IN_TOKEN, " ") if self.tokens else shown(words)

    def words(self, text: str) -> list[Word]:
        """Every word of a text, with its term and its place in characters."""
        data = encode(text) + PADDING
        starts, ends = word_spans(data, self.tokens)
        if not text.isascii():
            is_first_byte = np.frombuffer(data, np.uint8) & 0xC0 != 0x80
            character = np.cumsum(is_first_byte) - 1
            starts, ends = character[starts], character[ends]
        spans = starts.tolist(), ends.tolist()
        terms = self.terms_of([text[start:end] for start, end in zip(*spans, strict=True)])
        return list(map(Word, terms, *spans))

    @cached_property
    def _ignored(self) -> frozenset[str]:
        if self.tokens:
            return frozenset(self.stop_words or ())
        built_in = STOP_WORDS.get(self.language, "").split()
        return frozenset(fold(built_in if self.stop_words is None else list(self.stop_words)))


def encode(text: str) -> bytes:
    return text.encode(errors="replace")  # a lone surrogate becomes one "?", so offsets hold


def as_string(text: Text) -> str:
    if isinstance(text, str):
        return text
    if isinstance(text, Iterable) and not isinstance(text, dict):
        tokens = list(text)
        if all(isinstance(token, str) for token in tokens):
            return " ".join(_SPACE_IN_TOKEN.join(token.split()) for token in tokens)
    raise InputError(f"A text must be a string or a list of tokens, not {type(text).__name__}.")
