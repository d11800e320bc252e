"""Picking the highest scores."""

import numpy as np

from eigentext.core.arrays import Array

_SAMPLE_STEP = 16


def top_k(scores: Array, k: int, above: float | None = None) -> Array:
    """The positions of the k highest scores, best first. Ties go to the earlier position."""
    if k >= len(scores):
        order = np.argsort(-scores, kind="stable")
        return order if above is None else order[scores[order] > above]
    if k <= 0:
        return np.zeros(0, np.intp)
    # The k-th best of a sample is a floor that spares partitioning the whole array.
    sample = scores[::_SAMPLE_STEP] if len(scores) > 8 * _SAMPLE_STEP * k else scores
    if above is not None:
        sample = sample.take(np.flatnonzero(sample > above))  # many equal scores partition slowly
    floor = above if above is not None and len(sample) < k else np.partition(sample, -k)[-k]
    better = np.flatnonzero(scores > floor)
    if len(better) > k:
        return better[top_k(scores[better], k)]
    better = better[np.argsort(-scores[better], kind="stable")]
    if floor is above:
        return better
    return np.concatenate([better, np.flatnonzero(scores == floor)[: k - len(better)]])
