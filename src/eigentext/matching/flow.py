"""Optimal assignment as min-cost flow, on only as many of the possible pairs as it takes.

The solver starts from each side's best few pairs. Its solution implies a price for each person,
and any other pair that is a bargain at those prices is added for another round. When there is
none, the solution is optimal among all pairs.
"""

from typing import Any, NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.extras import import_extra
from eigentext.core.parallel import ordered_map, slices

BARRED = -(1 << 60)  # the gain of a pair that is not allowed
_SPARE_CANDIDATES = 12
_BLOCK_ROWS = 256


class Shortage(NamedTuple):
    """Rows that together need more than all the columns open to them can give."""

    rows: Array
    columns: Array
    needed: int
    available: int


def first_candidates(gains: Array, wanted: Array, most: Array) -> Array:
    """A mask of the best pairs of each paper and of each person."""
    candidates = np.zeros(gains.shape, bool)
    usual_load = min(int(most.max()), 2 * int(wanted.sum()) // len(most) + 1)
    mark_best(candidates, gains, int(wanted.max()) + _SPARE_CANDIDATES, BARRED)
    mark_best(candidates.T, gains.T, usual_load + _SPARE_CANDIDATES, BARRED)
    return candidates


def mark_best(marks: Array, values: Array, count: int, floor: float) -> int:
    """Mark each row's `count` highest values that are above `floor`, and say how many that is."""
    count = min(count, values.shape[1])

    def mark(block: slice) -> int:
        # Each block starts at another column, so that ties do not all go to the same few.
        shift = block.start * values.shape[1] // len(values)
        turned = np.roll(np.ascontiguousarray(values[block]), -shift, axis=1)
        best = np.argpartition(turned, -count)[:, -count:]
        rows, places = np.nonzero(np.take_along_axis(turned, best, axis=1) > floor)
        marks[block][rows, (best[rows, places] + shift) % values.shape[1]] = True
        return len(rows)

    return sum(ordered_map(mark, slices(len(values), _BLOCK_ROWS)))


def find_shortage(allowed: Array, candidates: Array, need: Array, have: Array) -> Shortage | None:
    """Widen `candidates` until every row can get what it needs, or else say which cannot."""
    height, width = allowed.shape
    source, sink = height + width, height + width + 1
    random, count = np.random.default_rng(0), 4
    while True:
        rows, columns = np.nonzero(candidates)
        flow = _or_tools("max_flow").SimpleMaxFlow()
        flow.add_arcs_with_capacity(
            np.r_[rows, np.full(height, source), np.arange(width) + height],
            np.r_[columns + height, np.arange(height), np.full(width, sink)],
            np.r_[np.ones(len(rows), np.int64), need, have],
        )
        flow.solve(source, sink)
        if (missing := int(need.sum()) - flow.optimal_flow()) == 0:
            return None
        reached = np.zeros(sink + 1, bool)
        reached[flow.get_source_side_min_cut()] = True
        short, full = np.flatnonzero(reached[:height]), reached[height:source]
        untried = allowed[short] & ~candidates[short] & ~full
        if not untried.any():
            needed = int(need[short].sum())
            open_to_them = np.flatnonzero(allowed[short].any(axis=0))
            return Shortage(short, open_to_them, needed, needed - missing)
        added = np.zeros_like(untried)
        mark_best(added, untried * (1 + random.random(untried.shape, np.float32)), count, 0)
        candidates[short] |= added
        count *= 2


def best_pairs(gains: Array, candidates: Array, wanted: Array, least: Array, most: Array) -> Array:
    """A mask of the pairs with the highest total gain. `candidates` must hold some solution."""
    count = _SPARE_CANDIDATES // 2
    while True:
        papers, people = np.nonzero(candidates)
        own_gains = gains[papers, people]
        taken = _min_cost_flow(papers, people, own_gains, wanted, least, most)
        prices, profits = _prices(papers, people, own_gains, taken, len(wanted), least, most)
        bargains = gains - prices
        bargains -= profits[:, None]
        bargains[papers, people] = 0
        if not mark_best(candidates, bargains, count, 0):
            chosen = np.zeros_like(candidates)
            chosen[papers[taken], people[taken]] = True
            return chosen
        mark_best(candidates.T, bargains.T, count, 0)
        count += count // 2


def _min_cost_flow(
    papers: Array, people: Array, gains: Array, wanted: Array, least: Array, most: Array
) -> Array:
    """Each person keeps their least load, and passes any more on to a sink."""
    sink = len(wanted) + len(most)
    flow = _or_tools("min_cost_flow").SimpleMinCostFlow()
    arcs = flow.add_arcs_with_capacity_and_unit_cost(
        np.r_[papers, np.arange(len(wanted), sink)],
        np.r_[people + len(wanted), np.full(len(most), sink)],
        np.r_[np.ones(len(papers), np.int64), most - least],
        np.r_[-gains, np.zeros(len(most), np.int64)],
    )
    flow.set_nodes_supplies(np.arange(sink + 1), np.r_[wanted, -least, least.sum() - wanted.sum()])
    if (status := flow.solve()) != flow.OPTIMAL:
        raise RuntimeError(f"OR-Tools could not solve a feasible flow: {status}")
    taken: Array = flow.flows(arcs[: len(papers)]) > 0
    return taken


def _prices(
    papers: Array, people: Array, gains: Array, taken: Array, height: int, least: Array, most: Array
) -> tuple[Array, Array]:
    """The flow's dual, by Bellman-Ford: prices at which no paper would rather have another person.

    Also returns what each paper's worst choice is worth to it at those prices.
    """
    loads = np.bincount(people[taken], minlength=len(most))
    held, passed = ((papers[mask], people[mask], gains[mask]) for mask in (taken, ~taken))
    prices = np.zeros(len(most), np.int64)
    while True:
        before, profits = prices.copy(), np.full(height, -BARRED)
        np.minimum.at(profits, held[0], held[2] - prices[held[1]])
        np.maximum.at(prices, passed[1], passed[2] - profits[passed[0]])
        # Whoever could do less is worth at least as much as anybody who could do more.
        np.maximum(prices, prices[loads < most].max(initial=0), out=prices, where=loads > least)
        if np.array_equal(prices, before):
            return prices, profits


def _or_tools(module: str) -> Any:
    return import_extra(f"ortools.graph.python.{module}", "match")
