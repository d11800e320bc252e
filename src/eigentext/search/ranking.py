"""From a plan to passages in order."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, unit_length
from eigentext.linalg.topk import top_k
from eigentext.search.bm25 import bm25
from eigentext.search.concept import Concept
from eigentext.search.constants import Constants
from eigentext.search.fusion import feedback_cosines, neighbor_scores
from eigentext.search.options import Mode
from eigentext.search.plan import Plan
from eigentext.search.scan import rough_cosines
from eigentext.space.space import ROUNDING

_SPARE = 32  # passages rescored beyond those wanted, since the first pass is rough
_BARE_MATCH = 1e-9  # the score of a Boolean match that has no wanted word, as for NOT alone


class Ranked(NamedTuple):
    """Passages, best first. `keyword` is the part of each score that is not the concept's."""

    rows: Array
    scores: Array
    keyword: Array

    def take(self, places: Array | slice) -> "Ranked":
        return Ranked(self.rows[places], self.scores[places], self.keyword[places])


class Ranking:
    """The scores of every passage for one query, refined as deep as is asked for.

    A hybrid score is `balance` x cosine + (1 - `balance`) x BM25's share of the most it could be,
    times the share of the query that is known. So it runs from 0 to 1 whatever the query.
    """

    def __init__(
        self,
        plan: Plan,
        mode: Mode,
        concept: Concept | None,
        constants: Constants,
        allowed: Array | None = None,
        cosines: Array | None = None,
    ) -> None:
        """`allowed` masks the passages; `cosines` is the first pass, if a batch has made it."""
        self._index = index = plan.index
        self._plan, self._mode, self._concept, self._constants = plan, mode, concept, constants
        self._balance = {"concept": 1.0, "keyword": 0.0}.get(mode, constants.balance)
        scorer, operators = bm25, plan
        if mode == "hybrid" and index.space.languages:
            from eigentext.search.across_languages import bm25_across_languages, translated

            scorer, operators = bm25_across_languages, translated(plan)
        self._keyword = None if mode == "concept" else scorer(index, plan.clues, constants)
        if self._keyword is not None:
            if (matches := operators.matches()) is not None:
                self._keyword = np.where(matches, np.maximum(self._keyword, _BARE_MATCH), 0)
            if mode == "hybrid":
                self._keyword *= 1 - self._balance
        if concept is None:
            assert self._keyword is not None
            self._rough = self._keyword
        else:
            cosines = rough_cosines(index, concept.directions) if cosines is None else cosines
            self._rough = concept.nearness(cosines.T)
            if self._keyword is not None:
                np.maximum(self._rough, 0, out=self._rough)
                self._rough *= self._balance
                self._rough += self._keyword
        rejected = operators.rejected() if mode == "hybrid" else None
        for mask in (allowed, None if rejected is None else ~rejected):
            if mask is not None:
                self._rough[~mask] = -np.inf
        if index.live_passages < len(index):
            self._rough[index.dead_rows] = -np.inf
        for key in plan.examples:
            self._rough[index.rows_of(key)] = -np.inf

    def matching_keys(self) -> Array:
        """In keyword mode, the key of every document that matches."""
        keys: Array = self._index.keys[np.flatnonzero(self._rough > 0)]
        return keys[np.diff(keys, prepend=-1) > 0]

    def best(self, count: int, label_of: Callable[[Array], Array]) -> Ranked:
        """The best passage for each of the first `count` labels."""
        depth = max(count, self._constants.pool) if self._mode == "hybrid" else count
        while True:
            ranked = self._top(depth)
            firsts = np.sort(np.unique(label_of(ranked.rows), return_index=True)[1])
            if len(firsts) >= count or len(ranked.rows) < depth:
                return ranked.take(firsts[:count])
            depth *= 4

    def _top(self, depth: int) -> Ranked:
        if self._concept is None:
            rows = top_k(self._rough, depth)
            rows = rows[self._rough[rows] > 0]
            return Ranked(rows, self._rough[rows], self._rough[rows])
        rows = np.sort(top_k(self._rough, depth + _SPARE + depth // 4))
        rows = rows[self._rough[rows] > -np.inf]
        units = unit_length(self._index.vectors(rows)[:, : self._concept.directions.shape[1]])
        cosines = np.minimum(self._concept.of_units(units), 1)
        keyword = np.zeros_like(cosines) if self._keyword is None else self._keyword[rows]
        scores = self._balance * np.where(cosines > ROUNDING, cosines, 0) + keyword
        order = np.argsort(-scores, kind="stable")[: min(depth, np.count_nonzero(scores))]
        ranked = Ranked(rows, scores, keyword).take(order)
        if self._mode == "concept" or not len(order):
            return ranked
        if self._plan.is_plain:
            ranked = self._refined(ranked, units[order[: self._constants.pool]], self._concept)
        known = sum(
            clue.weight for clue in self._plan.clues if clue.in_space or len(clue.postings.rows)
        )
        share = known / sum(clue.weight for clue in self._plan.clues) if known else 1.0
        return Ranked(ranked.rows, share * ranked.scores, share * ranked.keyword)

    def _refined(self, ranked: Ranked, units: Array, concept: Concept) -> Ranked:
        """Reorder the pool. Its size is fixed, so the order is the same on every page."""
        constants, pool = self._constants, slice(0, len(units))
        before, keyword = ranked.scores[pool].copy(), ranked.keyword[pool]
        scores = (
            self._balance * feedback_cosines(concept.directions[0], units, before, constants)
            + keyword
        )
        scores += constants.smoothing * (neighbor_scores(units, scores, constants) - scores)
        # Feedback is no new evidence of a good match, so the best score stays what it was.
        scale = before[0] / scores.max()
        ranked.scores[pool] = scale * scores
        keyword *= scale * (1 - constants.smoothing)
        rest, lowest = slice(len(units), None), min(ranked.scores[pool].min() / before[-1], 1)
        ranked.scores[rest] *= lowest
        ranked.keyword[rest] *= lowest
        return ranked.take(np.argsort(-ranked.scores, kind="stable"))
