"""How well two sets of marks agree."""

from dataclasses import dataclass

import numpy as np

from eigentext.core.arrays import Array, reciprocal
from eigentext.grading.scale import Scale

FEWEST_TO_TRUST = 20
_RESAMPLES = 400
_USUAL_BAR = 0.7  # the kappa that testing programmes ask of a scoring engine


@dataclass(frozen=True, slots=True)
class Agreement:
    """How well the teacher's marks are predicted, each from all the others.

    Attributes:
        essays: How many graded essays there are.
        kappa: Quadratic weighted kappa: 1 is perfect and 0 is chance.
        low: The lower end of its 90% interval.
        high: The upper end.
        exact: The share of marks that are the same, if the scale has steps.
        adjacent: The share within one step.
        error: The mean difference, in marks.
        trusted: Whether the essays are enough and kappa reaches 0.7.
    """

    essays: int
    kappa: float
    low: float
    high: float
    exact: float | None
    adjacent: float | None
    error: float
    trusted: bool

    def __str__(self) -> str:
        figures = (
            f"Cross-validated on {self.essays:,} graded essays: kappa {self.kappa:.2f} "
            f"({self.low:.2f} to {self.high:.2f}), off by {self.error:.2g} on average"
        )
        if self.exact is not None:
            figures += f", the same mark for {self.exact:.0%}"
        if self.essays < FEWEST_TO_TRUST:
            return f"{figures}. The evidence is too thin: grade at least {FEWEST_TO_TRUST}."
        if not self.trusted:
            return f"{figures}. That is below {_USUAL_BAR}: check each mark, or grade more."
        return f"{figures}. Two trained raters agree at about 0.75."


def quadratic_kappa(first: Array, second: Array) -> Array:
    """Cohen's kappa with quadratic weights, over the last axis.

    >>> float(quadratic_kappa(np.array([1, 2, 3, 3]), np.array([1, 2, 3, 2])))
    0.8
    """
    chance = first.var(-1) + second.var(-1) + (first.mean(-1) - second.mean(-1)) ** 2
    observed = ((first - second) ** 2).mean(-1)
    return np.asarray((chance - observed) * reciprocal(np.asarray(chance)))


def agreement(teacher: Array, predicted: Array, scale: Scale) -> Agreement:
    draws = np.random.default_rng(0).integers(len(teacher), size=(_RESAMPLES, len(teacher)))
    low, high = np.quantile(quadratic_kappa(teacher[draws], predicted[draws]), [0.05, 0.95])
    kappa, gaps = float(quadratic_kappa(teacher, predicted)), np.abs(teacher - predicted)
    return Agreement(
        essays=len(teacher),
        kappa=kappa,
        low=float(low),
        high=float(high),
        exact=float(np.mean(gaps < scale.step / 2)) if scale.step else None,
        adjacent=float(np.mean(gaps < 1.5 * scale.step)) if scale.step else None,
        error=float(gaps.mean()),
        trusted=len(teacher) >= FEWEST_TO_TRUST and kappa >= _USUAL_BAR,
    )
