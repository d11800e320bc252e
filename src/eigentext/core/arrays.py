"""Names for the array types used throughout, and small operations on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vectors = NDArray[np.float32]


def offsets_of(lengths: Array | list[int]) -> Array:
    """Where each of several consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def row_norms(vectors: Array) -> Array:
    norms: Array = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return norms


def reciprocal(values: Array) -> Array:
    """1 / values, with 0 for 0: this is why a zero vector scores 0 and never NaN."""
    result: Array = np.divide(1, values, out=np.zeros_like(values), where=values > 0)
    return result


def unit_length(vectors: Array) -> Array:
    """Scale a vector, or each row of a matrix, to length 1. Zero stays zero."""
    scaled: Array = vectors * reciprocal(row_norms(vectors))[..., None]
    return scaled
