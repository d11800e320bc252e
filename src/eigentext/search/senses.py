"""The sense that a word has in each passage, so that a query can choose one."""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, unit_length
from eigentext.core.parallel import use_threads
from eigentext.errors import InputError, plural
from eigentext.prepare.sense_clusters import group_sums
from eigentext.prepare.senses import Usage
from eigentext.search.passages import Passage, postings_of, read_passages
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index, Postings
from eigentext.text.marking import MOST_SENSES
from eigentext.text.units import SENSE, unit_term


class Senses(NamedTuple):
    """The passages that hold a word, and its sense in each, from 0."""

    postings: Postings
    passages: list[Passage]
    usage: Usage
    labels: Array


def senses_in(
    catalogue: Catalogue, index: Index, word: str, count: int | None, people: bool | None
) -> Senses:
    """The senses that the build marked, unless told otherwise. Else they are found now."""
    postings = postings_of(catalogue, index, word)
    if not len(postings.rows):
        raise InputError(f"No document has {word!r}, or it is a stop word.")
    passages = read_passages(catalogue, index, postings.rows)
    with use_threads():
        usage = Usage.of(index.space, word, (passage.text for passage in passages), people)
        marked = _marked(index, word) if count is None and not people else []
        labels = _from_marks(postings.rows, marked, usage) if marked else usage.labels(count)
    return Senses(postings, passages, usage, labels)


def sense_postings(catalogue: Catalogue, index: Index, choice: str) -> Postings:
    """`choice` is as in sense:bank/2, or sense:bank/2/3 for the second of three."""
    word, *numbers = choice.split("/")
    if not 1 <= len(numbers) <= 2 or not all(n.isdecimal() and len(n) < 5 for n in numbers):
        raise InputError(f"Cannot read sense:{choice}. Write a word and a number: sense:bank/2.")
    number, count = int(numbers[0]), int(numbers[1]) if numbers[1:] else None
    marked = [] if count else _marked(index, word)
    if 0 < number <= len(marked):
        return marked[number - 1]
    if ("senses", word, count) not in index.memo:
        found = senses_in(catalogue, index, word, count, None)
        index.memo["senses", word, count] = found.postings, found.labels
    postings, labels = index.memo["senses", word, count]
    if not (chosen := labels == number - 1).any():
        raise InputError(
            f"{word!r} has {plural(labels.max() + 1, 'sense')}, so there is no sense {number}. "
            "`eigentext senses` lists them."
        )
    return Postings(postings.rows[chosen], postings.counts[chosen])


def _marked(index: Index, word: str) -> list[Postings]:
    words = index.space.settings.words(word)
    if len(words) != 1:
        return []
    terms = [unit_term(SENSE, f"{words[0].term}#{n + 1}") for n in range(MOST_SENSES)]
    found = [index.postings(term) for term in terms]
    while found and not len(found[-1].rows):
        found.pop()
    return found


def _from_marks(rows: Array, marked: list[Postings], usage: Usage) -> Array:
    """A passage whose occurrences were all left unmarked goes to the nearest sense."""
    counts = np.zeros((len(rows), len(marked)))
    for sense, postings in enumerate(marked):
        counts[rows.searchsorted(postings.rows), sense] = postings.counts
    labels, is_marked = counts.argmax(axis=1), counts.any(axis=1)
    centres = unit_length(group_sums(usage.vectors[is_marked], labels[is_marked]))
    chosen: Array = np.where(is_marked, labels, (usage.vectors @ centres.T).argmax(axis=1))
    return chosen
