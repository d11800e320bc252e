"""The words that set the better essays apart, as evidence that a teacher can check."""

import numpy as np

from eigentext.core.arrays import Array
from eigentext.grading.prose import Prose, Tally
from eigentext.linalg.topk import top_k

_MOST = 12
_FEWEST_USERS = 3
_LEAST_LIFT = 0.15


class KeyWords:
    """The terms that the essays above the mean mark use most often, compared with the rest."""

    def __init__(self, graded: Prose, marks: Array) -> None:
        rows, terms = graded.distinct_terms()
        is_better = marks > marks.mean()
        better, worse = Tally(terms[is_better[rows]]), Tally(terms[~is_better[rows]])
        lift = better.counts / is_better.sum() - worse[better.hashes] / (~is_better).sum()
        lift *= better.counts >= _FEWEST_USERS
        top = top_k(lift, _MOST)
        self._terms = better.hashes[top[lift[top] >= _LEAST_LIFT]]
        self._words = [graded.spelling_of(term) for term in self._terms]

    def remarks(self, essays: Prose) -> list[str]:
        has = np.zeros((len(essays), len(self._terms)), bool)
        for column, term in enumerate(self._terms):
            has[essays.rows[essays.terms == term], column] = True
        return [self._remark(row) if len(row) else "" for row in has.tolist()]

    def _remark(self, has: list[bool]) -> str:
        lacking = [word for word, is_there in zip(self._words, has, strict=True) if not is_there]
        remark = f"has {sum(has)} of {len(has)} words typical of the better essays"
        return f"{remark} (not {', '.join(lacking[:3])})" if lacking else remark
