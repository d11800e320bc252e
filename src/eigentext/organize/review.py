"""Finding all the relevant documents while reading few: continuous active learning."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Self

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core import options as option_tools
from eigentext.core.arrays import Array
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.errors import InputError, NotFoundError, plural
from eigentext.linalg.topk import top_k
from eigentext.organize.annotating import (
    Annotation,
    annotations,
    checked_note,
    record,
    who_and_when,
)
from eigentext.organize.recall import Recall, estimate_recall
from eigentext.organize.saving import REVIEWS, check_names
from eigentext.organize.selection import select, titles
from eigentext.search.filters import Condition, Where, parse_where
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index

_POOLS = "review pools"  # for each review, the ids that were unread at the draw, in random order
_WORDS = {True: "relevant", False: "irrelevant", None: "undecided"}
RECENT = 50


@dataclass(frozen=True)
class Candidate:
    """A document to read. A higher score is likelier relevant. One from the sample has none."""

    id: str
    title: str
    score: float | None


@dataclass(frozen=True)
class ReviewStatus:
    """How far a review has come.

    Attributes:
        recent: How many of the last 50 decisions were relevant. It falls as the review dries up.
        sample_left: How many documents of the random sample are undecided.
    """

    name: str
    query: str
    documents: int
    decided: int
    relevant: int
    recent: int
    sample_left: int


class Review:
    """A search for every document on a subject, which learns from each decision.

    All its state is in the collection, so several people can share it and resume it. Decisions are
    also a field under the review's name, with the values "relevant" and "irrelevant".
    """

    def __init__(self, docs: Collection, name: str) -> None:
        """Open a review that was started earlier."""
        if name not in (names := list(docs.saved(REVIEWS))):
            hint = option_tools.did_you_mean(name, names) if names else ""
            raise NotFoundError(f"There is no review {name!r}.{hint or ' Start it with a query.'}")
        self.docs, self.name = docs, name

    @classmethod
    def start(
        cls, docs: Collection, name: str, query: str = "", *, where: Where | None = None
    ) -> Self:
        """Begin a review of all documents, or of those that pass `where`.

        The query describes what is sought. Without one, documents come at random until one is
        relevant.
        """
        conditions = parse_where(where)
        with docs.store.snapshot() as (catalogue, index):
            select(catalogue, index, None, conditions)  # type: ignore[arg-type]
            if query.strip():
                index.space.known_vectors([query])
        with docs.store.changing() as catalogue:
            if catalogue.saved_value(REVIEWS, name):
                raise InputError(f"The review {name!r} has begun already. Choose another name.")
            check_names(catalogue, name, replacing=False)
            state = {"query": query.strip(), "where": [*map(list, conditions)], "sample": []}
            docs.saved(REVIEWS).write(catalogue.sql, {name: state}, replace_all=False)
        return cls(docs, name)

    def next(self, n: int = 1, *, skip: Iterable[str] = ()) -> Records[Candidate]:
        """The n undecided documents likeliest to be relevant. An unfinished sample comes first.

        `skip` holds ids to pass over, such as those that somebody else is reading.
        """
        option_tools.check_count("n", n)
        decisions, state = self.decisions(), self._state()
        with self.docs.store.snapshot() as (catalogue, index):
            ids, keys = self._scope(catalogue, index)
            decided = {v.key: decisions[id] for id, v in catalogue.versions(decisions).items()}
        waiting = set(ids).difference(decisions, skip)
        chosen: dict[str, float | None] = dict.fromkeys(
            [id for id in state["sample"] if id in waiting][:n]
        )
        waiting.difference_update(chosen)
        if waiting and len(chosen) < n:
            from eigentext.organize.relevance import relevance

            rows = np.flatnonzero([id in waiting for id in ids])
            with use_threads():
                scores = relevance(index, state["query"], decided, keys[rows])
            for place in top_k(scores, n - len(chosen)):
                chosen[ids[rows[place]]] = float(scores[place])
        names = titles(self.docs, chosen)
        return Records(
            Candidate(id, names[id], score) for id, score in chosen.items() if id in names
        )

    def decide(
        self, id: str, relevant: bool | None, *, by: str | None = None, note: str | None = None
    ) -> None:
        """Record a decision, in place of any earlier one. None takes it back."""
        self.decide_many({id: relevant}, by=by, notes=None if note is None else {id: note})

    def decide_many(
        self,
        decisions: Mapping[str, bool | None],
        *,
        by: str | None = None,
        notes: Mapping[str, str] | None = None,
    ) -> None:
        """Record several decisions, all or nothing."""
        if wrong := [value for value in decisions.values() if value not in (True, False, None)]:
            raise InputError(f"A decision is True, False or None, not {wrong[0]!r}.")
        stamp = who_and_when(by)
        entries = [
            Annotation(str(id), "decide", _WORDS[value], *stamp, self.name)
            for id, value in decisions.items()
        ]
        values = {e.id: None if e.value == _WORDS[None] else e.value for e in entries}
        entries += [
            Annotation(str(id), "note", checked_note(text), *stamp, self.name)
            for id, text in (notes or {}).items()
        ]
        with self.docs.store.changing() as catalogue:
            record(self.docs, catalogue, entries)
            self.docs.saved_field(self.name).write(catalogue.sql, values, replace_all=False)

    def decisions(self) -> dict[str, bool]:
        """Whether each decided document is relevant, in the order of deciding."""
        values = self.docs.saved_field(self.name).to_dict()
        return {id: value == _WORDS[True] for id, value in values.items() if value}

    def history(self, ids: Iterable[str] | None = None) -> Records[Annotation]:
        """Every decision and its notes, with who and when, changed ones included."""
        return Records(entry for entry in annotations(self.docs, ids) if entry.review == self.name)

    def status(self) -> ReviewStatus:
        ids, state = self._ids(), self._state()
        decided = {id: value for id, value in self.decisions().items() if id in ids}
        values = list(decided.values())
        left = sum(id in ids and id not in decided for id in state["sample"])
        recent = sum(values[-RECENT:])
        return ReviewStatus(
            self.name, state["query"], len(ids), len(values), sum(values), recent, left
        )

    def sample(self, size: int = 400, *, more: bool = False, seed: int | None = None) -> list[str]:
        """Draw undecided documents at random, for `recall`. `next` then serves them first.

        With `more`, the last sample grows by `size`. Otherwise a new one takes its place.
        """
        option_tools.check_count("size", size)
        state = self._state()
        if more and state["sample"]:
            pool, size = self.docs.saved(_POOLS)[self.name], size + len(state["sample"])
        else:
            decided = self.decisions()
            unread = [id for id in self._ids() if id not in decided]
            pool = [unread[row] for row in np.random.default_rng(seed).permutation(len(unread))]
        state["sample"] = pool[:size]
        with self.docs.store.changing() as catalogue:
            self.docs.saved(_POOLS).write(catalogue.sql, {self.name: pool}, replace_all=False)
            self.docs.saved(REVIEWS).write(catalogue.sql, {self.name: state}, replace_all=False)
        return list(pool[:size])

    def recall(self, confidence: float = 0.95) -> Recall:
        """The share of the relevant documents that has been found, from the last sample."""
        if not isinstance(confidence, float) or not 0.5 <= confidence < 1:
            raise InputError(f"confidence must be from 0.5 to below 1, not {confidence!r}.")
        ids, drawn = self._ids(), set(self._state()["sample"])
        decided = {id: value for id, value in self.decisions().items() if id in ids}
        found, unread = sum(decided.values()), ids.keys() - decided.keys()
        pool = [id for id in self.docs.saved(_POOLS).get(self.name, ()) if id in ids]
        if not unread:
            return Recall(1.0, 1.0, 1.0, confidence, found, 0, 0, 0)
        if not drawn:
            raise InputError(
                "Recall is estimated from a random sample. Draw one with --sample 400."
            )
        if newer := unread.difference(pool):
            raise InputError(
                f"The sample says nothing of {plural(len(newer), 'undecided document')} that "
                "joined the review later. Decide those, or draw a new sample."
            )
        # Only an unbroken run is random: a reader may skip the hard ones, and ranking finds others.
        sample = [decided[id] for id in takewhile(lambda id: id in drawn and id in decided, pool)]
        if not sample:
            raise InputError("Decide the sample's documents first, in the order that they come.")
        known = found - sum(decided.get(id, False) for id in pool)
        return estimate_recall(
            found, known, len(pool), len(sample), sum(sample), len(unread), confidence
        )

    def _state(self) -> dict[str, Any]:
        state: dict[str, Any] = self.docs.saved(REVIEWS)[self.name]
        return state

    def _ids(self) -> dict[str, None]:
        with self.docs.store.snapshot() as (catalogue, index):
            return dict.fromkeys(self._scope(catalogue, index)[0])

    def _scope(self, catalogue: Catalogue, index: Index) -> tuple[list[str], Array]:
        conditions: list[Any] = [
            Condition(name, equal and tuple(equal), negated, tuple(map(tuple, bounds)))
            for name, equal, negated, bounds in self._state()["where"]
        ]
        return select(catalogue, index, None, conditions, may_be_empty=True)


def reviews(docs: Collection) -> Records[ReviewStatus]:
    """Every review of a collection."""
    return Records(Review(docs, name).status() for name in docs.saved(REVIEWS))
