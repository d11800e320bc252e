"""The senses of a word in a collection, or the people who share a name."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array, unit_length
from eigentext.core.options import check_count
from eigentext.core.records import Records
from eigentext.explore.evidence import Evidence, quote
from eigentext.linalg.topk import top_k
from eigentext.prepare.sense_clusters import confidences
from eigentext.prepare.senses import Usage
from eigentext.search.senses import senses_in

LABELS = 6


@dataclass(frozen=True)
class Occurrence:
    """The word's use in the passage of a document that begins at `start`."""

    id: str
    start: int
    confidence: float


@dataclass(frozen=True)
class Sense:
    """
    Attributes:
        query: What chooses this sense in a parsed query.
        terms: Words that go with it and not with the others.
        examples: Its most typical uses.
    """

    number: int
    query: str
    passages: int
    terms: list[str]
    examples: list[Evidence]
    occurrences: list[Occurrence]


def word_senses(
    docs: Collection,
    word: str,
    n_senses: int | None = None,
    *,
    people: bool | None = None,
    examples: int = 2,
) -> Records[Sense]:
    """The senses of a word, or the bearers of a name. The arguments are as for `split_senses`."""
    check_count("examples", examples, least=0)
    with docs.store.snapshot() as (catalogue, index):
        _, passages, usage, labels = senses_in(catalogue, index, word, n_senses, people)
    sure, senses = confidences(usage.vectors, labels), []
    terms = _telling_words(usage, labels)
    for label in np.unique(labels).tolist():
        members = np.flatnonzero(labels == label)
        vectors = usage.vectors[members]
        typical = vectors @ unit_length(vectors.sum(axis=0)) * sure[members]
        choice = f"{word}/{label + 1}" + (f"/{n_senses}" if n_senses else "")
        senses.append(
            Sense(
                label + 1,
                f'sense:"{choice}"' if " " in choice else f"sense:{choice}",
                len(members),
                terms[label],
                [quote(passages[members[i]], [word]) for i in top_k(typical, examples or 1)][
                    :examples
                ],
                [Occurrence(passages[i].id, passages[i].start, float(sure[i])) for i in members],
            )
        )
    return Records(senses)


def _telling_words(usage: Usage, labels: Array) -> list[list[str]]:
    """For each sense, the words that weigh most in its contexts beyond what they do in all."""
    wording, shown = usage.contexts.wording(usage.space.model), usage.contexts.text.spellings.shown
    sizes = np.bincount(labels)
    means = csr_array((1 / sizes[labels], (labels, np.arange(len(labels))))) @ wording
    overall, found = wording.mean(axis=0) * (len(sizes) > 1), []
    for label in range(len(sizes)):
        gains = means[[label]].toarray()[0] - overall
        best = [shown[column] for column in top_k(gains, 3 * LABELS) if gains[column] > 0]
        found.append([word for word in best if len(word) > 1 and not word.isdigit()][:LABELS])
    return found
