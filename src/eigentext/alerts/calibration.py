"""Choosing a profile's threshold from how it scores the collection and what its user has judged."""

import numpy as np

from eigentext.core.arrays import Array

LOWEST = 0.1  # unrelated texts reach this by chance
_TOP = 10
_TOWARD_TOP = 0.45
_TOWARD_EXAMPLES = 0.8
_FEW = 10  # judgments; this many weigh as much as the first estimate


def threshold_for_rate(background: Array, rate: float) -> float:
    """The threshold that about this share of the documents reach."""
    return max(float(np.quantile(background, 1 - rate)), 1e-3) if len(background) else LOWEST


def calibrated_threshold(background: Array, relevant: Array, irrelevant: Array) -> float:
    """Part of the way from a typical document's score to that of a relevant one.

    Args:
        background: The scores of a sample of the collection, whose best stand in for relevant ones.
        relevant: Those of documents judged relevant, each scored as if it had not been.
        irrelevant: Likewise.
    """
    typical, estimate = 0.0, LOWEST
    if len(background):
        typical = float(np.median(background))
        top = np.sort(background)[-min(_TOP, len(background) // 10 + 1) :].mean()
        estimate = typical + _TOWARD_TOP * (float(top) - typical)
    if len(relevant):
        from_examples = typical + _TOWARD_EXAMPLES * (float(relevant.mean()) - typical)
        estimate += (from_examples - estimate) * len(relevant) / (len(relevant) + _FEW)
    estimate = max(estimate, LOWEST)
    if len(irrelevant):
        cut = _best_cut(relevant, irrelevant, estimate)
        judged = len(relevant) + len(irrelevant)
        estimate += (cut - estimate) * judged / (judged + _FEW)
    return max(estimate, LOWEST)


def _best_cut(relevant: Array, irrelevant: Array, near: float) -> float:
    """The cut that puts the fewest judgments on the wrong side. Of equal ones, the nearest."""
    cuts = np.r_[near, relevant, irrelevant + 1e-3]
    missed = np.sort(relevant).searchsorted(cuts)
    false_alarms = len(irrelevant) - np.sort(irrelevant).searchsorted(cuts)
    return float(cuts[np.lexsort((np.abs(cuts - near), missed + false_alarms))[0]])
