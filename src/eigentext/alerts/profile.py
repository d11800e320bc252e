"""A standing interest, and scoring texts against many of them at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from eigentext.core.arrays import Array, Vectors, offsets_of, reciprocal, row_norms, unit_length
from eigentext.core.gpu import dot_products
from eigentext.core.parallel import ordered_map, slices, use_threads
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.core.strings import StringIndex, Strings
from eigentext.errors import InputError
from eigentext.linalg.overlap import add_overlaps
from eigentext.linalg.products import times
from eigentext.linalg.topk import top_k
from eigentext.prepare.passages import LONGEST_WHOLE, passage_spans
from eigentext.space.space import Space
from eigentext.space.weighting import weigh
from eigentext.text.analysis import check_several
from eigentext.text.counting import count_terms

T = TypeVar("T")
BATCH_CHARACTERS = 30_000_000  # of a stream, scored at once
_EXAMPLE_TERMS = 20
_MOST_TERMS = 100  # of a long description
_AGAINST = 0.25  # how far below 0 a counterexample should score, where an example should score 1
_PENALTY = 0.05  # of the ridge regression, for each text
_FEW_DIMS = 24
_BROAD_GAIN = 1.6  # of the first third of the dimensions
_BLOCK_SCORES = 1 << 20


@dataclass(frozen=True)
class Folded:
    """Texts as weighted terms and as vectors.

    Attributes:
        matrix: Rows of length 1 over `terms`. A term that the space lacks counts as its rarest.
        vectors: The projections, as long as the part of each row that the space knows. So a text
            with one known word among many is not wholly about that word.
    """

    terms: Strings
    matrix: SparseMatrix
    vectors: Vectors

    @classmethod
    def of(cls, space: Space, texts: Iterable[str]) -> "Folded":
        counts = count_terms(texts, space.settings)
        rows, weights = space.rows_of(counts.terms), space.model.weights
        term_weights = np.where(rows >= 0, weights[rows], weights.max())
        matrix = weigh(counts.matrix, space.settings.local_weight, term_weights).matrix
        gains = _gains(space.dims)

        def project(shard: Shard) -> Vectors:
            known = shard.renumbered(rows)
            vectors = times(SparseMatrix([known], len(weights)), space.term_vectors)
            vectors *= gains
            lengths = np.sqrt(known.row_sums(known.values**2))
            vectors *= (lengths * reciprocal(row_norms(vectors)))[:, None]
            return vectors

        blocks = [np.zeros((0, space.dims), np.float32), *ordered_map(project, matrix.shards)]
        return cls(counts.terms, matrix, np.concatenate(blocks))

    def entries(self, row: int) -> tuple[Array, Array]:
        number = int(self.matrix.first_rows.searchsorted(row, side="right")) - 1
        place = row - self.matrix.first_rows[number]
        return self.matrix.shards[number].rows(place, place + 1)[1:]


class Interest(NamedTuple):
    """Words, and texts with their weights: 1 for an example, -1 for a counterexample."""

    words: str
    texts: Sequence[tuple[str, float]] = ()


class Scorer:
    """Scores texts against each of several interests, from 0 to 1.

    A score is the mean of two cosines: with the interest's direction in the space, and with its
    most telling terms. Words and examples weigh the same. A long text scores as its best passage.
    """

    def __init__(self, space: Space, interests: Sequence[Interest]) -> None:
        self.space = space
        texts = [text for words, own in interests for text in (words, *(t for t, _ in own))]
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        with use_threads():
            folded = Folded.of(space, rows)
        parts = [
            _weights_of(space, folded, rows[words], [rows[t] for t, _ in own], [w for _, w in own])
            for words, own in interests
        ]
        self._directions = np.zeros((space.dims, len(parts)), np.float32)
        for place, part in enumerate(parts):
            self._directions[:, place] = part[0]
        columns, values = (np.concatenate([np.zeros(0), *(p[i] for p in parts)]) for i in (1, 2))
        used, columns = np.unique(columns.astype(np.intp), return_inverse=True)
        sizes = [len(part[1]) for part in parts]
        keywords = Shard(offsets_of(sizes), columns.astype(np.uint32), values.astype(np.float32))
        self._terms = StringIndex(folded.terms.take(used))
        self._postings = SparseMatrix([keywords], len(used)).by_column()
        self.has_words = [size > 0 for size in sizes]

    def scores(self, texts: Iterable[str]) -> Vectors:
        """A row per text and a column per interest."""
        with use_threads():
            owners, blocks = self._blocks(texts, lambda first, scores: scores)
            scores = np.concatenate([np.zeros((0, len(self.has_words)), np.float32), *blocks])
        if len(owners) and owners[-1] + 1 < len(owners):
            scores = np.maximum.reduceat(scores, np.flatnonzero(np.diff(owners, prepend=-1)))
        return scores.clip(0, 1, out=scores)

    def matches(self, texts: Iterable[str], thresholds: Array) -> tuple[Array, Array, Array]:
        """The text, interest and score of each pair that reaches the interest's threshold."""
        width, limits = len(thresholds), thresholds.astype(np.float32)

        def passing(first: int, scores: Array) -> tuple[Array, Array]:
            places = np.flatnonzero(scores >= limits)
            return places + first * width, scores.take(places)

        with use_threads():
            owners, blocks = self._blocks(texts, passing)
            found = [(np.zeros(0, int), np.zeros(0, np.float32)), *blocks]
        places, scores = map(np.concatenate, zip(*found, strict=True))
        if len(owners) and owners[-1] + 1 < len(owners):
            places = owners[places // width] * width + places % width
            order = np.argsort(places, kind="stable")
            firsts = np.flatnonzero(np.diff(places[order], prepend=-1))
            places, scores = places[order[firsts]], np.maximum.reduceat(scores[order], firsts)
        return places // max(width, 1), places % max(width, 1), np.minimum(scores, 1)

    def _blocks(
        self, texts: Iterable[str], finish: Callable[[int, Array], T]
    ) -> tuple[Array, Iterator[T]]:
        """Each passage's text, and `finish(first passage, scores)` for each block of passages."""
        owners, passages = passages_of(texts)
        folded = Folded.of(self.space, passages)
        own_terms, matrix = self._terms.find_all(folded.terms), folded.matrix
        step = max(_BLOCK_SCORES // max(len(self.has_words), 1), 64)

        def score(job: tuple[int, Shard]) -> T:
            first, rows = job
            scores = dot_products(folded.vectors[first : first + rows.height], self._directions.T)
            add_overlaps(rows.renumbered(own_terms), self._postings, scores)
            return finish(first, scores)

        jobs = (
            (first + part.start, shard.rows(part.start, part.stop))
            for shard, first in zip(matrix.shards, matrix.first_rows.tolist(), strict=False)
            for part in slices(shard.height, step)
        )
        return owners, ordered_map(score, jobs)


class Profile:
    """An interest given by words, example texts, or both.

    Example:
        >>> space = Space.train(["car engine", "auto engine", "apple pie", "pear pie"], dims=2)
        >>> Profile(space, "car").score(["an auto", "a pear"]).round(1).tolist()
        [0.5, 0.0]
    """

    def __init__(
        self,
        space: Space,
        text: str | None = None,
        examples: Iterable[str] = (),
        counterexamples: Iterable[str] = (),
    ) -> None:
        texts = [
            (example, weight)
            for given, weight in ((examples, 1.0), (counterexamples, -1.0))
            for example in ([given] if isinstance(given, str) else given)
        ]
        for given in (text or "", *(example for example, _ in texts)):
            if not isinstance(given, str):
                raise InputError(f"A profile is made of strings, not of {type(given).__name__}.")
        self._scorer = Scorer(space, [Interest(text or "", texts)])
        if not self._scorer.has_words[0]:
            raise InputError("A profile needs words or examples, and not only stop words.")

    def score(self, texts: Iterable[str]) -> Vectors:
        """A score from 0 to 1 for each text. It does not depend on the other texts."""
        return self._scorer.scores(texts)[:, 0]


def passages_of(texts: Iterable[str]) -> tuple[Array, list[str]]:
    check_several(texts)
    passages = list(texts)
    counts = np.ones(len(passages), int)
    long = [i for i, t in enumerate(passages) if isinstance(t, str) and len(t) > LONGEST_WHOLE]
    pieces = passages[: long[0]] if long else passages
    for place, following in pairwise([*long, len(passages)]):
        spans = passage_spans(passages[place], "auto")
        counts[place] = len(spans)
        pieces += [passages[place][start:end] for start, end in spans]
        pieces += passages[place + 1 : following]
    return np.repeat(np.arange(len(counts)), counts), pieces


def _weights_of(
    space: Space, folded: Folded, words: int, rows: list[int], signed: list[float]
) -> tuple[Vectors, Array, Array]:
    """An interest's direction, and its terms with their weights, scaled to score at most 1."""
    # Dimensions that many texts share tell less about one interest.
    damping = reciprocal(space.term_scales)
    direction = unit_length(folded.vectors[words] * damping) * row_norms(folded.vectors[words])
    columns, values = _strongest(*folded.entries(words), _MOST_TERMS)
    if rows:
        weights, vectors = np.array(signed), folded.vectors[rows]
        strength = min(weights[weights > 0].sum(), 1) or _AGAINST * bool(len(columns))
        shares = _ridge(unit_length(vectors), weights)
        direction += strength * unit_length(shares @ vectors * damping) * row_norms(vectors).max()
        entries = [folded.entries(row) for row in rows]
        shares = np.repeat(shares, [len(own) for own, _ in entries])
        terms, places = np.unique(np.concatenate([own for own, _ in entries]), return_inverse=True)
        sums = np.bincount(places, shares * np.concatenate([own for _, own in entries]), len(terms))
        terms, sums = _strongest(terms, sums, _EXAMPLE_TERMS)
        columns, places = np.unique(np.r_[columns, terms], return_inverse=True)
        values = np.bincount(places, np.r_[values, strength * sums], len(columns))
    scale = float(row_norms(direction) + row_norms(values)) or 1
    return direction / scale, columns, values / scale


def _ridge(vectors: Vectors, weights: Array) -> Array:
    """Each text's share in the direction that comes nearest to scoring them as they were judged.

    Unlike in a mean, five examples on one story do not outvote five on different ones.
    """
    roots, targets = np.sqrt(np.abs(weights)), np.where(weights > 0, 1, -_AGAINST)
    rows, targets = vectors * roots[:, None], targets * roots
    penalty = max(len(rows), 10) * _PENALTY
    if len(rows) <= rows.shape[1]:
        shares: Array = np.linalg.solve(rows @ rows.T + penalty * np.eye(len(rows)), targets)
    else:
        fit = np.linalg.solve(rows.T @ rows + penalty * np.eye(rows.shape[1]), targets @ rows)
        shares = (targets - rows @ fit) / penalty
    shares *= roots
    return shares


def _gains(dims: int) -> Vectors:
    """What each dimension counts for in a cosine. An interest is broader than one text.

    The very first tells only how ordinary a text is, and is left out of all but a tiny space.
    """
    gains = np.ones(dims, np.float32)
    if dims >= _FEW_DIMS:
        gains[: dims // 3] = _BROAD_GAIN
        gains[0] = 0
    return gains


def _strongest(columns: Array, values: Array, count: int) -> tuple[Array, Array]:
    best = top_k(values, count)
    best = best[values[best] > 0]
    return columns[best], unit_length(values[best])
