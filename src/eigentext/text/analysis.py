"""How words become terms. Documents and queries both pass through here."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import Stemmer

from eigentext.errors import InputError
from eigentext.text.folding import fold, shown
from eigentext.text.languages import STEMMED, language_name
from eigentext.text.stopwords import STOP_WORDS
from eigentext.text.units import Units, kind_name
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
        entities: Find people, organisations and locations, and count each name as one term.
        entity_lists: Your own names to count as terms, by kind, such as {"drug": ["aspirin"]}.
        spacy: The name or folder of a spaCy pipeline to find the entities with.
        phrases: Count as one term each phrase that means more than its words do.
        senses: Split common words that have several senses, and count each sense as a term.
    """

    language: str = "english"
    stop_words: tuple[str, ...] | None = None
    stem: bool = True
    tokens: bool = False
    entities: bool = False
    entity_lists: tuple[tuple[str, str], ...] = ()
    spacy: str | None = None
    phrases: bool = False
    senses: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_name(self.language))
        if isinstance(self.stop_words, str):
            raise InputError(
                "stop_words takes a list of words. To pick a built-in list, set language."
            )
        if self.stop_words is not None:
            words = {word for entry in self.stop_words for word in entry.split()}
            object.__setattr__(self, "stop_words", tuple(sorted(words)))
        object.__setattr__(self, "entity_lists", _kinds_and_names(self.entity_lists))
        if not self.spacy:
            object.__setattr__(self, "spacy", None)
        else:
            if not isinstance(self.spacy, str):  # str() would strip the mark of a stored name
                object.__setattr__(self, "spacy", str(self.spacy))
            object.__setattr__(self, "entities", True)
        for name in ("entities", "phrases", "senses"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}.")
        if self.tokens and self.wants_units:
            raise InputError("Ready-made tokens are taken as they are, so they have no units.")

    @property
    def wants_units(self) -> bool:
        return bool(self.entities or self.entity_lists or self.phrases or self.senses)

    @property
    def keeps_order(self) -> bool:
        """Whether counting also gives the terms in their order."""
        return False

    @property
    def units(self) -> Units | None:
        """What was learned of units, if this is the analysis of a trained space."""
        units: Units | None = vars(self).get("_units")
        return units

    def with_units(self, units: Units | None) -> Self:
        bound = copy(self)
        vars(bound)["_units"] = units
        return bound

    def terms_of(self, words: list[str]) -> list[str]:
        """The term of each word, or "" for one that is ignored."""
        ignored = self.ignored_words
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
        spans = self.spans(text)
        terms = self.terms_of([text[start:end] for start, end in zip(*spans, strict=True)])
        return list(map(Word, terms, *spans))

    def spans(self, text: str) -> tuple[list[int], list[int]]:
        """Where each word starts, and where each ends, in characters."""
        data = encode(text) + PADDING
        starts, ends = word_spans(data, self.tokens)
        if not text.isascii():
            is_first_byte = np.frombuffer(data, np.uint8) & 0xC0 != 0x80
            character = np.cumsum(is_first_byte) - 1
            starts, ends = character[starts], character[ends]
        return starts.tolist(), ends.tolist()

    @cached_property
    def ignored_words(self) -> frozenset[str]:
        if self.tokens:
            return frozenset(self.stop_words or ())
        built_in = STOP_WORDS.get(self.language, "").split()
        return frozenset(fold(built_in if self.stop_words is None else list(self.stop_words)))


def _kinds_and_names(lists: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(lists, Mapping) and not any(isinstance(names, str) for names in lists.values()):
        lists = [(kind, name) for kind, names in lists.items() for name in names]
    if not isinstance(lists, list | tuple) or not all(
        isinstance(pair, list | tuple) and [type(item) for item in pair] == [str, str]
        for pair in lists
    ):
        raise InputError('entity_lists takes a list of names for each kind: {"drug": ["aspirin"]}.')
    return tuple(dict.fromkeys((kind_name(kind), " ".join(name.split())) for kind, name in lists))


def encode(text: str) -> bytes:
    return text.encode(errors="replace")  # a lone surrogate becomes one "?", so offsets hold


def check_several(texts: object) -> None:
    """Refuse what would be read as its letters, or as the names of its columns."""
    if isinstance(texts, str | bytes):
        raise InputError("Expected several texts but got one string. Put it in a list.")
    if hasattr(texts, "columns"):
        raise InputError('Expected texts but got a table. Give one column, such as frame["text"].')


def as_string(text: Text) -> str:
    if isinstance(text, str):
        return text
    if isinstance(text, Iterable) and not isinstance(text, dict):
        tokens = list(text)
        if all(isinstance(token, str) for token in tokens):
            return " ".join(_SPACE_IN_TOKEN.join(token.split()) for token in tokens)
        raise InputError("A text's tokens must be strings. Counts go to Space.from_counts.")
    is_missing = text is None or str(text) in ("nan", "<NA>")
    fix = ' One is missing: leave it out, or use fillna("").' if is_missing else ""
    raise InputError(
        f"A text must be a string or a list of tokens, not {type(text).__name__}.{fix}"
    )
