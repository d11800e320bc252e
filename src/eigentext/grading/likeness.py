"""How alike two essays are in what bears on a mark: the kernel of the grader's regression.

The weights were chosen on the CommonLit summaries, within each source.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from eigentext.core.arrays import Array, reciprocal, unit_length
from eigentext.grading.prose import Prose, Tally, distinct
from eigentext.space.space import Space

_STYLE_TREND, _STYLE_SHAPE, _MEANING, _WORDING = 0.3, 0.2, 0.03, 0.2
NOISE = 0.25  # the part of a mark that no reader would predict, on the same scale

_LONG_WORD = 7
_FURTHEST = 3  # standard deviations; more length than that earns nothing
_DENSE_FROM = 0.03  # wording in this share of the essays is multiplied faster as a dense matrix


@dataclass(frozen=True)
class Traits:
    """A row per essay.

    Attributes:
        style: Length, vocabulary and punctuation, in standard deviations.
        meaning: The direction in the space from the average essay.
        common: The words and word pairs that many essays have.
        rare: The others, as a sparse matrix.
    """

    style: Array
    meaning: Array
    common: Array
    rare: Any

    def __getitem__(self, rows: slice) -> "Traits":
        return Traits(self.style[rows], self.meaning[rows], self.common[rows], self.rare[rows])


class Likeness:
    """Measures essays against a set of them, whose own traits are `traits`."""

    def __init__(self, space: Space, essays: Prose) -> None:
        self._space = space
        style, meaning, wording = self._measure(essays)
        self._usual_style, self._usual_meaning = style.mean(axis=0), meaning.mean(axis=0)
        self._style_scales = reciprocal(style.std(axis=0).round(9))
        self._wording = Tally(wording[1])
        self._is_common = self._wording.counts > max(_DENSE_FROM * len(essays), 10)
        self.traits = self._relative(style, meaning, wording)

    def traits_of(self, essays: Prose) -> Traits:
        return self._relative(*self._measure(essays))

    def to_the_set(self, traits: Traits) -> Array:
        """A row for each of `traits` and a column for each essay of the set."""
        return np.asarray(self._in_style(traits) + self._in_content(traits))

    def _in_style(self, traits: Traits) -> Array:
        theirs, ours = traits.style, self.traits.style
        products = theirs @ ours.T
        distances = (theirs**2).sum(axis=1)[:, None] + (ours**2).sum(axis=1) - 2 * products
        return np.asarray(_STYLE_TREND * products + _STYLE_SHAPE * np.exp(-distances / 2))

    def _in_content(self, traits: Traits) -> Array:
        ours = self.traits
        wording = traits.common @ ours.common.T + (traits.rare @ ours.rare.T).toarray()
        return np.asarray(_MEANING * (traits.meaning @ ours.meaning.T) + _WORDING * wording)

    def among_the_set(self) -> Array:
        return self.to_the_set(self.traits).astype(float)

    @staticmethod
    def to_itself(traits: Traits) -> Array:
        trend = _STYLE_TREND * (traits.style**2).sum(axis=1)
        return np.asarray(trend + _STYLE_SHAPE + _MEANING + _WORDING)

    def _measure(self, essays: Prose) -> tuple[Array, Array, tuple[Array, Array]]:
        (rows, words), (places, pairs) = essays.distinct_runs(1), essays.runs(2)
        wording = distinct(np.append(rows, essays.rows[places]), np.append(words, pairs))
        meaning = unit_length(self._space.encode(essays.texts))
        return _style(essays, np.bincount(rows, minlength=len(essays))), meaning, wording

    def _relative(self, style: Array, meaning: Array, wording: tuple[Array, Array]) -> Traits:
        style = np.clip((style - self._usual_style) * self._style_scales, -_FURTHEST, _FURTHEST)
        rows, columns = wording[0], self._wording.find(wording[1])
        values = np.bincount(rows)[rows].astype(np.float32) ** -0.5
        known, shape = columns >= 0, (len(style), len(self._is_common))
        matrix = csr_array((values[known], (rows[known], columns[known])), shape=shape)
        return Traits(
            style=(style / np.sqrt(style.shape[1])).astype(np.float32),
            meaning=unit_length(meaning - self._usual_meaning),
            common=matrix[:, self._is_common].toarray(),
            rare=matrix[:, ~self._is_common],
        )


def _style(essays: Prose, vocabulary: Array) -> Array:
    """Counts enter as roots, which is about how marks grow with them. Repeats count once."""
    fresh = ~essays.repeats(8)
    words = essays.total(fresh) + 1
    long = essays.letters >= _LONG_WORD
    long_words = np.bincount(distinct(essays.rows[long], essays.words[long])[0], None, len(essays))
    marks = [
        [sum(map(text.count, signs)) for text in essays.texts]
        for signs in (",，、،", ".!?。！？؟।", '"“”«»;:()')
    ]
    # Nobody punctuates more often than every fourth word, except to impress a program.
    punctuation = np.minimum(np.array(marks) * words / (essays.sizes + 1), words / 4)
    return np.column_stack(
        [
            np.log(words),
            *np.sqrt([words, vocabulary, long_words, *punctuation]),
            vocabulary / np.sqrt(words),
            essays.total(essays.letters * fresh) / words,
        ]
    )
