"""A map of a collection: each document as a point, near those most like it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core import options as option_tools
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.kernel import Kernel
from eigentext.core.parallel import use_threads
from eigentext.core.records import Tabular
from eigentext.errors import InputError
from eigentext.linalg.kmeans import centred, sample_rows
from eigentext.organize.features import stored_features
from eigentext.organize.likeness import nearest_rows
from eigentext.organize.selection import select
from eigentext.search.filters import Where

_NEIGHBORS = 10
_EPOCHS = 120
_REPELLED = 4  # random points for each neighbour
_MOST = 20_000


@dataclass(frozen=True, eq=False)
class DocumentMap(Tabular):
    """Coordinates from 0 to 1 for `ids`, which are all or a sample of `total` documents."""

    ids: list[str]
    x: Array
    y: Array
    total: int
    _vectors: Vectors

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for id, x, y in zip(self.ids, self.x.tolist(), self.y.tolist(), strict=True):
            yield {"id": id, "x": x, "y": y}

    def place(self, vectors: Vectors) -> Array:
        """An (x, y) row for each other vector, such as that of a hit outside the sample."""
        if not len(self.ids) or not len(vectors):
            return np.full((len(vectors), 2), 0.5)
        nearest = nearest_rows(unit_length(vectors), self._vectors, min(5, len(self.ids)))[0]
        points = np.column_stack([self.x, self.y])[nearest]
        # A mean would fall between islands, so take the neighbour that is closest to the others.
        spreads = np.linalg.norm(points[:, :, None] - points[:, None], axis=3).sum(axis=2)
        placed: Array = points[np.arange(len(points)), spreads.argmin(axis=1)]
        return placed


def document_map(
    docs: Collection,
    n: int = 5000,
    *,
    ids: Iterable[str] | None = None,
    where: Where | None = None,
) -> DocumentMap:
    """Lay out at most n documents, always the same way. Those with no known word are left off.

    Only nearness means anything: the axes do not, and nor do long distances.
    """
    option_tools.check_count("n", n)
    if n > _MOST:
        raise InputError(
            f"A map takes at most {_MOST:,} documents. Larger collections are sampled."
        )
    with docs.store.snapshot() as (catalogue, index):
        names, keys = select(catalogue, index, ids, where)
    rows = np.arange(len(keys))[sample_rows(len(keys), n)]
    vectors = unit_length(index.document_vectors(keys[rows]))
    rows, vectors = rows[vectors.any(axis=1)], vectors[vectors.any(axis=1)]
    with use_threads(), progress.stage("Drawing the map"):
        x, y = lay_out(stored_features(index, keys[rows]).subjects()).T
    return DocumentMap([names[row] for row in rows], x, y, len(names), vectors)


def lay_out(vectors: Vectors) -> Array:
    """From the first two principal components, pull neighbours together and push others apart."""
    count = len(vectors)
    if count < 2:
        return np.full((count, 2), 0.5)
    rng = np.random.default_rng(0)
    spread = centred(vectors)
    neighbors = nearest_rows(spread, spread, min(_NEIGHBORS, count // 3 + 1) + 1)[0]
    spread -= spread.mean(axis=0)
    points = rng.normal(0, 0.1, (count, 2))
    axes = np.linalg.eigh(spread.T @ spread)[1][:, :-3:-1]
    start = spread @ axes
    points[:, : axes.shape[1]] += 3 * start / max(start.std(), 1e-3)
    others = rng.integers(count, size=neighbors.size * _REPELLED + _EPOCHS)
    _settle.sized(_EPOCHS * len(others))(points, neighbors, others)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    scaled: Array = np.clip(points / np.ptp(points, axis=0).max() + 0.5, 0, 1)
    return scaled


@Kernel
def _settle(points: Array, neighbors: Array, others: Array) -> None:
    """UMAP's stochastic gradient descent, with a Cauchy kernel and edges of equal weight."""
    for epoch in range(_EPOCHS):
        rate, drawn = 1 - epoch / _EPOCHS, epoch
        for rank in range(neighbors.shape[1]):
            for point in range(len(points)):
                near = neighbors[point, rank]
                x, y = points[point, 0], points[point, 1]
                dx, dy = x - points[near, 0], y - points[near, 1]
                pull = rate / (1 + dx * dx + dy * dy)
                points[near, 0] += pull * dx
                points[near, 1] += pull * dy
                step_x, step_y = -pull * dx, -pull * dy
                for other in others[drawn : drawn + _REPELLED]:
                    dx, dy = x - points[other, 0], y - points[other, 1]
                    square = dx * dx + dy * dy
                    push = rate / ((0.05 + square) * (1 + square))
                    step_x += push * dx
                    step_y += push * dy
                points[point, 0] += step_x
                points[point, 1] += step_y
                drawn += _REPELLED
