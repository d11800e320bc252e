"""The algebra of meanings: negation, disjunction, and products that bind vectors into relations.

It follows Widdows and Ferraro (2008). Every function takes plain arrays: a vector has the shape
(dims,), and several vectors are the rows of a matrix.
"""

from collections.abc import Sequence

import numpy as np

from eigentext.core.arrays import Array, row_norms, unit_length

Rows = Array | Sequence[Array]

# What is left of a float32 vector below this share of its length is rounding, not direction.
_ROUNDING = 1e-5


def orthonormal_basis(vectors: Rows) -> Array:
    """Orthogonal rows of length 1 with the span of `vectors`, by Gram-Schmidt in their order.

    A vector that is zero, or that the earlier ones already span, adds no row.

    Example:
        >>> orthonormal_basis(np.array([[2.0, 0], [4, 0], [1, 1]])).tolist()
        [[1.0, 0.0], [0.0, 1.0]]
    """
    rows = np.asarray(vectors)
    basis = np.zeros((0, rows.shape[-1]))
    for row in rows.astype(np.float64):
        if (rest := _remainder(row, basis)).any():
            basis = np.vstack([basis, unit_length(rest)])
    return basis.astype(np.result_type(rows, np.float32))


def negate(vector: Array, unwanted: Rows) -> Array:
    """`vector` NOT (a OR b OR ...): the part of it that is orthogonal to every unwanted vector.

    The result is not rescaled, and is exactly zero if nothing is left. `vector` may be many rows.

    Example:
        >>> negate(np.array([3.0, 4]), [np.array([1.0, 0])]).tolist()
        [0.0, 4.0]
    """
    if not len(unwanted):
        return vector
    basis = orthonormal_basis(np.asarray(unwanted, np.float64))
    return _remainder(vector.astype(np.float64), basis).astype(np.result_type(vector, np.float32))


def disjunction(candidates: Array, alternatives: Rows) -> Array:
    """How well each candidate fits a OR b OR ...: its cosine with the subspace that they span.

    A subspace has no direction, so the score runs from 0 to 1.

    Example:
        >>> disjunction(np.array([[3.0, 4, 0], [0, 0, 1]]), np.eye(3)[:2]).tolist()
        [1.0, 0.0]
    """
    basis = orthonormal_basis(alternatives).reshape(-1, candidates.shape[-1])
    lengths = row_norms(candidates)
    cosines: Array = row_norms(candidates @ basis.T) / np.where(lengths > 0, lengths, 1)
    return cosines.clip(max=1)


def _remainder(vectors: Array, basis: Array) -> Array:
    rest = vectors - vectors @ basis.T @ basis
    rest -= rest @ basis.T @ basis  # the second pass removes what rounding left of the first
    is_left = row_norms(rest) > _ROUNDING * row_norms(vectors)
    return np.where(is_left[..., None], rest, 0.0)
