"""How well each person's texts suit each paper."""

from collections.abc import Iterable, Mapping
from itertools import chain

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, Vectors, reciprocal, unit_length
from eigentext.core.parallel import ordered_map, slices, use_threads
from eigentext.core.sparse import Shard
from eigentext.errors import InputError
from eigentext.linalg.overlap import add_overlaps
from eigentext.linalg.products import times
from eigentext.space.space import Space
from eigentext.text.counting import count_terms

_BREADTHS = (1, 2, 4, 8)  # cosines are taken in all dimensions, half of them, and so on
_LEAST_REFERENCE = 100  # fewer texts say too little of what is usual, so unrelated ones are assumed
_BLOCK_ROWS = 128


def affinity(
    space: Space,
    papers: Iterable[str],
    people: Iterable[Iterable[str]],
    *,
    threads: int | None = None,
) -> Vectors:
    """A score for each paper (a row) and person (a column), given a list of texts per person.

    A score is in standard deviations above the paper's likeness to all the texts given, so a
    paper in general words does not seem to suit everybody. A person with no usable text scores 0.

    Example:
        >>> space = Space.train(["car engine", "engine oil", "apple pie", "pear pie"])
        >>> people = [["pear pie"], ["engine oil", "car engine"]]
        >>> affinity(space, ["car oil", "apple"], people).argmax(axis=1)
        array([1, 0])
    """
    if isinstance(papers, str | Mapping) or isinstance(people, str | Mapping):
        raise InputError("papers is a list of texts, and people has a list of texts per person.")
    papers = list(papers)
    own_texts = [[texts] if isinstance(texts, str) else list(texts) for texts in people]
    for text in chain(papers, *own_texts):
        if not isinstance(text, str):
            raise InputError(f"A paper or a person's text is a string, not {type(text).__name__}.")
    rows = {text: row for row, text in enumerate(dict.fromkeys(chain(papers, *own_texts)))}
    scores = np.zeros((len(set(papers)), len(own_texts)), np.float32)
    if not scores.size:
        return np.zeros((len(papers), len(own_texts)), np.float32)
    with use_threads(threads):
        weighted = space.weigh(count_terms(rows, space.settings)).matrix
        vectors = nested(times(weighted, space.term_vectors))
        postings, usable = weighted.by_column(), weighted.row_sums() > 0
        groups = _by_size([{rows[t] for t in texts if usable[rows[t]]} for texts in own_texts])

        def score_block(job: tuple[slice, Shard]) -> int:
            block, terms = job
            likeness = vectors[block] @ vectors.T
            add_overlaps(terms, postings, likeness)
            mean, spread = _moments(likeness)
            for columns, texts in groups:
                pooled = pool(likeness.take(texts, axis=1))
                scores[block, columns] = (pooled - mean) * reciprocal(spread)
            return terms.height

        jobs = (
            (slice(first + part.start, first + part.stop), shard.rows(part.start, part.stop))
            for shard, first in zip(weighted.shards, weighted.first_rows.tolist(), strict=False)
            for part in slices(min(shard.height, len(scores) - first), _BLOCK_ROWS)
        )
        with progress.stage("Comparing", len(scores)) as advance:
            for done in ordered_map(score_block, jobs):
                advance(done)
    return scores if len(scores) == len(papers) else scores[[rows[text] for text in papers]]


def nested(vectors: Vectors) -> Vectors:
    """Vectors whose dot product is the mean cosine over several numbers of dimensions.

    Few dimensions tell whether two texts share a field, and many whether they share a subject.
    """
    dims = vectors.shape[1]
    sizes = [dims] + [dims // part for part in _BREADTHS[1:] if dims // part >= 4]
    joined: Vectors = np.hstack([unit_length(vectors[:, :size]) for size in sizes])
    return joined / np.float32(np.sqrt(len(sizes)))


def pool(scores: Array) -> Array:
    """Average over the last axis: half evenly, and half by 1 / rank, since the best count most."""
    by_rank = 1 / np.arange(scores.shape[-1], 0, -1, dtype=np.float32)
    pooled: Array = np.sort(scores) @ ((by_rank / by_rank.sum() + 1 / len(by_rank)) / 2)
    return pooled


def _by_size(text_rows: list[set[int]]) -> list[tuple[list[int], Array]]:
    """People with equally many texts, and a matrix of those texts' rows, to pool in one step."""
    groups: dict[int, list[int]] = {}
    for person, rows in enumerate(text_rows):
        if rows:
            groups.setdefault(len(rows), []).append(person)
    return [(group, np.array([sorted(text_rows[i]) for i in group])) for group in groups.values()]


def _moments(likeness: Array) -> tuple[Array, Array]:
    count = max(likeness.shape[1], _LEAST_REFERENCE)
    mean = likeness.sum(axis=1) / count
    variance = np.vecdot(likeness, likeness) / count - mean * mean
    return mean[:, None], np.sqrt(np.maximum(variance, 0))[:, None]
