"""What an assignment must satisfy, checked, and why that is impossible if it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentext.core.arrays import Array
from eigentext.errors import InputError, plural, some_of
from eigentext.matching.flow import find_shortage

Pair = tuple[int, int]
Pairs = Iterable[Sequence[int]]
_NAMED = 10


class ImpossibleError(InputError):
    """No assignment meets the request. `papers` and `people` are the indices at fault."""

    def __init__(self, message: str, papers: Iterable[int] = (), people: Iterable[int] = ()):
        super().__init__(message)
        self.papers, self.people = list(map(int, papers)), list(map(int, people))


@dataclass(frozen=True)
class Request:
    """Counts per paper and person, and masks of pairs.

    Attributes:
        wanted: The reviews that each paper needs.
        least: Each person's minimum load.
        most: Each person's maximum load.
    """

    papers: Sequence[str]
    people: Sequence[str]
    wanted: Array
    least: Array
    most: Array
    conflicts: Array
    forced: Array

    def __post_init__(self) -> None:
        for person in np.flatnonzero(self.least > self.most)[:1]:
            raise ImpossibleError(
                f"Reviewer {self.people[person]} has a minimum load of {self.least[person]}, "
                f"above the maximum of {self.most[person]}.",
                people=[person],
            )
        if len(both := np.argwhere(self.forced & self.conflicts)):
            pairs = [f"paper {self.papers[i]} with reviewer {self.people[j]}" for i, j in both]
            raise ImpossibleError(f"Both forced and in conflict: {some_of(pairs)}.", *both.T)
        if len(over := np.flatnonzero(self.forced.sum(axis=1) > self.wanted)):
            raise ImpossibleError(
                f"More reviewers are forced on {self._papers(over)} than are wanted.", over
            )
        if len(over := np.flatnonzero(self.forced.sum(axis=0) > self.most)):
            raise ImpossibleError(
                f"More papers are forced on {self._people(over)} than the maximum load.", (), over
            )

    def left(self) -> tuple[Array, Array, Array]:
        """`wanted`, `least` and `most`, less what the forced pairs account for."""
        loads = self.forced.sum(axis=0)
        wanted = self.wanted - self.forced.sum(axis=1)
        return wanted, np.maximum(self.least - loads, 0), self.most - loads

    def allowed(self) -> Array:
        """The pairs that there is a choice about."""
        wanted, _, most = self.left()
        allowed: Array = ~(self.conflicts | self.forced) & (wanted > 0)[:, None] & (most > 0)
        return allowed

    def check_totals(self) -> None:
        needed, available = int(self.wanted.sum()), int(self.most.sum())
        if needed > available:
            raise ImpossibleError(
                f"{plural(needed, 'review')} needed, {available:,} available from "
                f"{plural(len(self.people), 'reviewer')}. Raise the maximum load, add reviewers, "
                "or ask for fewer reviews per paper."
            )
        if (least := int(self.least.sum())) > needed:
            raise ImpossibleError(
                f"The minimum loads add up to {least:,}, but the papers need only "
                f"{plural(needed, 'review')}. Lower the minimum load."
            )

    def make_feasible(self, allowed: Array, candidates: Array) -> None:
        """Widen `candidates` until they hold a solution, or name what rules every one out.

        If all papers can be served, and all minimum loads met, then both can be at once
        (Mendelsohn and Dulmage).
        """
        wanted, least, most = self.left()
        if len(short := np.flatnonzero(allowed.sum(axis=1) < wanted)):
            rest = f" So it is with {self._papers(short[1:])}." if len(short) > 1 else ""
            raise ImpossibleError(
                f"{self._too_few_for(short[0], allowed)}{rest} Add reviewers or lift a conflict.",
                short,
                np.flatnonzero(self.conflicts[short].any(axis=0)),
            )
        if shortage := find_shortage(allowed, candidates, wanted, most):
            papers, people, needed, available = shortage
            raise ImpossibleError(
                f"{plural(needed, 'review')} needed for {self._papers(papers)}, but conflicts and "
                f"loads leave {available:,} available, from {self._people(people)}. "
                "Raise their loads, add reviewers or lift a conflict.",
                papers,
                people,
            )
        if least.any() and (shortage := find_shortage(allowed.T, candidates.T, least, wanted)):
            people, papers, needed, available = shortage
            raise ImpossibleError(
                f"The minimum load calls for {plural(needed, 'review')} from {self._people(people)}"
                f", but conflicts and forced pairs leave {available:,}, of {self._papers(papers)}. "
                "Lower the minimum load or lift a conflict.",
                papers,
                people,
            )

    def _too_few_for(self, paper: int, allowed: Array) -> str:
        possible = allowed[paper] | self.forced[paper]
        conflicts = np.flatnonzero(self.conflicts[paper])
        full = np.flatnonzero(~possible & ~self.conflicts[paper])
        causes = [f"it conflicts with {self._people(conflicts)}"] * bool(len(conflicts))
        causes += [f"no load is left for {self._people(full)}"] * bool(len(full))
        return (
            f"Paper {self.papers[paper]} needs {plural(self.wanted[paper], 'reviewer')} but can "
            f"have only {possible.sum()} of the {len(self.people):,}"
            f"{': ' if causes else ''}{', and '.join(causes)}."
        )

    def _papers(self, indices: Array) -> str:
        return _named("paper", self.papers, indices)

    def _people(self, indices: Array) -> str:
        return _named("reviewer", self.people, indices)


def _named(noun: str, names: Sequence[str], indices: Array) -> str:
    if not len(indices):
        return f"no {noun}"
    return f"{noun}{'s' * (len(indices) > 1)} {some_of([names[i] for i in indices], _NAMED)}"


def counts_of(name: str, value: Any, size: int, ceiling: int = 1 << 31) -> Array:
    """One whole number for all, or one each, as an array."""
    counts = np.asarray(value)
    is_whole = counts.dtype.kind in "iuf" and (counts == np.floor(counts)).all()
    if not is_whole or counts.shape not in ((), (size,)) or (counts < 0).any():
        raise InputError(
            f"{name} must be a whole number, 0 or more, or a list of {size:,} of them, "
            f"not {str(value)[:40]}."
        )
    return np.broadcast_to(np.minimum(counts.astype(float), ceiling), size).astype(np.int64)


def mask_of(name: str, pairs: Pairs, shape: tuple[int, ...]) -> Array:
    """(paper, person) indices as a mask. A mask is taken as it is."""
    if isinstance(pairs, np.ndarray) and pairs.dtype == bool and pairs.shape == shape:
        return pairs.copy()
    mask = np.zeros(shape, bool)
    for pair in pairs:
        try:
            paper, person = pair
            if min(paper, person) < 0 or isinstance(paper, bool | np.bool_):
                raise IndexError
            mask[paper, person] = True
        except (TypeError, ValueError, IndexError):
            raise InputError(
                f"{name} holds (paper, person) indices below {shape}, not {pair!r}."
            ) from None
    return mask
