"""Leading eigenvectors of a Gram operator, by block Lanczos with thick restarts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.gpu import beside, module_in_use, to_host
from eigentext.linalg.products import PANEL
from eigentext.linalg.tall import combine, inner_products, project_out

_MOST_RESTARTS = 200


@dataclass(frozen=True)
class Operator:
    """A symmetric, positive semi-definite matrix, known only by its products."""

    times: Callable[[Array], Array]
    size: int
    dtype: np.dtype

    @property
    def noise(self) -> float:
        """Eigenvalues below this share of the largest cannot be told from rounding."""
        return 16 * float(np.finfo(self.dtype).eps)


def leading_eigenvectors(
    operator: Operator, k: int, tolerance: float, rng: np.random.Generator, spare: int = 0
) -> Array:
    """The first k eigenvectors as columns, fewer if the rank is lower.

    Iteration stops when the root mean square of |Gv - λv| / λ is within `tolerance`. Up to
    `spare` further vectors are returned as they then stand. All are on the device in use.
    """
    width = PANEL
    while operator.size > _basis_limit(k, width) + 2 * width:
        values, vectors = _block_lanczos(operator, k, k + spare, tolerance, width, rng)
        # A block sees at most `width` copies of a repeated eigenvalue; there may be more.
        above_last = values[:k][values[:k] > values[:k].min(initial=np.inf) * (1 + 1e-4)]
        if not np.any(above_last[width - 1 :] > above_last[: 1 - width] * (1 - 1e-4)):
            return vectors
        width *= 2
    whole = operator.times(module_in_use().eye(operator.size, dtype=operator.dtype))
    values, vectors = _eigenpairs(whole.astype(np.float64), operator.noise)
    return beside(whole, vectors[:, : k + spare])


def _basis_limit(k: int, width: int) -> int:
    return max(7 * k // 2, k + 10 * width)


def _block_lanczos(
    operator: Operator, k: int, wanted: int, tolerance: float, width: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    limit = _basis_limit(k, width)
    basis = module_in_use().empty((operator.size, limit), operator.dtype)
    projected = np.zeros((limit, limit))  # basis' G basis, upper triangle
    block = module_in_use().zeros((operator.size, width), operator.dtype)
    block = _next_block(basis[:, :0], block, np.zeros((width, width)), 0, rng)
    size = coupled_from = restarts = 0
    next_check = max(14 * k // 5, k + 4 * width)  # text seldom converges sooner
    with progress.stage("Finding dimensions") as advance:
        while True:
            newest = slice(size, size + width)
            basis[:, newest] = block
            size += width
            block = operator.times(block)
            # In exact arithmetic only the latest blocks overlap the product. Removing them first
            # leaves so little that one pass over the whole basis restores orthogonality.
            nearby = project_out(basis[:, coupled_from:size], block)
            projected[:size, newest] = project_out(basis[:, :size], block)
            projected[coupled_from:size, newest] += nearby
            coupled_from = newest.start
            remainder = inner_products(block, block)
            noise = operator.noise * projected.diagonal().max()
            block = _next_block(basis[:, :size], block, remainder, noise, rng)
            advance(1)

            is_full = size + width > limit
            if size < next_check and not is_full:
                continue
            values, mixtures = _eigenpairs(projected[:size, :size], operator.noise)
            last = mixtures[newest, :k]
            squared_errors = np.sum(last * (remainder @ last), axis=0) / values[:k] ** 2
            if squared_errors.sum() <= tolerance**2 * len(last.T) or restarts == _MOST_RESTARTS:
                return values, combine(basis[:, :size], mixtures[:, :wanted])
            if is_full:
                kept = min(len(values), k + (limit - k) // 3)
                combine(basis[:, :size], mixtures[:, :kept], out=basis[:, :kept])
                projected[:] = 0
                projected[:kept, :kept] = np.diag(values[:kept])
                size, coupled_from, restarts = kept, 0, restarts + 1
            next_check = size + max(2 * width, k // 4) if not restarts else limit


def _eigenpairs(symmetric: Array, noise: float) -> tuple[Array, Array]:
    """Falling eigenvalues that stand out from rounding, and their vectors."""
    module = module_in_use()
    values, vectors = map(to_host, module.linalg.eigh(module.asarray(symmetric), UPLO="U"))
    kept = np.flatnonzero(values > noise * max(values[-1], 0))[::-1]
    return values[kept], vectors[:, kept]


def _next_block(
    basis: Array, block: Array, gram: Array, noise: float, rng: np.random.Generator
) -> Array:
    """Orthonormalise `block`, given block' block. Exhausted directions start afresh at random."""
    while True:
        squares, directions = np.linalg.eigh(gram)
        lost = squares <= max(noise**2, squares[-1] * 16 * np.finfo(block.dtype).eps)
        block = combine(block, directions / np.sqrt(np.where(lost, np.inf, squares)))
        if not lost.any() and squares[0] > max(squares[-1] / 100, (100 * noise) ** 2):
            return block
        # Dividing by a small length magnified rounding errors, so go round again.
        fresh = rng.standard_normal((len(block), lost.sum()), np.float32)
        places = module_in_use().asarray(np.flatnonzero(lost))
        block[:, places] = beside(block, fresh / np.sqrt(len(block)))
        project_out(basis, block)
        project_out(basis, block)
        gram, noise = inner_products(block, block), 0
