"""Spherical k-means that starts from many small clusters, merged by Ward's criterion.

That start finds far better optima on text than random centres do, and the merges also show how
many clusters there are.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array, Vectors, reciprocal, row_norms, unit_length
from eigentext.core.gpu import dot_products
from eigentext.core.parallel import ordered_map, slices

_SAMPLE_PER_CLUSTER = 600
_LARGEST_SAMPLE = 50_000
_BLOCK = 4096
_SUBJECT_AXES = 10  # among few texts, further axes tell conversations apart and not subjects


class Partition(NamedTuple):
    """Each row's cluster, and each cluster's sum."""

    labels: Array
    sums: Vectors


def centred(vectors: Vectors) -> Vectors:
    """Directions, less most of the one that all have in common."""
    moved: Vectors = vectors - np.float32(0.75) * vectors.mean(axis=0)
    moved *= reciprocal(row_norms(moved))[:, None]
    return moved


def partition(vectors: Vectors, k: int, restarts: int) -> Array:
    """Each unit vector's cluster, of k. Copies can make them fewer."""
    rows = sample_rows(len(vectors), min(_SAMPLE_PER_CLUSTER * k, _LARGEST_SAMPLE))
    vectors = _focused(vectors, k)
    sample = vectors[rows]

    def attempt(seed: int) -> Partition:
        start = small_clusters(sample, min(3 * k, k + 200), seed)
        groups = next(groups for groups in merges(start) if len(np.unique(groups)) <= k)
        sums = np.zeros_like(start.sums)
        np.add.at(sums, groups, start.sums)
        return lloyd(sample, sums[np.unique(groups)], 15)

    best = max(ordered_map(attempt, range(restarts)), key=lambda found: row_norms(found.sums).sum())
    return (best if len(sample) == len(vectors) else lloyd(vectors, best.sums, 3)).labels


def natural_number(vectors: Vectors, most: int) -> int:
    """The number of clusters, up to `most`, that best keeps texts with their nearest neighbours.

    That is the one with the highest modularity (Newman and Girvan) in the graph of neighbours.
    """
    sample = _focused(vectors, _SUBJECT_AXES)[sample_rows(len(vectors), 100 * most)]
    start = small_clusters(sample, 2 * most, 0)
    cosines = sample @ sample.T
    np.fill_diagonal(cosines, 0)
    place = max(len(sample) - round(1.5 * len(sample) ** 0.5), 0)
    cosines *= cosines >= np.maximum(np.partition(cosines, place, axis=1)[:, place, None], 0.01)
    members = np.eye(len(start.sums), dtype=np.float32)[start.labels]
    links = members.T @ cosines @ members
    links /= max(links.sum(), 1e-9)
    resolution = 0.8 + 0.7 * _largeness(len(vectors))  # a large collection merits finer clusters
    surplus = links - resolution * np.outer(links.sum(axis=1), links.sum(axis=0))
    modularities = [surplus[groups[:, None] == groups].sum() for groups in merges(start)][::-1]
    # A cluster more has to add something.
    return int(np.argmax(modularities[:most] - 0.001 * np.arange(len(modularities[:most])))) + 1


def small_clusters(vectors: Vectors, count: int, seed: int) -> Partition:
    return lloyd(vectors, spread_centres(vectors, count, seed), 6)


def _focused(vectors: Vectors, k: int) -> Vectors:
    """Play down all but the first k principal axes. With few texts, the others are mostly noise."""
    if not (power := 1 - _largeness(len(vectors))):
        return vectors
    variances, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    floor = max(variances[-min(k + 1, len(variances))], 1e-4 * variances[-1])
    transform = (axes * np.clip(variances / floor, 0.01, 1) ** power).astype(np.float32)
    return unit_length(vectors @ transform)


def _largeness(count: int) -> float:
    """0 for a few hundred texts, rising to 1 for several thousand."""
    return float(np.interp(np.log(count), np.log([500, 5000]), [0, 1]))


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
    labels = np.full(len(vectors), -1)
    sums = np.zeros_like(centres)
    for _ in range(rounds):
        directions = unit_length(centres).T

        def assign(block: slice, directions: Vectors = directions) -> tuple[Vectors, int]:
            best = dot_products(vectors[block], directions.T).argmax(axis=1)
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
    return Partition(labels, sums[filled])


def merges(start: Partition) -> Iterator[Array]:
    """Ward's method: the group of each cluster, before the first merge and after each."""
    sums, sizes = start.sums.astype(np.float64), np.bincount(start.labels).astype(float)
    products, groups = sums @ sums.T, np.arange(len(sums))
    numbers = groups.copy()

    def costs_of(one: int) -> Array:
        """What a merge with each other group would add to the sum of squared errors."""
        squares = products.diagonal()
        joined = (squares[one] + squares + 2 * products[one]) / (sizes[one] + sizes)
        costs = squares[one] / sizes[one] + squares / sizes - joined
        return np.where((groups == numbers) & (numbers != one), costs, np.inf)

    costs = np.array([costs_of(one) for one in range(len(sums))])
    yield groups
    for _ in range(len(sums) - 1):
        one, other = divmod(int(costs.argmin()), len(sums))
        sums[one] += sums[other]
        sizes[one] += sizes[other]
        groups = np.where(groups == other, one, groups)
        products[one] = products[:, one] = sums @ sums[one]
        costs[other] = costs[:, other] = np.inf
        costs[one] = costs[:, one] = costs_of(one)
        yield groups
