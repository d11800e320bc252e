"""Arrays on the GPU. CuPy mirrors NumPy, so code that asks here for its module runs on either."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.extras import import_extra
from eigentext.core.resources import means
from eigentext.errors import EigentextError, InputError

T = TypeVar("T")

_FEWEST_STEPS = 1e7  # a smaller product is done before its parts have reached the card
_copies: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()


def cupy() -> Any:
    return import_module("cupy")


def check_gpu() -> None:
    needs = "--device cuda needs an NVIDIA GPU."
    try:
        cards = import_extra("cupy", "gpu").cuda.runtime.getDeviceCount()
    except EigentextError as error:
        raise InputError(f"{needs} {error}") from None
    except (ImportError, RuntimeError) as error:  # CuPy without CUDA, or CUDA without a card
        cards, needs = 0, f"{needs} CuPy says: {str(error).strip().partition(chr(10))[0]}."
    if not cards:
        raise InputError(f"{needs} None was found. Check with `nvidia-smi`, or leave it out.")


def module_in_use() -> Any:
    return cupy() if means().on_gpu else np


def module_of(array: Array) -> Any:
    return np if isinstance(array, np.ndarray) else cupy()


def to_host(array: Any) -> Array:
    on_host: Array = array if isinstance(array, np.ndarray) else array.get()
    return on_host


def beside(other: Array, array: Array) -> Array:
    """`array`, contiguous, in the memory that `other` is in and of its type."""
    module = module_of(other)
    moved = to_host(array) if module is np else module.asarray(array)
    contiguous: Array = module.ascontiguousarray(moved, other.dtype)
    return contiguous


def resident(owner: object, upload: Callable[[Any], T]) -> T:
    """What `upload(cupy)` puts on the card, kept there for as long as `owner` lives."""
    if owner not in _copies:
        _copies[owner] = upload(cupy())
    copy: T = _copies[owner]
    return copy


def dot_products(left: Array, right: Array, out: Array | None = None) -> Array:
    """left @ right.T on the device in use: the cosines, if the rows have length 1.

    Either may be on the card already. The result is not.
    """
    is_small = left.size * len(right) < _FEWEST_STEPS or not means().on_gpu
    if is_small and module_of(left) is module_of(right) is np:
        product: Array = np.matmul(left, right.T, out=out)
        return product
    product = to_host(cupy().asarray(left) @ cupy().asarray(right).T)
    if out is None:
        return product
    out[...] = product
    return out
