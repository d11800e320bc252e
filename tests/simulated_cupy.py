"""A stand-in for the few parts of CuPy in use, which computes with NumPy and SciPy.

Like CuPy it refuses to mix its arrays with NumPy's or to convert them unasked. So it shows that
data is moved where it must be, and nothing about CUDA itself.
"""

import operator
from types import SimpleNamespace

import numpy as np
import scipy.sparse

products = []  # the kind of each one made


class OnCard:
    def __init__(self, array):
        self._array = array

    def get(self):
        return self._array.copy()

    def __array__(self, *args, **keywords):
        raise TypeError("Implicit conversion to a NumPy array is not allowed.")

    def __array_ufunc__(self, *args, **keywords):
        raise TypeError("Unsupported type <class 'numpy.ndarray'>")

    def __getattr__(self, name):
        if name in ("shape", "dtype", "size", "ndim", "T"):
            return _wrapped(getattr(self._array, name))
        if name in ("astype", "ravel", "reshape", "max", "min"):
            return _on_card(getattr(self._array, name))
        raise AttributeError(name)

    def __len__(self):
        return len(self._array)

    def __matmul__(self, other):
        products.append("dense")
        return OnCard(self._array @ _bare(other))


class SparseOnCard:
    def __init__(self, arrays, shape=None):
        if shape:
            assert [array.dtype for array in arrays[1:]] == [np.int32] * 2
            arrays = scipy.sparse.csr_matrix(_bare(arrays), shape)
        self._matrix = arrays

    @property
    def T(self):
        return SparseOnCard(self._matrix.T)

    def tocsr(self):
        return SparseOnCard(self._matrix.tocsr())

    def sum_duplicates(self):
        self._matrix.sum_duplicates()

    def __matmul__(self, dense):
        products.append("sparse")
        return OnCard(np.asfortranarray(self._matrix @ _bare(dense)))  # as cuSPARSE leaves it


def _bare(value):
    if isinstance(value, np.ndarray):
        raise TypeError("Unsupported type <class 'numpy.ndarray'>")
    if isinstance(value, tuple | list):
        return type(value)(map(_bare, value))
    return value._array if isinstance(value, OnCard) else value


def _wrapped(value):
    return OnCard(value) if isinstance(value, np.ndarray) else value


def _on_card(function):
    return lambda *args, **keywords: _wrapped(function(*_bare(args), **keywords))


def _eigh(matrix, UPLO="L"):
    return tuple(map(OnCard, np.linalg.eigh(_bare(matrix), UPLO)))


for _name in ("getitem", "setitem", "add", "iadd", "isub", "imul"):
    setattr(OnCard, f"__{_name}__", _on_card(getattr(operator, _name)))

_SAME = "empty", "zeros", "eye", "concatenate", "ascontiguousarray", "asfortranarray"
MODULES = {
    "cupy": SimpleNamespace(
        **{name: _on_card(getattr(np, name)) for name in _SAME},
        asarray=lambda array: array if isinstance(array, OnCard) else OnCard(np.array(array)),
        linalg=SimpleNamespace(eigh=_eigh),
        cuda=SimpleNamespace(runtime=SimpleNamespace(getDeviceCount=lambda: 1)),
    ),
    "cupyx.scipy.sparse": SimpleNamespace(csr_matrix=SparseOnCard),
}
