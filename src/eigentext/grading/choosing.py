"""Which essays the teacher should grade first."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.errors import plural
from eigentext.grading.likeness import NOISE, Likeness
from eigentext.grading.prose import Prose
from eigentext.grading.screening import Screen
from eigentext.grading.texts import Texts, named, sentence
from eigentext.space.space import Space

_MOST_CANDIDATES = 2000
_FEWEST_SCREENED = 10


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An essay to grade. `score` is the share of the doubt about all marks that it removes."""

    id: str
    score: float
    reason: str


def grade_first(
    space: Space, texts: Texts, n: int = 20, *, graded: Collection[str] = ()
) -> Records[Suggestion]:
    """The n essays whose marks would tell a `Grader` most about the rest, best first.

    Each in turn is the one that most lowers the variance of the predictions, which does not
    depend on the marks. `graded` has the ids of those among `texts` that are done already.
    """
    check_count("n", n)
    ids, found = named(texts)
    rows = np.flatnonzero([bool(text.strip()) for text in found])
    if not len(rows):
        return Records()
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:_MOST_CANDIDATES])
    done = set(graded)
    with use_threads():
        essays = Prose([found[row] for row in rows], space.settings)
        if len(rows) >= _FEWEST_SCREENED:
            # An odd essay is the most uncertain, but its mark says nothing about the others.
            names = [ids[row] for row in rows]
            flags = Screen(essays, Prose([], space.settings), names).flags(essays, names, True)
            odd = [any(flag.kind != "copied" for flag in own) for own in flags]
            if any(odd) and not all(odd):
                rows = rows[~np.array(odd)]
                essays = Prose([found[row] for row in rows], space.settings)
        doubt = Likeness(space, essays).among_the_set() + 1  # the mean is unknown too
        is_open = np.array([ids[row] not in done for row in rows])
        known = doubt[~is_open]
        noisy = known[:, ~is_open] + NOISE * np.eye(len(known))
        doubt -= known.T @ np.linalg.solve(noisy, known)
        suggestions, total = [], np.trace(doubt)
        for _ in range(min(n, int(is_open.sum()))):
            gains = np.einsum("ij,ij->i", doubt, doubt) / (doubt.diagonal() + NOISE)
            best = int(np.argmax(np.where(is_open, gains, -1)))
            is_open[best] = False
            shorter = np.mean(essays.sizes < essays.sizes[best])
            reason = sentence(
                f"{plural(int(essays.sizes[best]), 'word')}, longer than {shorter:.0%} of them",
                "of the essays left, its mark says most about the others",
            )
            suggestions.append(Suggestion(ids[rows[best]], float(gains[best] / total), reason))
            doubt -= np.outer(doubt[best], doubt[best] / (doubt[best, best] + NOISE))
    return Records(suggestions)
