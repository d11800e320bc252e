"""From a plan to passages in order."""

from collections.abc import Callable, Mapping
from functools import cached_property, reduce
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
from eigentext.search.scan import is_indexed_for, nearest, rough_cosines
from eigentext.space.space import ROUNDING

_SPARE = 32  # passages rescored beyond those wanted, since the first pass is rough
_DEEPEST_APPROXIMATE = 2000
_NEAR_PER_HIT = 2
_MATCHES_PER_HIT = 12
_BARE_MATCH = 1e-9  # the score of a Boolean match that has no wanted word, as for NOT alone


class Ranked(NamedTuple):
    """Passages, best first. `keyword` is the part of each score that is not the concept's."""

    rows: Array
    scores: Array
    keyword: Array

    def take(self, places: Array | slice) -> "Ranked":
        return Ranked(self.rows[places], self.scores[places], self.keyword[places])

    def scaled(self, factors: Array) -> "Ranked":
        scaled = Ranked(self.rows, self.scores * factors, self.keyword * factors)
        return scaled.take(np.argsort(-scaled.scores, kind="stable"))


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
        exact: bool = False,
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
        self._cosines = cosines
        self._is_approximate = bool(
            concept and cosines is None and not exact and is_indexed_for(index, concept.directions)
        )
        rejected = operators.rejected() if mode == "hybrid" else None
        live = index.live if len(index.dead_rows) else None
        masks = allowed, None if rejected is None else ~rejected, live
        given = [mask for mask in masks if mask is not None]
        self._allowed = reduce(np.logical_and, given) if given else None
        self._examples = np.concatenate([np.zeros(0, np.intp), *map(index.rows_of, plan.examples)])
        if self._keyword is not None:
            if self._allowed is not None:
                self._keyword *= self._allowed
            self._keyword[self._examples] = 0

    @cached_property
    def _rough(self) -> Array:
        """Every passage's score, from the first pass."""
        if self._concept is None:
            assert self._keyword is not None
            return self._keyword
        cosines = self._cosines
        if cosines is None:
            cosines = rough_cosines(self._index, self._concept.directions)
        rough = self._concept.nearness(cosines.T)
        if self._keyword is not None:
            np.maximum(rough, 0, out=rough)
            rough *= self._balance
            rough += self._keyword
        if self._allowed is self._index.live:
            rough[self._index.dead_rows] = -np.inf
        elif self._allowed is not None:
            rough[~self._allowed] = -np.inf
        rough[self._examples] = -np.inf
        return rough

    def matching_keys(self) -> Array:
        """In keyword mode, the key of every document that matches."""
        keys: Array = self._index.keys[np.flatnonzero(self._rough > 0)]
        return keys[np.diff(keys, prepend=-1) > 0]

    def best(
        self, count: int, label_of: Callable[[Array], Array], factors: Mapping[int, float] = {}
    ) -> Ranked:
        """The best passage for each of the first `count` labels. `factors` lower scores, by key."""
        depth = max(count, self._constants.pool) if self._mode == "hybrid" else count
        while True:
            ranked = self._top(depth)
            if factors:
                keys = self._index.keys[ranked.rows].tolist()
                ranked = ranked.scaled(np.array([factors.get(key, 1) for key in keys], np.float32))
            firsts = np.sort(np.unique(label_of(ranked.rows), return_index=True)[1])
            if len(firsts) >= count + len(factors) or len(ranked.rows) < depth:
                return ranked.take(firsts[:count])
            depth *= 4

    def _top(self, depth: int) -> Ranked:
        if self._concept is None:
            rows = top_k(self._rough, depth, above=0)
            return Ranked(rows, self._rough[rows], self._rough[rows])
        count = depth + _SPARE + depth // 4
        if self._is_approximate and count <= _DEEPEST_APPROXIMATE:
            rows = np.sort(self._shortlist(self._concept.directions[0], depth, count))
        else:
            rows = np.sort(top_k(self._rough, count, above=-np.inf))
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
        known = sum(clue.weight for clue in self._plan.clues if clue.in_space or clue.postings.size)
        share = known / sum(clue.weight for clue in self._plan.clues) if known else 1.0
        return Ranked(ranked.rows, share * ranked.scores, share * ranked.keyword)

    def _shortlist(self, direction: Array, depth: int, count: int) -> Array:
        """About `count` passages that hold the best `depth`, found without a pass over them all."""
        index, keyword = self._index, self._keyword
        wanted = count if keyword is None else _NEAR_PER_HIT * count
        near, cosines = nearest(index, direction, wanted + len(self._examples), self._allowed)
        near = near[~np.isin(near, self._examples)] if len(self._examples) else near
        if keyword is None or not len(near):
            return near

        def scores_of(rows: Array) -> Array:
            exact = index.vectors(rows) @ direction * index.inverse_norms[rows]
            scores: Array = self._balance * np.maximum(exact, 0) + keyword[rows]
            return scores

        matches = top_k(keyword, _MATCHES_PER_HIT * count, above=0)
        rows = np.union1d(near, matches[:count])
        scores = scores_of(rows)
        # No other passage is nearer than the last near one, so it needs this much from keywords.
        needed = scores[top_k(scores, depth)[-1]] - self._balance * max(cosines[-1], 0)
        more = np.setdiff1d(matches[keyword[matches] > needed], rows, assume_unique=True)
        best = top_k(np.concatenate([scores, scores_of(more)]), depth)
        chosen: Array = np.concatenate([rows, more])[best]
        return chosen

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
