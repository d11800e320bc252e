"""From a matrix of scores to an assignment of people to papers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.options import check_choice, check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Tabular
from eigentext.errors import InputError
from eigentext.linalg.topk import top_k
from eigentext.matching.fairness import Exchange
from eigentext.matching.flow import BARRED, best_pairs, first_candidates
from eigentext.matching.request import Pair, Pairs, Request, counts_of, mask_of

Method = Literal["optimal", "fair", "top-n", "n-of-2n"]
_LEVELS = 1 << 24  # the solver takes whole numbers, and a float32 tells this many apart


@dataclass(frozen=True)
class Assignment(Tabular):
    """Who reviews what, as (paper, person) indices, by paper and then best first.

    Attributes:
        total: The sum of the pairs' scores.
        alternates: Stand-ins for each paper. People with load to spare come first.
        added: The pairs that `previous` did not have, if it was given.
        removed: The pairs of `previous` that are gone.
    """

    pairs: list[Pair]
    total: float
    alternates: list[Pair]
    added: list[Pair]
    removed: list[Pair]

    def __iter__(self) -> Iterator[dict[str, int]]:
        return ({"paper": paper, "person": person} for paper, person in self.pairs)


def assign(
    scores: ArrayLike,
    per_paper: int | Sequence[int] = 3,
    max_load: int | Sequence[int] = 6,
    min_load: int | Sequence[int] = 0,
    conflicts: Pairs = (),
    *,
    forced: Pairs = (),
    previous: Pairs | None = None,
    alternates: int = 0,
    method: Method = "optimal",
    names: tuple[Sequence[str], Sequence[str]] | None = None,
) -> Assignment:
    """Give each paper its reviewers so that the total score is the highest possible.

    Args:
        scores: A row per paper and a column per person. -inf is a conflict.
        per_paper: Reviews for each paper: one number, or one per paper.
        max_load: The most papers for a person: one number, or one per person.
        min_load: The fewest, likewise.
        conflicts: (paper, person) indices that must not be paired.
        forced: Those that must be.
        previous: An assignment to repair with the fewest changes.
        alternates: How many stand-ins to name for each paper.
        method: fair gives up some of the total to raise the worst-served papers. top-n gives
            each person their `max_load` best papers, whatever that leaves uncovered. n-of-2n
            offers each twice as many to choose from, among them an optimal assignment.
        names: What errors call the papers and the people, in place of their indices.

    Raises:
        ImpossibleError: Naming the papers or people that rule out every assignment.

    Example:
        >>> assign([[0.9, 0.8], [0.7, 0.1]], per_paper=1, max_load=1).pairs
        [(0, 1), (1, 0)]
    """
    check_choice("method", method, Method)
    check_count("alternates", alternates, least=0)
    values, barred = _checked(scores)
    height, width = values.shape
    request = Request(
        *(names or ([*map(str, range(height))], [*map(str, range(width))])),
        wanted=counts_of("per_paper", per_paper, height),
        least=counts_of("min_load", min_load, width),
        most=counts_of("max_load", max_load, width),
        conflicts=mask_of("conflicts", conflicts, values.shape) | barred,
        forced=mask_of("forced", forced, values.shape),
    )
    before = None if previous is None else mask_of("previous", previous, values.shape)
    chosen = request.forced.copy()
    if method != "top-n":
        with use_threads(), progress.stage("Assigning"):
            chosen |= _solve(values, request, before, fair=method == "fair")
    if method in ("top-n", "n-of-2n"):
        offers = request.most * (1 if method == "top-n" else 2)
        for person, room in enumerate((offers - chosen.sum(axis=0)).tolist()):
            closed = chosen[:, person] | request.conflicts[:, person]
            chosen[_best(values[:, person], ~closed, room), person] = True
    return Assignment(
        pairs=_pairs(chosen, values),
        total=float(values[chosen].sum(dtype=np.float64)),
        alternates=_alternates(values, chosen, request, alternates) if alternates else [],
        added=[] if before is None else _pairs(chosen & ~before, values),
        removed=[] if before is None else _pairs(before & ~chosen, values),
    )


def _checked(scores: ArrayLike) -> tuple[Array, Array]:
    try:
        values = np.asarray(scores)
        values = values if values.dtype == np.float32 else values.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError("scores must be numbers, in rows of equal length.") from None
    if values.ndim != 2:
        raise InputError("scores must have a row per paper and a column per person.")
    barred = ~np.isfinite(values)
    if not barred.any():
        return values, barred
    for paper, person in np.argwhere(barred & (values != -np.inf))[:1]:
        raise InputError(
            f"The score of paper {paper} and person {person} is {values[paper, person]}. "
            "Give a number, or list the pair as a conflict."
        )
    return np.where(barred, 0, values), barred


def _solve(values: Array, request: Request, before: Array | None, fair: bool) -> Array:
    """The pairs to choose beside the forced ones."""
    request.check_totals()
    if not values.size:
        return request.forced
    allowed, (wanted, least, most) = request.allowed(), request.left()
    gains = _whole_numbers(values, allowed)
    forced_totals = gains.sum(axis=1, where=request.forced)
    gains[~allowed] = BARRED
    kept = np.nonzero(before & allowed) if before is not None else (np.zeros(0, int),) * 2
    # Keeping one more pair must outweigh all that a chain of exchanges could add to the total.
    bonus = _LEVELS * (min(values.shape) + 1)
    gains[kept] += bonus
    candidates = first_candidates(gains, wanted, most)
    request.make_feasible(allowed, candidates)
    chosen = best_pairs(gains, candidates, wanted, least, most)
    if fair:
        gains[kept] -= bonus
        totals = forced_totals + gains.sum(axis=1, where=chosen)
        gains[kept] = BARRED
        # Papers that get more reviews than others are compared by their mean.
        share = request.wanted.max() / np.maximum(request.wanted, 1)
        if (share != 1).any():
            gains = np.where(gains > BARRED, gains * share[:, None], BARRED).astype(np.int64)
        Exchange(gains, chosen, (totals * share).astype(np.int64), least, most).raise_the_worst()
    return chosen


def _whole_numbers(values: Array, allowed: Array) -> Array:
    """Scores on a scale where the allowed ones run from 0 to `_LEVELS`."""
    low = float(values.min(where=allowed, initial=values.max()))
    span = float(values.max(where=allowed, initial=low)) - low
    scaled = (values - low) / (span or 1) * _LEVELS
    gains: Array = np.rint(scaled.clip(-(_LEVELS**2), _LEVELS**2, out=scaled)).astype(np.int64)
    return gains


def _alternates(values: Array, chosen: Array, request: Request, count: int) -> list[Pair]:
    has_room = chosen.sum(axis=0) < request.most
    pairs = []
    for paper, row in enumerate(values):
        possible = ~(chosen[paper] | request.conflicts[paper]) & (request.most > 0)
        people = _best(row, possible & has_room, count)
        people += _best(row, possible & ~has_room, count - len(people))
        pairs += [(paper, person) for person in people]
    return pairs


def _best(scores: Array, possible: Array, count: int) -> list[int]:
    places = np.flatnonzero(possible)
    best: list[int] = places[top_k(scores[places], count)].tolist()
    return best


def _pairs(mask: Array, values: Array) -> list[Pair]:
    papers, people = np.nonzero(mask)
    order = np.lexsort((-values[papers, people], papers))
    return list(zip(papers[order].tolist(), people[order].tolist(), strict=True))
