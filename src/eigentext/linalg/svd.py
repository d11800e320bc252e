"""The truncated singular value decomposition A ≈ U S V' of a sharded sparse matrix."""

from functools import partial
from typing import NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.gpu import module_of, to_host
from eigentext.core.sparse import SparseMatrix
from eigentext.linalg.lanczos import Operator, leading_eigenvectors
from eigentext.linalg.products import PANEL, gram, projected_gram, times
from eigentext.linalg.tall import combine, combine_in_place, fix_signs, inner_products
from eigentext.linalg.topk import top_k

_DENSE_WORK = 1e8  # LAPACK does this many steps in less time than the kernels take to load
_HEAVY_COLUMNS_PER_DIMENSION = 45
_FEWEST_HEAVY_COLUMNS = 10_000
_TIGHTEST_FOR_SHORTCUT = 0.015
_SOLVER_SHARE = 0.7  # of the tolerance; the rest is for rounding and for columns left out


class Factors(NamedTuple):
    """The leading singular values and right singular vectors.

    Attributes:
        vectors: V, with orthonormal columns. U is A V / S.
        values: S, falling.
        error: The root mean square of |A'u - sv| / s over the dimensions, on the whole matrix.
    """

    vectors: Array
    values: Array
    error: float


def decompose(matrix: SparseMatrix, k: int, tolerance: float, seed: int) -> Factors:
    """Find k dimensions, or as many as the rank allows, to an error within `tolerance`."""
    shorter = min(matrix.height, matrix.width)
    k = min(k, shorter)
    if matrix.height * matrix.width * shorter <= _DENSE_WORK or not matrix.entries:
        return _by_lapack(matrix, k)
    rng = np.random.default_rng(seed)
    heavy = max(_HEAVY_COLUMNS_PER_DIMENSION * k, _FEWEST_HEAVY_COLUMNS)
    if shorter > 2 * heavy and tolerance >= _TIGHTEST_FOR_SHORTCUT:
        span = _from_heavy_columns(matrix, heavy, k, _SOLVER_SHARE * tolerance, rng)
        for _ in range(2):
            with progress.stage("Placing rare terms"):
                span = gram(matrix, span, out=span)
            span, values, error = _rayleigh_ritz(matrix, span, k, rng)
            if len(values) < k or error > 2 * tolerance:
                break
            if error <= tolerance:
                return Factors(to_host(span), values, error)
        del span
    side = matrix.transposed() if matrix.height < matrix.width else matrix
    span = leading_eigenvectors(_gram_of(side), k, _SOLVER_SHARE * tolerance, rng)
    if side is not matrix:
        span = times(side, span)
    span, values, error = _rayleigh_ritz(matrix, span, k, rng)
    return Factors(to_host(span), values, error)


def _gram_of(matrix: SparseMatrix) -> Operator:
    return Operator(partial(gram, matrix), matrix.width, matrix.dtype)


def _by_lapack(matrix: SparseMatrix, k: int) -> Factors:
    dense = matrix.to_dense()
    left, values, right = np.linalg.svd(dense, full_matrices=False)
    noise = 16 * np.finfo(matrix.dtype).eps * values.max(initial=0)
    k = min(k, int(np.sum(values > noise)))
    residuals = dense.T @ left[:, :k] / values[:k] - right[:k].T
    vectors = np.ascontiguousarray(right[:k].T, matrix.dtype)
    if k:
        fix_signs(vectors)
    return Factors(vectors, values[:k], float(np.linalg.norm(residuals) / np.sqrt(max(k, 1))))


def _from_heavy_columns(
    matrix: SparseMatrix, count: int, k: int, tolerance: float, rng: np.random.Generator
) -> Array:
    """Solve on the columns with most weight, leaving zeros for a whole product to fill in.

    Text has a long tail of rare terms. They hardly move the leading dimensions, yet keeping a
    basis orthogonal over them would cost more than all the sparse products.
    """
    heavy = np.sort(top_k(matrix.column_sums(np.square), count))
    operator = _gram_of(matrix.select_columns(heavy))
    vectors = leading_eigenvectors(operator, k, tolerance, rng, spare=-k % PANEL)
    del operator
    module = module_of(vectors)
    span: Array = module.zeros((matrix.width, vectors.shape[1]), matrix.dtype)
    span[module.asarray(heavy)] = vectors
    return span


def _rayleigh_ritz(matrix: SparseMatrix, span: Array, k: int, rng: np.random.Generator) -> Factors:
    """The best k orthonormal vectors within the columns of `span`, which is overwritten."""
    if not span.size:
        return Factors(span, np.zeros(0), 0.0)
    with progress.stage("Ordering dimensions"):
        overlaps = inner_products(span, span)
        scales = overlaps.diagonal() ** -0.5
        squares, directions = np.linalg.eigh(overlaps * np.outer(scales, scales))
        independent = squares > 1e-3
        orthonormal = scales[:, None] * directions[:, independent] / np.sqrt(squares[independent])
        energy = projected_gram(matrix, span)
        squares, directions = np.linalg.eigh(orthonormal.T @ energy @ orthonormal)
        leading = np.flatnonzero(squares > _gram_of(matrix).noise * squares[-1])[::-1][:k]
        vectors = combine_in_place(span, orthonormal @ directions[:, leading])
        fix_signs(vectors)
        error = _residual_error(matrix, vectors, squares[leading], rng)
    return Factors(vectors, np.sqrt(squares[leading]), error)


def _residual_error(
    matrix: SparseMatrix, vectors: Array, squares: Array, rng: np.random.Generator
) -> float:
    """Measure `Factors.error` with one panel: exactly if k fits, else on random mixtures."""
    k = len(squares)
    probes = np.eye(k) if k <= PANEL else rng.choice([-1, 1], (k, PANEL)) / np.sqrt(PANEL)
    residuals = combine(vectors, probes / squares[:, None])
    gram(matrix, residuals, out=residuals)
    residuals -= combine(vectors, probes)
    return float(np.sqrt(np.trace(inner_products(residuals, residuals)) / k))
