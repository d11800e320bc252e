"""Splitting a word into its senses: one word on request, or the common ones of a whole build."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.options import check_count
from eigentext.core.parallel import ordered_map, use_threads
from eigentext.errors import InputError
from eigentext.prepare.contexts import Contexts, contexts_at, contexts_of, rows_of_words
from eigentext.prepare.sense_clusters import (
    by_size,
    cluster_people,
    cluster_senses,
    confidences,
    group_sums,
    separation,
)
from eigentext.prepare.trial import Trial
from eigentext.space.space import Space
from eigentext.text.analysis import Text, check_several
from eigentext.text.gaps import SPACE
from eigentext.text.marking import SENSE_WINDOW, VOTE_STEPS
from eigentext.text.sequences import Sequences, chained
from eigentext.text.unit_counting import read_sequences
from eigentext.text.units import Table

MOST_WORDS = 1000  # that a build examines
FEWEST_TEXTS = 12
_VAGUE_SHARE = 0.05  # a word in more of a large collection's texts has topics, not senses
_LEAST_SEPARATION = 0.3  # nearly any word's contexts fall into topics, but less sharply
_LARGE = 2000  # texts
_CLUSTERED, _VOTING = 400, 1600  # occurrences of each word


@dataclass(frozen=True)
class Usage:
    """How a word or name is used in some texts, a context to each.

    Attributes:
        places: Where the word first stands in each text, or -1.
    """

    space: Space
    contexts: Contexts
    places: Array
    is_name: bool

    @classmethod
    def of(cls, space: Space, word: str, texts: Iterable[Text], people: bool | None) -> "Usage":
        text = read_sequences(([text] for text in texts), space.settings)
        terms = [found.term for found in space.settings.words(word) if found.term]
        contexts, places = contexts_of(text, terms)
        is_name = _is_full_name(text, places[places >= 0]) if people is None else people
        return cls(space, contexts, places, is_name)

    @cached_property
    def vectors(self) -> Vectors:
        model = self.space.model
        return self.contexts.meanings(model, rows_of_words(self.contexts.text, model))

    def labels(self, count: int | None) -> Array:
        if count is not None:
            check_count("n_senses", count)
        if self.is_name:
            return cluster_people(self.contexts.wording(self.space.model), count)
        return cluster_senses(self.vectors, count)


def split_senses(
    space: Space,
    word: str,
    contexts: Iterable[Text],
    n_senses: int | None = None,
    *,
    people: bool | None = None,
    with_confidence: bool = False,
) -> list[int] | list[tuple[int, float]]:
    """The sense of `word` in each context, numbered from 0 for the commonest.

    Args:
        n_senses: How many senses there are. The default is to find out.
        people: Tell apart the bearers of a name. The default is to do so if it is a full name.
        with_confidence: Give pairs of a sense and its probability.
    """
    check_several(contexts)
    with use_threads():
        usage = Usage.of(space, word, contexts, people)
        if len(usage.places) and (usage.places < 0).all():
            raise InputError(f"None of the contexts has {word!r} in it.")
        labels = usage.labels(n_senses)
    if with_confidence:
        return list(zip(labels.tolist(), confidences(usage.vectors, labels).tolist(), strict=True))
    plain: list[int] = labels.tolist()
    return plain


def _is_full_name(text: Sequences, places: Array) -> bool:
    """Whether the word is nearly always capitalised, and mostly follows another that is."""
    if not len(places):
        return False
    capitalised = text.spellings.capitalised
    follows = capitalised[text.words[places - 1]] & (text.gaps[places] & SPACE > 0)
    follows &= text.spellings.columns[text.words[places - 1]] >= 0
    return bool(capitalised[text.words[places]].mean() >= 0.9 and follows.mean() >= 0.5)


def learn_senses(text: Sequences, free: Array, trial: Trial) -> Table:
    """The table of `Units.senses`. `free` says which words are outside every other unit."""
    spellings, model = text.spellings, trial.model
    is_wordy = np.array([word.isalpha() and len(word) > 2 for word in model.words], bool)
    is_vague = (trial.frequencies > _VAGUE_SHARE * model.texts) & (model.texts > _LARGE)
    rows = np.flatnonzero(is_wordy & ~is_vague & (trial.frequencies >= FEWEST_TEXTS))[:MOST_WORDS]
    numbers = np.full(len(is_wordy) + 1, -1, np.int16)
    numbers[rows] = np.arange(len(rows))
    owners = numbers[trial.rows_of_words].take(text.words)
    places = np.flatnonzero((owners >= 0) & free)
    order = np.argsort(owners[places], kind="stable")
    groups = np.split(places[order], owners[places[order]].searchsorted(np.arange(1, len(rows))))
    keys, values = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint8)]
    hashes = spellings.term_hashes
    with progress.stage("Splitting senses", len(groups)) as advance:
        for found in ordered_map(partial(_votes, text, trial, hashes), groups):
            if found:
                keys.append(found[0])
                values.append(found[1])
            advance(1)
    return Table.of(np.concatenate(keys), np.concatenate(values))


def _votes(
    text: Sequences, trial: Trial, hashes: Array, places: Array
) -> tuple[Array, Array] | None:
    """A word's entries in the table, if it has several senses. Terms vote for where they are."""
    if len(places) < FEWEST_TEXTS:
        return None

    def spread(count: int) -> tuple[Contexts, Vectors]:
        chosen = np.linspace(0, len(places) - 1, min(count, len(places))).astype(np.intp)
        contexts = contexts_at(text, places[chosen])
        return contexts, contexts.meanings(trial.model, trial.rows_of_words)

    _, sample = spread(_CLUSTERED)
    labels = cluster_senses(sample, None, quickly=True)
    if not labels.any() or separation(sample, labels) < _LEAST_SEPARATION:
        return None
    contexts, vectors = spread(_VOTING)
    labels = by_size((vectors @ unit_length(group_sums(sample, labels)).T).argmax(axis=1))
    near, senses = contexts.distances <= 2 * SENSE_WINDOW, labels.max() + 1
    terms, which = np.unique(hashes[contexts.words[near]], return_inverse=True)
    cells = which * senses + labels[contexts.owners[near]]
    counts = np.bincount(cells, minlength=len(terms) * senses).reshape(-1, senses)
    prior = counts.sum(axis=0) / counts.sum()
    shares = (counts + 2 * prior) / (counts.sum(axis=1, keepdims=True) + 2)
    gains = (shares - prior) / np.maximum(1 - prior, 1e-9)
    weights = np.minimum(gains.max(axis=1) * VOTE_STEPS, VOTE_STEPS - 1).astype(np.intp)
    kept = (weights >= VOTE_STEPS // 4) & (counts.max(axis=1) > 1)
    own = hashes[text.words[places[:1]]]
    values = gains.argmax(axis=1)[kept] * VOTE_STEPS + weights[kept]
    return np.append(own, chained(own, terms[kept])), np.append(senses, values).astype(np.uint8)
