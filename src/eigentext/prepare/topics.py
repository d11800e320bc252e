"""Cutting a text where its topic changes.

A segment is scored by how well its earlier words predict its later ones, under a Dirichlet
compound multinomial, and by how well its sentences line up in a space, if there is one. Dynamic
programming finds the best cuts.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from eigentext.core.arrays import Array, Vectors, offsets_of, unit_length
from eigentext.core.kernel import Kernel
from eigentext.core.options import check_count
from eigentext.core.parallel import slices, use_threads
from eigentext.core.sparse import Shard
from eigentext.errors import InputError
from eigentext.space.space import Space
from eigentext.text.analysis import Analysis
from eigentext.text.counting import count_terms
from eigentext.text.sentences import sentence_spans

# Chosen on passages of Wikipedia and Reuters, joined at random.
_PRIOR_WORDS = 400, 1000  # the bounds of the prior's weight, which is also its vocabulary
_PRIOR_PER_WORD = 4  # a short text has short segments, which a heavy prior would hide
_OWN_SHARE = 0.1  # of the prior is the whole text's own words
_CUT_COST = 1.0
_PARAGRAPH_GAIN = 0.7  # for a cut between paragraphs, and lost by one inside a paragraph
_MEANING_WEIGHT = 0.5
_MEANING_CUT_COST = 2.0
_FEWEST_TRAINING_TEXTS = 500  # a smaller space says nothing that the words themselves do not
_LONGEST = 120  # sentences in a segment, which keeps the time linear


def segment(
    space: Space,
    sentences: Iterable[str],
    n_segments: int | None = None,
    *,
    new_paragraphs: Sequence[bool] = (),
) -> list[int]:
    """The lengths, in sentences, of a text's topical segments. They add up to the whole.

    Args:
        sentences: The text's sentences, in order.
        n_segments: How many segments, if that is known.
        new_paragraphs: Whether each sentence starts a paragraph, where a cut is likelier.
    """
    sentences = sentences if isinstance(sentences, str) else list(sentences)
    with use_threads():
        counts = count_terms(sentences, space.settings)
        count = counts.matrix.height
        longest = min(count, _LONGEST)
        if n_segments is not None:
            check_count("n_segments", n_segments)
            if n_segments > count:
                raise InputError(f"{count:,} sentences cannot make {n_segments:,} segments.")
            longest = min(count, max(_LONGEST, 4 * count // n_segments))
            if longest > 4 * _LONGEST:
                return _in_two_steps(space, sentences, n_segments, new_paragraphs)
        if not count:
            return []
        terms = counts.matrix.transposed().by_column()
        gains, cost = _word_gains(terms, counts.matrix.column_sizes(), longest), _CUT_COST
        _favour(gains, new_paragraphs)
        if space.model.texts >= _FEWEST_TRAINING_TEXTS:
            sizes = np.sqrt(np.diff(terms.offsets), dtype=np.float32)
            _add_meaning(gains, unit_length(space.project(counts)) * sizes[:, None])
            cost += _MEANING_CUT_COST
    return _best_lengths(gains, cost) if n_segments is None else _given_number(gains, n_segments)


def _in_two_steps(
    space: Space, sentences: Sequence[str], n_segments: int, new_paragraphs: Sequence[bool]
) -> list[int]:
    """A few segments of a very long text are made of its natural ones, in linear time."""
    bounds = offsets_of(segment(space, sentences, new_paragraphs=new_paragraphs))
    if 2 * len(bounds) > len(sentences):
        bounds = np.append(bounds[:-1:2], len(sentences))
    parts = ["\n".join(sentences[start:stop]) for start, stop in pairwise(bounds)]
    lengths: list[int] = np.diff(bounds[offsets_of(segment(space, parts, n_segments))]).tolist()
    return lengths


def topic_starts(text: str, analysis: Analysis) -> list[int]:
    """Where each topic after the first starts. It needs no space, so a build can use it."""
    spans = sentence_spans(text, analysis.language)
    starts = np.array([start for start, _ in spans], int)
    if len(starts) < 2:
        return []
    word_starts, word_ends = analysis.spans(text)
    words = list(map(text.__getitem__, map(slice, word_starts, word_ends)))
    distinct, numbers = list(dict.fromkeys(words)), {"": -1}
    of_terms = [numbers.setdefault(term, len(numbers) - 1) for term in analysis.terms_of(distinct)]
    columns = np.fromiter(map(dict(zip(distinct, of_terms, strict=True)).get, words), int)
    rows = np.maximum(starts.searchsorted(word_starts, side="right") - 1, 0)
    rows, columns = rows[columns >= 0], columns[columns >= 0]
    rows, columns = np.divmod(np.unique(rows * len(numbers) + columns), len(numbers))
    terms = Shard(rows.searchsorted(np.arange(len(starts) + 1)), columns.astype(np.uint32), rows)
    gains = _word_gains(terms, np.bincount(columns), min(len(starts), _LONGEST))
    _favour(gains, paragraph_marks(text, spans))
    cuts: list[int] = starts[np.cumsum(_best_lengths(gains, _CUT_COST))[:-1]].tolist()
    return cuts


def paragraph_marks(text: str, spans: list[tuple[int, int]]) -> list[bool]:
    """Whether a blank line or a page break comes before each sentence."""
    gaps = (text[end:start] for (_, end), (start, _) in pairwise(spans))
    return [True, *(gap.count("\n") > 1 or "\f" in gap for gap in gaps)]


def _favour(gains: Array, new_paragraphs: Sequence[bool]) -> None:
    if len(new_paragraphs) not in (0, len(gains)):
        raise InputError("new_paragraphs needs a value for each sentence.")
    if any(new_paragraphs[1:]) and not all(new_paragraphs):
        gains += np.where(new_paragraphs, _PARAGRAPH_GAIN, -_PARAGRAPH_GAIN)[:, None]


def _word_gains(terms: Shard, frequencies: Array, longest: int) -> Array:
    """Item [i, n] is the log-likelihood ratio, against the prior, of sentences i to i + n."""
    total = max(int(frequencies.sum()), 1)
    weight = float(np.clip(_PRIOR_PER_WORD * total, *_PRIOR_WORDS))
    prior = _OWN_SHARE * frequencies / total + (1 - _OWN_SHARE) / weight
    gains = np.full((terms.height, longest), -np.inf, np.float32)
    seen = np.zeros(len(prior), np.int64)
    steps = 4 * len(terms.columns) * longest
    _fill_gains.sized(steps)(
        terms.offsets, terms.columns, 1 / (prior * weight), weight, seen, gains
    )
    return gains


@Kernel
def _fill_gains(
    offsets: Array, columns: Array, surprise: Array, weight: float, seen: Array, gains: Array
) -> None:
    count, longest = gains.shape
    for first in range(count):
        stop, gain = min(first + longest, count), 0.0
        for row in range(first, stop):
            earlier_words = offsets[row] - offsets[first]
            gain -= (offsets[row + 1] - offsets[row]) * np.log1p(earlier_words / weight)
            for entry in range(offsets[row], offsets[row + 1]):
                if seen[columns[entry]]:
                    gain += np.log1p(seen[columns[entry]] * surprise[columns[entry]])
                seen[columns[entry]] += 1
            gains[first, row - first] = gain
        for entry in range(offsets[first], offsets[stop]):
            seen[columns[entry]] = 0


def _add_meaning(gains: Array, vectors: Vectors) -> None:
    """Add the length of the sum of each segment's vectors, which is greatest if they agree."""
    count, longest = gains.shape
    vectors = vectors - vectors.mean(axis=0)
    for block in slices(count, 256):
        sums = np.cumsum(vectors[block.start : block.stop + longest], axis=0, dtype=np.float64)
        sums = np.vstack([np.zeros_like(sums[0]), sums])
        firsts = np.arange(block.stop - block.start)[:, None]
        stops = np.minimum(firsts + np.arange(1, longest + 1), len(sums) - 1)
        squares, products = (sums * sums).sum(axis=1), sums[: len(firsts)] @ sums.T
        lengths = squares[firsts] + squares[stops] - 2 * products[firsts, stops]
        gains[block] += _MEANING_WEIGHT * np.sqrt(np.maximum(lengths, 0))


def _best_lengths(gains: Array, cut_cost: float) -> list[int]:
    count, longest = gains.shape
    best, lengths = np.zeros(count + longest + 1), np.zeros(count, int)
    for first in reversed(range(count)):
        totals = gains[first] + best[first + 1 : first + 1 + longest]
        lengths[first] = totals.argmax() + 1
        best[first] = totals[lengths[first] - 1] - cut_cost
    result, first = [], 0
    while first < count:
        result.append(int(lengths[first]))
        first += result[-1]
    return result


def _given_number(gains: Array, segments: int) -> list[int]:
    count, longest = gains.shape
    best, choices = np.full(count + longest + 1, -np.inf), []
    best[count] = 0
    for _ in range(segments):
        totals = gains + np.lib.stride_tricks.sliding_window_view(best[1:], longest)[:count]
        choices.append(totals.argmax(axis=1) + 1)
        best[:count], best[count] = totals.max(axis=1), -np.inf
    result, first = [], 0
    for lengths in reversed(choices):
        result.append(int(lengths[first]))
        first += result[-1]
    return result
