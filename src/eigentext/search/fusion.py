"""A second look at the best passages of a hybrid search."""

import numpy as np

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.search.constants import Constants

_OWN_WEIGHT = 0.02  # so that a passage with no real neighbour keeps its own score


def feedback_cosines(query: Vectors, units: Vectors, scores: Array, constants: Constants) -> Array:
    """Cosines with the query once it has moved toward the best passages (Rocchio)."""
    weights = np.exp((scores / scores.max() - 1) / constants.focus)
    moved = unit_length(query + constants.feedback * (weights / weights.sum()) @ units)
    cosines: Array = np.maximum(units @ moved, 0)
    return cosines


def neighbor_scores(units: Vectors, scores: Array, constants: Constants) -> Array:
    """The mean score of each passage's nearest neighbours, since relevant ones are alike."""
    nearness = np.matvec(units, units)  # a matrix product this small would wait for BLAS's threads
    np.fill_diagonal(nearness, 0)
    floor = np.sort(nearness, axis=1)[:, -min(constants.neighbors, len(units)), None]
    nearness *= nearness >= np.maximum(floor, 0)
    weights = nearness * nearness * nearness
    np.fill_diagonal(weights, _OWN_WEIGHT)
    means: Array = weights @ scores / weights.sum(axis=1)
    return means
