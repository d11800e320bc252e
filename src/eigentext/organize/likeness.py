"""How near texts are to the examples of one label: the reason to give it, or to withhold it."""

import numpy as np

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.parallel import for_each, slices
from eigentext.space.space import ROUNDING

# Set on the training part of 20 Newsgroups, to turn away about 1% of the right answers.
_FAR_FROM_CENTRE = 0.1
_NEAR_AN_EXAMPLE = 0.4


class Likeness:
    def __init__(self, examples: Vectors, breadths: Array) -> None:
        self._examples, self._scales = examples, breadths**2
        self._broad = broad = unit_length(examples * self._scales)
        total = broad.sum(axis=0)
        self._centre = unit_length(total)
        self._floor = _FAR_FROM_CENTRE * len(examples) / (len(examples) + 3)  # few show only a part
        if len(examples) > 2:
            # A narrow label can ask for more. A catch-all's examples are far from their own centre.
            with_others = np.einsum("ij,ij->i", broad, unit_length(total - broad))
            loosest = np.quantile(with_others, 0.05)
            self._floor = min(max(self._floor, loosest / 4), loosest - _FAR_FROM_CENTRE)

    def nearest(self, concepts: Vectors, n: int) -> tuple[Array, Array]:
        """For each text, the places of its n nearest examples, and their cosines."""
        return nearest_rows(concepts, self._examples, min(n, len(self._examples)))

    def admits(self, concepts: Vectors, min_similarity: float | None) -> Array:
        """A mask of the texts that are near enough to get the label."""
        if min_similarity == 0:
            return np.ones(len(concepts), bool)
        if min_similarity is not None:
            return self.nearest(concepts, 1)[1][:, 0] >= min_similarity
        broad = unit_length(concepts * self._scales)
        cosines = broad @ self._centre
        admitted: Array = (cosines >= self._floor) & (np.abs(cosines) > 10 * ROUNDING)
        nearest = nearest_rows(broad[~admitted], self._broad, 1)[1][:, 0]
        admitted[~admitted] = nearest >= _NEAR_AN_EXAMPLE
        return admitted


def nearest_rows(queries: Vectors, vectors: Vectors, n: int) -> tuple[Array, Array]:
    """For each query, the rows of its n nearest unit vectors, nearest first, and their cosines."""
    rows, best = np.empty((len(queries), n), int), np.empty((len(queries), n))

    def find(block: slice) -> None:
        cosines = queries[block] @ vectors.T
        places = np.arange(len(cosines))
        for rank in range(n):
            rows[block, rank] = found = cosines.argmax(axis=1)
            best[block, rank] = np.minimum(cosines[places, found], 1)
            cosines[places, found] = -np.inf

    for_each(find, slices(len(queries), 256))
    return rows, best
