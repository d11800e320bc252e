"""Asking a space of several languages about words and sentences."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.errors import InputError
from eigentext.linalg.products import times
from eigentext.linalg.topk import top_k
from eigentext.space.space import ROUNDING, Space
from eigentext.text.counting import count_terms

# A word belongs to each language that uses it at least this often, beside its keenest user.
_NATIVE_SHARE = 0.2
_USAGE_POWER = 0.2
_SMOOTHING = 0.1
# What a search takes for a word's translations. Chosen on texts outside the benchmarks' test sets.
_LIKELY = 0.25
_PER_LANGUAGE = 3


@dataclass(frozen=True, slots=True)
class Candidate:
    """A possible translation. `score` is its cosine with the original."""

    text: str
    score: float


@dataclass(frozen=True, slots=True)
class Counterpart:
    """A word of one language. `score` is its cosine, lowered where that may be an accident."""

    term: str
    score: float
    language: str


def translate(space: Space, text: str, to: str | None = None, n: int = 10) -> Records[Counterpart]:
    """The n words of a language that best match a word or phrase of any other.

    Without `to`, there are n for each language but the one that the text is in.
    """
    check_count("n", n)
    lexicon = _lexicon(space)
    (own,) = detect_languages(space, [text])
    others = [name for name in space.languages if name != own]
    targets = [*map(space.language_number, others if to is None else [to])]
    vector = space.known_vectors([text])
    if own is None or not vector.any():
        return Records()
    rows = space.rows_of(count_terms([text], space.settings).terms)
    nearness = _scores(space, vector, lexicon.usage[rows[rows >= 0]].min(keepdims=True))[0]
    found = []
    for target in targets:
        words, source = lexicon.members[target], space.language_number(own)
        # A spelling that the text's own language has too may be near it only by its letters.
        there, here = lexicon.rates[words, target], lexicon.rates[words, source]
        scores = nearness[words] * np.sqrt(there / (there + here * (target != source)))
        found += [
            Counterpart(space.model.words[words[i]], float(scores[i]), space.languages[target])
            for i in top_k(scores, n)
            if scores[i] > ROUNDING
        ]
    return Records(found)


def counterparts(space: Space, rows: list[int]) -> dict[int, dict[str, float]]:
    """For each term, by row: its likeliest translations into every language, with their scores."""
    lexicon, terms = _lexicon(space), space.model.terms.strings
    known = lexicon.counterparts
    if new := [row for row in rows if row not in known]:
        all_scores = _scores(space, space.term_vectors[new], lexicon.usage[new])
        for row, scores in zip(new, all_scores, strict=True):
            likely = np.flatnonzero(scores > _LIKELY)
            likely = likely[np.argsort(-scores[likely], kind="stable")]
            native = lexicon.is_native[likely]
            best = likely[(native & (native.cumsum(axis=0) <= _PER_LANGUAGE)).any(axis=1)]
            known[row] = {terms[other]: float(scores[other]) for other in best}
    return {row: known[row] for row in rows}


def _scores(space: Space, vectors: Vectors, usage: Array) -> Array:
    """Cosines with every term, lowered where one word is much commoner than the other.

    A rare word has little but its spelling to place it, so "sinistre" lies near "ministre".
    """
    cosines = unit_length(vectors) @ space.term_vectors.T * space.inverse_term_norms
    ratios = _lexicon(space).usage / usage[:, None]
    scores: Array = np.minimum(cosines, 1) * np.minimum(ratios, 1 / ratios)
    return scores


def rank_translations(space: Space, text: str, candidates: Iterable[str]) -> Records[Candidate]:
    """Candidate translations of a text, the most faithful first."""
    _language_counts(space)
    if isinstance(candidates, str):
        raise InputError("Give the candidate translations as a list.")
    candidates = list(candidates)
    original = unit_length(space.known_vectors([text])[0])
    scores = (unit_length(space.encode(candidates)) @ original).clip(-1, 1)
    return Records(
        Candidate(candidates[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")
    )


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


class _Lexicon(NamedTuple):
    """Which language each term belongs to.

    Attributes:
        rates: Each term's (a row's) share of the words of each language (a column).
        is_native: Whether it is a word of that language.
        members: The rows of each language's words.
        usage: A root of how often each term occurs in the language that has it most.
        counterparts: Those that searches have needed so far.
    """

    rates: Array
    is_native: Array
    members: list[Array]
    usage: Array
    counterparts: dict[int, dict[str, float]]


_lexicons: WeakKeyDictionary[Space, _Lexicon] = WeakKeyDictionary()


def _lexicon(space: Space) -> _Lexicon:
    if space not in _lexicons:
        counts = _language_counts(space)
        rates = counts / counts.sum(axis=0).clip(min=1)
        native = rates > _NATIVE_SHARE * rates.max(axis=1, keepdims=True)
        usage = (counts.max(axis=1) + 1) ** _USAGE_POWER
        _lexicons[space] = _Lexicon(rates, native, [*map(np.flatnonzero, native.T)], usage, {})
    return _lexicons[space]


def _language_counts(space: Space) -> Array:
    if space.model.language_counts is None:
        raise InputError(
            "This space has one language. Train one on translations with "
            "`eigentext train --parallel` or Space.train_parallel."
        )
    return space.model.language_counts
