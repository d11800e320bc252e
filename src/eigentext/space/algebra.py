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


def tensor_product(left: Array, right: Array) -> Array:
    """left ⊗ right, a (dims, dims) matrix. Given rows, it is the sum over each pair of them."""
    product: Array = np.atleast_2d(left).T @ np.atleast_2d(right)
    return product


def tensor_inner_product(first: Array, second: Array) -> float:
    """For a ⊗ b and c ⊗ d, this is (a · c)(b · d)."""
    return float(np.vdot(first, second))


def convolve(left: Array, right: Array) -> Array:
    """Circular convolution: the tensor product summed along its diagonals, to the size of a vector.

    Example:
        >>> convolve(np.array([1.0, 2, 3]), np.array([0.0, 1, 0])).round(6).tolist()
        [3.0, 1.0, 2.0]
    """
    return np.fft.irfft(np.fft.rfft(left) * np.fft.rfft(right), left.shape[-1])


def correlate(known: Array, bound: Array) -> Array:
    """Roughly the x of `bound = convolve(known, x)`, even if other pairs were added (Plate)."""
    return np.fft.irfft(np.fft.rfft(known).conj() * np.fft.rfft(bound), known.shape[-1])


def deconvolve(known: Array, bound: Array) -> Array:
    """Exactly that x, as far as `known` has kept it. Noise in `bound` is magnified."""
    spectrum = np.fft.rfft(known)
    power = np.abs(spectrum) ** 2
    power[power <= _ROUNDING**2 * power.max(axis=-1, keepdims=True)] = np.inf
    return np.fft.irfft(spectrum.conj() * np.fft.rfft(bound) / power, known.shape[-1])


def _remainder(vectors: Array, basis: Array) -> Array:
    rest = vectors - vectors @ basis.T @ basis
    rest -= rest @ basis.T @ basis  # the second pass removes what rounding left of the first
    is_left = row_norms(rest) > _ROUNDING * row_norms(vectors)
    return np.where(is_left[..., None], rest, 0.0)
