"""Asking a space of several languages about words and sentences."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eigentext.core.arrays import Array, unit_length
from eigentext.core.parallel import use_threads
from eigentext.errors import InputError
from eigentext.linalg.products import times
from eigentext.space.space import Neighbor, Space
from eigentext.text.counting import count_terms

# A word belongs to each language that uses it at least this often, beside its keenest user.
_NATIVE_SHARE = 0.2
_SMOOTHING = 0.1


@dataclass(frozen=True, slots=True)
class Candidate:
    """A possible translation. `score` is its cosine with the original."""

    text: str
    score: float


def translate(space: Space, text: str, to: str, n: int = 10) -> list[Neighbor]:
    """The n words of one language that best match a word or phrase of any other."""
    foreign = np.flatnonzero(~is_native(space)[:, space.language_number(to)])
    return space.terms_near(space.known_vectors([text])[0], n, exclude=foreign)


def rank_translations(space: Space, text: str, candidates: Iterable[str]) -> list[Candidate]:
    """Candidate translations of a text, the most faithful first."""
    _language_counts(space)
    if isinstance(candidates, str):
        raise InputError("Give the candidate translations as a list.")
    candidates = list(candidates)
    original = unit_length(space.known_vectors([text])[0])
    scores = (unit_length(space.encode(candidates)) @ original).clip(-1, 1)
    return [Candidate(candidates[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")]


def detect_languages(space: Space, texts: Iterable[str]) -> list[str | None]:
    """Which of the space's languages each text is in, or None if it has no known word.

    This is naive Bayes over the words of the space's own training text.
    """
    counts = _language_counts(space)
    log_rates = np.log((counts + _SMOOTHING) / (counts.sum(axis=0) + _SMOOTHING * len(counts)))
    with use_threads():
        words = space.known_counts(count_terms(texts, space.settings))
        best = times(words, log_rates).argmax(axis=1)
    return [
        space.languages[number] if known else None
        for number, known in zip(best, words.row_sums() > 0, strict=True)
    ]


def is_native(space: Space) -> Array:
    """Whether each term (a row) is a word of each language (a column)."""
    counts = _language_counts(space)
    rates = counts / counts.sum(axis=0).clip(min=1)
    native: Array = rates >= _NATIVE_SHARE * rates.max(axis=1, keepdims=True)
    return native


def _language_counts(space: Space) -> Array:
    if space.model.language_counts is None:
        raise InputError(
            "This space has one language. Train one on translations with "
            "`eigentext train-parallel` or Space.train_parallel."
        )
    return space.model.language_counts
