"""Spherical k-means that starts from many small clusters, merged by Ward's criterion.

That start finds far better optima on text than random centres do, and the merges also show how
many clusters there are.
"""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, Vectors, row_norms, unit_length
from eigentext.core.parallel import ordered_map, slices

MOST_AUTO = 30
_SAMPLE_PER_CLUSTER = 600
_BLOCK = 4096


class Partition(NamedTuple):
    """Each row's cluster and its cosine with that cluster's centre, and each cluster's sum."""

    labels: Array
    cosines: Array
    sums: Vectors


def centred(vectors: Vectors, share: float) -> Vectors:
    """Directions, less some of the one that all have in common."""
    moved: Vectors = vectors - np.float32(share) * vectors.mean(axis=0)
    return unit_length(moved)


def partition(vectors: Vectors, k: int | None, restarts: int, most: int = MOST_AUTO) -> Partition:
    """Split unit vectors into k clusters, or up to `most`. Copies can make them fewer than k."""
    sample = vectors[sample_rows(len(vectors), _SAMPLE_PER_CLUSTER * (k or most))]
    small = min(len(sample), min(3 * k, k + 200) if k else 2 * most)

    def start(seed: int) -> Partition:
        return lloyd(sample, spread_centres(sample, small, seed), 6)

    starts = list(ordered_map(start, range(restarts)))
    k = k or round(np.median([_natural_number(start, most) for start in starts]))

    def finish(start: Partition) -> Partition:
        return lloyd(sample, _merged(start, k)[0], 15)

    best = max(ordered_map(finish, starts), key=lambda found: row_norms(found.sums).sum())
    return best if len(sample) == len(vectors) else lloyd(vectors, best.sums, 3)


def sample_rows(count: int, most: int) -> Array | slice:
    if count <= most:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def spread_centres(vectors: Vectors, count: int, seed: int) -> Vectors:
    """Seeds by k-means++, which gives small, distant groups a centre too."""
    rng = np.random.default_rng(seed)
    pool = vectors[rng.permutation(len(vectors))[: 20 * count]]
    chosen: list[int] = []
    distances = np.ones(len(pool))
    while len(chosen) < count and distances.max() > 1e-5:
        weights = np.cumsum(np.where(distances > 1e-5, distances, 0))
        chosen.append(int(weights.searchsorted(rng.random() * weights[-1], side="right")))
        distances = np.minimum(distances, 1 - pool @ pool[chosen[-1]])
    return pool[chosen]


def lloyd(vectors: Vectors, centres: Vectors, rounds: int) -> Partition:
    """Lloyd's algorithm. Only the rows that move are summed again. Empty clusters are dropped."""
    labels, cosines = np.full(len(vectors), -1), np.zeros(len(vectors), np.float32)
    sums = np.zeros_like(centres)
    for _ in range(rounds):
        directions = unit_length(centres).T

        def assign(block: slice, directions: Vectors = directions) -> tuple[Vectors, int]:
            scores = vectors[block] @ directions
            best = scores.argmax(axis=1)
            cosines[block] = scores[np.arange(len(best)), best]
            moved = np.flatnonzero(best != labels[block])
            changes = np.zeros((directions.shape[1] + 1, len(moved)), np.float32)
            changes[labels[block][moved], np.arange(len(moved))] = -1
            changes[best[moved], np.arange(len(moved))] = 1
            labels[block] = best
            return changes[:-1] @ vectors[block][moved], len(moved)

        changes, moved = zip(*ordered_map(assign, slices(len(vectors), _BLOCK)), strict=True)
        sums += sum(changes)
        centres = sums * (np.bincount(labels, minlength=len(sums)) > 0)[:, None]
        if sum(moved) <= len(vectors) // 1000:
            break
    filled, labels = np.unique(labels, return_inverse=True)
    return Partition(labels, cosines, sums[filled])


def _merged(start: Partition, k: int) -> tuple[Vectors, list[float]]:
    """Merge down to k sums, and give what each merge added to the sum of squared errors."""
    sums, sizes = start.sums.astype(np.float64), np.bincount(start.labels).astype(float)
    products, alive, losses = sums @ sums.T, np.ones(len(sums), bool), []

    def costs_of(one: int) -> Array:
        squares = products.diagonal() / sizes
        joined = (products[one, one] + products.diagonal() + 2 * products[one]) / (
            sizes[one] + sizes
        )
        return np.where(
            alive & (np.arange(len(sums)) != one), squares[one] + squares - joined, np.inf
        )

    costs = np.array([costs_of(one) for one in range(len(sums))])
    for _ in range(len(sums) - k):
        one, other = divmod(int(costs.argmin()), len(sums))
        losses.append(float(costs[one, other]))
        sums[one], sizes[one], alive[other] = sums[one] + sums[other], sizes[one] + sizes[other], 0
        products[one] = products[:, one] = sums @ sums[one]
        costs[other] = costs[:, other] = np.inf
        costs[one] = costs[:, one] = costs_of(one)
    return sums[alive].astype(np.float32), losses


def _natural_number(start: Partition, most: int) -> int:
    """The k at which one more cluster would explain less than half of what the average one does.

    What a split explains by chance alone is taken off first, or few texts would seem to have many.
    """
    gains = np.array(_merged(start, 1)[1][::-1])
    if not len(gains) or gains[0] < 1e-3:
        return 1
    chance = np.median(gains[len(gains) // 2 :]) if len(gains) > 3 else 0
    most = max(2, min(most, len(start.labels) // 2))
    explained = np.cumsum(gains - chance)[: most - 1]
    return int(np.argmax(explained / np.sqrt(np.arange(len(explained)) + 2))) + 2
