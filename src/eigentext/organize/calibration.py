"""From a classifier's scores to probabilities, fitted on examples that it was not trained on."""

from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.parallel import ordered_map
from eigentext.organize.features import Features
from eigentext.organize.linear import train

_FOLDS = 5
_USUAL_SLOPE = 4.0  # stands in for evidence where there are too few examples to give any
_PRIOR_STRENGTH = 0.25


class Calibration(NamedTuple):
    """A softmax over labels that exclude each other, or else Platt's sigmoid for each."""

    exclusive: bool
    slope: float = _USUAL_SLOPE
    shift: float = 0.0

    def probabilities(self, scores: Array) -> Array:
        logits = self.slope * scores.astype(np.float64) + self.shift
        totals = (
            np.logaddexp.reduce(logits, axis=1, keepdims=True)
            if self.exclusive
            else np.logaddexp(logits, 0)
        )
        probabilities: Array = np.exp(logits - totals)
        return probabilities


def calibrate(scores: Array, targets: Array, exclusive: bool) -> Calibration:
    """Newton's method on the log loss."""
    if exclusive:  # a label's only example cannot be right when it is held out
        fair = targets @ targets.sum(axis=0) > 1
        scores, targets = scores[fair], targets[fair]
    scores = scores.astype(np.float64)
    start = np.array([_USUAL_SLOPE, 0])
    values = np.array([1.0, 0])  # from a low slope the steps do not overshoot
    for _ in range(30):
        chances = Calibration(exclusive, *values).probabilities(scores)
        errors = chances - targets
        gradient = np.array([np.vdot(errors, scores), errors.sum()])
        if exclusive:
            means = (chances * scores).sum(axis=1)
            hessian = np.diag([np.vdot(chances, scores**2) - means @ means, 1])
        else:
            spread = chances * (1 - chances)
            mixed = np.vdot(spread, scores)
            hessian = np.array([[np.vdot(spread, scores**2), mixed], [mixed, spread.sum()]])
        gradient += _PRIOR_STRENGTH * (values - start)
        step = np.linalg.solve(hessian + _PRIOR_STRENGTH * np.eye(2), gradient)
        values -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 0.01:
            break
    return Calibration(exclusive, max(float(values[0]), 0.01), float(values[1]))


def held_out_scores(
    features: Features, targets: Array, exclusive: bool, trusted: Array, enough: int | None
) -> Array:
    """Each example's scores from machines trained on the `trusted` examples of the other folds.

    It stops at the fold that brings the examples to `enough`, and leaves NaN for the rest.
    """
    order = np.lexsort([np.random.default_rng(0).random(len(targets)), targets.argmax(axis=1)])
    folds = np.empty(len(order), int)
    folds[order] = np.arange(len(order)) % _FOLDS

    def score(fold: int) -> Array:
        held, rest = features[folds == fold], trusted & (folds != fold)
        if not rest.any() or not len(held):
            return np.zeros((len(held), targets.shape[1]), np.float32)
        return train(features[rest], targets[rest], exclusive).scores(held)

    scores = np.full(targets.shape, np.nan, np.float32)
    needed = min(_FOLDS, -(-_FOLDS * (enough or len(targets)) // len(targets)))
    for fold, part in enumerate(ordered_map(score, range(needed))):
        scores[folds == fold] = part
    return scores
