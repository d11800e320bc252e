"""A query as geometry: a direction, a subspace, or several of which all or any must be near."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from eigentext.core.arrays import Array, Vectors, row_norms, unit_length
from eigentext.space.algebra import negate, orthonormal_basis


@dataclass(frozen=True)
class Concept:
    """A leaf is the span of its `directions`, which are orthonormal rows. Others have `parts`."""

    directions: Vectors
    parts: tuple["Concept", ...] = ()
    needs: Literal["all", "any"] = "all"

    @classmethod
    def toward(cls, vector: Vectors) -> "Concept":
        return cls(unit_length(vector)[None])

    @classmethod
    def all_of(cls, parts: list["Concept"]) -> "Concept":
        return parts[0] if len(parts) == 1 else cls(_stacked(parts), tuple(parts), "all")

    @classmethod
    def any_of(cls, parts: list["Concept"]) -> "Concept":
        """Their span, as in Widdows's quantum disjunction, if they are all leaves."""
        if any(part.parts for part in parts):
            return cls(_stacked(parts), tuple(parts), "any")
        basis = orthonormal_basis(_stacked(parts))
        return cls(basis) if len(basis) > 1 else cls.toward(_stacked(parts).sum(axis=0))

    def without(self, unwanted: Vectors) -> "Concept":
        """Made orthogonal to the rows of `unwanted`."""
        if not self.parts:
            return self.any_of([self.toward(row) for row in negate(self.directions, unwanted)])
        parts = [part.without(unwanted) for part in self.parts]
        return Concept(_stacked(parts), tuple(parts), self.needs)

    @property
    def is_direction(self) -> bool:
        return len(self.directions) == 1

    def nearness(self, cosines: Array) -> Array:
        """Scores, from a row per candidate of its cosines with each of `directions`."""
        if not self.parts:
            return cosines[:, 0] if self.is_direction else row_norms(cosines)
        bounds = np.cumsum([len(part.directions) for part in self.parts])[:-1]
        columns = np.split(cosines, bounds, axis=1)
        scores = [part.nearness(own) for part, own in zip(self.parts, columns, strict=True)]
        combined: Array = np.min(scores, axis=0) if self.needs == "all" else np.max(scores, axis=0)
        return combined

    def of_units(self, units: Vectors) -> Array:
        """Scores for candidates that are rows of length 1."""
        return self.nearness(units @ self.directions.T)


def _stacked(parts: list[Concept]) -> Vectors:
    return np.concatenate([part.directions for part in parts])
