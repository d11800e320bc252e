"""Scoring candidate settings on a collection's texts, in memory."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, Protocol

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.collection.indexing import Counted, count_passages, stored_texts
from eigentext.core.arrays import Array
from eigentext.evaluate.judged import Judged
from eigentext.evaluate.retrieval import ndcg_by_query
from eigentext.evaluate.words import Pair, reciprocal_ranks
from eigentext.search.clues import bags_of
from eigentext.search.constants import Constants
from eigentext.search.plan import Plan
from eigentext.search.ranking import Ranking
from eigentext.search.searching import first_passes
from eigentext.space.settings import Settings
from eigentext.space.space import Space
from eigentext.space.training import train_model
from eigentext.store.index import Index
from eigentext.text.analysis import Analysis
from eigentext.text.counting import count_terms

Scorer = Callable[[int, Constants], Array]  # from dimensions and constants to a score per item


class Goal(Protocol):
    """What is tuned for. Its items are queries or pairs."""

    measure: str
    items: int
    needed_ids: set[str]

    def scorer(self, space: Space, index: Callable[[], Index], ids: dict[int, str]) -> Scorer: ...


class SearchGoal:
    measure = "nDCG@10"

    def __init__(self, judged: Judged) -> None:
        self._judged = judged
        self.items = len(judged.queries)
        self.needed_ids = {
            id for grades in judged.grades.values() for id, grade in grades.items() if grade > 0
        }

    def scorer(self, space: Space, index: Callable[[], Index], ids: dict[int, str]) -> Scorer:
        built, (queries, grades) = index(), self._judged
        plans = [
            Plan.of_bag(built, bag)
            for bag in bags_of(built, count_terms(queries.values(), space.settings))
        ]

        def score(dims: int, constants: Constants) -> Array:
            concepts = [plan.concept(np.ones(dims, np.float32)) for plan in plans]
            run = {}
            for name, plan, concept, cosines in zip(
                queries, plans, concepts, first_passes(built, concepts), strict=True
            ):
                best = Ranking(plan, "hybrid", concept, constants, None, cosines).best(
                    10, built.keys.take
                )
                run[name] = [(ids[key], 0.0) for key in built.keys[best.rows].tolist()]
            return np.array(ndcg_by_query(grades, run))

        return score


class PairGoal:
    measure = "MRR"

    def __init__(self, pairs: list[Pair]) -> None:
        self._pairs = pairs
        self.items = len(pairs)
        self.needed_ids: set[str] = set()

    def scorer(self, space: Space, index: Callable[[], Index], ids: dict[int, str]) -> Scorer:
        return lambda dims, _: reciprocal_ranks(space, self._pairs, dims)


class Bench:
    """A collection's texts, or a sample that has every relevant document, ready for trials."""

    def __init__(self, docs: Collection, goal: Goal, sample: int) -> None:
        self._goal = goal
        with docs.store.snapshot() as (catalogue, index):
            self._ids = dict(zip(index.live_keys.tolist(), catalogue.ids(), strict=True))
        self._split = index.manifest.split
        shuffled = np.random.default_rng(0).permutation(index.live_keys).tolist()
        needed = {key for key, id in self._ids.items() if id in goal.needed_ids}
        others = [key for key in shuffled if key not in needed]
        chosen = needed.union(others[: max(sample - len(needed), sample // 2)])
        self._texts = [
            text
            for text in stored_texts(docs.store, 0, index.manifest.next_key)
            if text[0] in chosen
        ]
        self.documents = len(self._texts)
        self._counted: dict[Any, Counted] = {}

    def train(self, settings: Settings) -> tuple[int, Scorer]:
        """The number of dimensions found, and a way to score any leading part of them."""
        analysis = Analysis(
            **{name: asdict(settings)[name] for name in Analysis.__dataclass_fields__}
        )
        if analysis not in self._counted:
            self._counted[analysis] = count_passages(self._texts, settings, self._split)
        counted = self._counted[analysis]
        space = Space(train_model(counted.counts, settings)[0])
        return space.dims, self._goal.scorer(space, lambda: counted.in_memory(space), self._ids)

    def as_it_is(self, index: Index) -> Scorer:
        return self._goal.scorer(index.space, lambda: index, self._ids)
