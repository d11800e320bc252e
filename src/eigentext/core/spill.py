"""Arrays that stay in memory while there is room, and beyond that wait in a file.

The file has no name and only its owner can read it, so the system removes it however the process
ends. Its pages are mapped while an array is in use and let go after, which leaves the caching to
the system.
"""

import mmap
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import IO

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.resources import means, memory_budget
from eigentext.errors import StorageError

Kept = Callable[[], Sequence[Array]]  # gives the arrays back

_BUDGET_PARTS = 8
_NEVER_SPILLED = 1 << 14  # so that a query does not go to disk because a build is running
_ALWAYS_HELD = 16 << 20  # so that small jobs need not ask how much memory there is
_MOST_HELD = 512 << 20  # unless a budget is given; the system's cache is nearly as quick
_ALIGNMENT = 64


class Spill:
    """Keep all arrays first, from one thread. Any thread can then ask for them."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._mapped: mmap.mmap | None = None

    def keep(self, arrays: Sequence[Array]) -> Kept:
        size = sum(array.nbytes for array in arrays)
        if size < _NEVER_SPILLED or _has_room(_Held.total + size):
            return _Held(arrays, size)
        try:
            return self._write(arrays)
        except OSError as error:
            folder = means().spill_folder or "the folder for temporary files"
            raise StorageError(
                f"Cannot write working data to {folder}: {error.strerror}. "
                "Make room there, or raise --memory."
            ) from error

    def _write(self, arrays: Sequence[Array]) -> Kept:
        if self._file is None:
            from tempfile import TemporaryFile

            self._file = TemporaryFile(dir=means().spill_folder)  # noqa: SIM115
            weakref.finalize(self, _close, self._file)
        file, layout = self._file, []
        file.write(bytes(-file.tell() % mmap.PAGESIZE))
        start = file.tell()
        for array in arrays:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            layout.append((array.shape, array.dtype, file.tell() - start))
            file.write(np.ascontiguousarray(array).ravel().data)
        file.flush()
        self._mapped = None
        return partial(self._read, start, file.tell() - start, layout)

    def _read(
        self, start: int, size: int, layout: list[tuple[tuple[int, ...], np.dtype, int]]
    ) -> list[Array]:
        assert self._file is not None
        # Writable only because numba would compile every kernel again for read-only arrays.
        mapped = self._mapped = self._mapped or mmap.mmap(self._file.fileno(), 0)
        memory = np.frombuffer(mapped, np.uint8, size, start)
        if hasattr(mmap, "MADV_DONTNEED"):
            weakref.finalize(memory, mapped.madvise, mmap.MADV_DONTNEED, start, size)
        return [np.ndarray(shape, dtype, memory, offset) for shape, dtype, offset in layout]


class _Held:
    """Arrays in memory, counted in the process's `total` for as long as they are kept."""

    total = 0

    def __init__(self, arrays: Sequence[Array], size: int) -> None:
        self._arrays, self._size = arrays, size
        type(self).total += size

    def __call__(self) -> Sequence[Array]:
        return self._arrays

    def __del__(self) -> None:
        type(self).total -= self._size


def _has_room(size: int) -> bool:
    if means().is_private:
        return True
    if means().memory is None and not _ALWAYS_HELD < size < _MOST_HELD:
        return size <= _ALWAYS_HELD
    return size <= memory_budget() // _BUDGET_PARTS


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # what could not be written has been reported
        file.close()
