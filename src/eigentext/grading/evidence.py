"""Spaces for a class too small to learn one from, and saying when a space is not enough."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eigentext.errors import InputError, plural, some_of, warn
from eigentext.readers.sources import Source, read
from eigentext.space.space import Space
from eigentext.text.counting import count_terms
from eigentext.text.sentences import sentence_spans

FEWEST_TEXTS = 100
_PASSAGE = 400  # characters: about a paragraph, which is what keeps to one idea
_LEAST_KNOWN = 0.7
_REMEDY = "Give a textbook or a larger space as background."


@dataclass(frozen=True)
class Background:
    """What to learn a space from, besides the work that is to be assessed.

    Attributes:
        textbook: Files, folders or records on the subject, if there are any.
    """

    textbook: Source | None = None
    language: str = "english"


def textbook_space(source: Source, language: str = "english") -> Space:
    """Learn a space from the paragraphs of a textbook: files, folders or records."""
    return space_for(Background(source, language), ())


def space_for(space: Space | Background, work: Iterable[str]) -> Space:
    if isinstance(space, Space):
        return space
    texts = [] if space.textbook is None else [document.text for document in read(space.textbook)]
    if space.textbook is not None and not any(map(str.strip, texts)):
        raise InputError("The textbook has no text.")
    passages = [part for text in (*texts, *work) for part in _passages(text, space.language)]
    return Space.train(passages, language=space.language)


def is_thin(space: Space) -> bool:
    return space.model.texts < FEWEST_TEXTS and len(space.model.terms) < 10_000


def check_evidence(space: Space, texts: Sequence[str]) -> None:
    """Warn if the space has seen too little, or too little of these words, to judge meaning."""
    if is_thin(space):
        return warn(
            f"The evidence is thin: the space comes from {plural(space.model.texts, 'text')}, "
            f"too few to tell which words mean the same. {_REMEDY}"
        )
    counts = count_terms(texts, space.settings)
    uses = counts.matrix.column_sums()
    is_unknown = space.rows_of(counts.terms) < 0
    if uses[is_unknown].sum() > (1 - _LEAST_KNOWN) * uses.sum():
        commonest = (-uses * is_unknown).argsort(kind="stable")[: is_unknown.sum()]
        warn(
            f"The evidence is thin: the space lacks {uses[is_unknown].sum() / uses.sum():.0%} of "
            f"the words used ({some_of(list(counts.words.take(commonest)))}). {_REMEDY}"
        )
    return None


def _passages(text: str, language: str) -> Iterable[str]:
    """Sentences in groups, since the paragraphs of a PDF are seldom marked."""
    start = 0
    for _, end in sentence_spans(text, language):
        if end - start >= _PASSAGE:
            yield text[start:end]
            start = end
    if text[start:].strip():
        yield text[start:]
