"""The truncated SVD of any SciPy sparse matrix."""

from typing import Any, Self

import numpy as np
import scipy.sparse

from eigentext.core.arrays import Array
from eigentext.core.options import check_count, check_share
from eigentext.core.parallel import use_threads
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.errors import InputError, warn
from eigentext.linalg.products import times
from eigentext.linalg.svd import decompose


class SVD(tuple[Array, Array, Array]):
    """Unpacks as `u, s, vt`. `error` is the root mean square of |A'u - sv| / s."""

    error: float

    def __new__(cls, u: Array, s: Array, vt: Array, error: float) -> Self:
        result = super().__new__(cls, (u, s, vt))
        result.error = error
        return result

    def __getnewargs__(self) -> tuple[Any, ...]:
        return *self, self.error


def truncated_svd(
    matrix: Any, k: int, *, tolerance: float = 1e-4, seed: int = 0, threads: int | None = None
) -> SVD:
    """The k largest singular values of a sparse matrix, with their vectors.

    Args:
        matrix: Any real SciPy sparse matrix or array, of shape (m, n).
        k: How many dimensions. Above the matrix's rank it is lowered, with a warning.
        tolerance: Iterate until `error` is at most this. A singular value is off by about the
            square of its error, relative to its size.
        seed: The same input and seed give the same result, signs included.
        threads: The most threads to use.

    Returns:
        `u` (m, k), `s` (k, falling) and `vt` (k, n), in float32 for float32 input and otherwise
        in float64. The result's `error` attribute is the error reached.

    Example:
        >>> import scipy.sparse
        >>> u, s, vt = truncated_svd(scipy.sparse.diags_array([1.0, 3.0, 2.0]), 2)
        >>> s.tolist()
        [3.0, 2.0]
    """
    check_count("k", k)
    check_share("tolerance", tolerance)
    rows = checked_rows(matrix)
    dtype = np.float32 if rows.dtype == np.float32 else np.float64
    # Squaring the matrix must not overflow or underflow; a power of two scales without rounding.
    scale = 2.0 ** np.frexp(np.abs(rows.data, dtype=np.float64).max(initial=0))[1]
    with use_threads(threads):
        # A steep spectrum hides its small values in float32's rounding.
        for precision in dict.fromkeys([dtype, np.float64]):
            values = (rows.data / scale).astype(precision, copy=False)
            shard = Shard(rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), values)
            sharded = SparseMatrix(shard.split(), rows.shape[1])
            v, s, error = decompose(sharded, k, tolerance, seed)
            if error <= tolerance and len(s) == min(k, *rows.shape):
                break
        rank = int(np.sum(s > 16 * np.finfo(dtype).eps * s.max(initial=0)))
        v, s = np.ascontiguousarray(v[:, :rank]), s[:rank]
        u = times(sharded, v)
        u /= s
    if rank < k:
        warn(f"Lowered k from {k} to {rank}, the rank of the matrix.")
    if error > tolerance:
        warn(f"The SVD stopped at an error of {error:.1e}, above the tolerance of {tolerance:.1e}.")
    return SVD(
        u.astype(dtype, copy=False), (s * scale).astype(dtype), v.T.astype(dtype, copy=False), error
    )


def checked_rows(matrix: Any) -> Any:
    if np.ndim(matrix) != 2 or np.iscomplexobj(matrix):
        raise InputError("Expected a real matrix of two dimensions.")
    rows = scipy.sparse.csr_array(matrix)
    rows.check_format()  # the kernels do not check bounds
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    if not np.isfinite(rows.data).all():
        raise InputError("The matrix holds NaN or infinity.")
    return rows
