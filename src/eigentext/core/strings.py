"""Many short strings in plain arrays, usable straight from a mapped file."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np

from eigentext.core.arrays import Array

_NEWLINE = 10
_AT_ONCE = 1 << 16  # strings; a lexicon of millions would not fit in memory as Python's objects


class Strings:
    """A list of strings, none with a line break, stored as UTF-8 lines."""

    def __init__(self, lines: Array, offsets: Array) -> None:
        self.lines = lines
        self.offsets = offsets

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        return cls.from_lines(np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8))

    @classmethod
    def from_lines(cls, lines: Array) -> Self:
        return cls(lines, np.concatenate([[0], np.flatnonzero(lines == _NEWLINE) + 1]))

    @classmethod
    def from_arrays(cls, name: str, arrays: Mapping[str, Array]) -> Self:
        return cls(arrays[f"{name}.lines"], arrays[f"{name}.offsets"])

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.lines": self.lines, f"{name}.offsets": self.offsets}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.encoded(index).decode()

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.decode().split("\n")[:-1] for block in self.blocks())

    def blocks(self) -> Iterator[bytes]:
        """The lines, many to a block."""
        for first in range(0, len(self), _AT_ONCE):
            last = min(first + _AT_ONCE, len(self))
            yield self.lines[self.offsets[first] : self.offsets[last]].tobytes()

    def encoded(self, index: int) -> bytes:
        return self.lines[self.offsets[index] : self.offsets[index + 1] - 1].tobytes()

    def take(self, indices: Array) -> "Strings":
        starts = self.offsets[indices]
        lengths = self.offsets[indices + 1] - starts
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        lines = np.empty(offsets[-1], np.uint8)
        for first in range(0, len(starts), _AT_ONCE):
            own = slice(first, min(first + _AT_ONCE, len(starts)))
            start, stop = offsets[own.start], offsets[own.stop]
            places = np.repeat(starts[own] - offsets[own], lengths[own]) + np.arange(start, stop)
            lines[start:stop] = self.lines[places]
        return Strings(lines, offsets)


class StringIndex:
    """Finds the positions of distinct strings without reading them all."""

    def __init__(self, strings: Strings, hashes: Array | None = None) -> None:
        self.strings = strings
        if hashes is not None:
            self.hashes = hashes

    @classmethod
    def from_arrays(cls, name: str, arrays: Mapping[str, Array]) -> Self:
        return cls(Strings.from_arrays(name, arrays), arrays[f"{name}.hashes"])

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {**self.strings.to_arrays(name), f"{name}.hashes": self.hashes}

    def __len__(self) -> int:
        return len(self.strings)

    @cached_property
    def hashes(self) -> Array:
        """Sorted; each item is a string's CRC-32 in the high half and its position in the low."""
        encoded = chain.from_iterable(block.split(b"\n")[:-1] for block in self.strings.blocks())
        hashes = np.fromiter(map(zlib.crc32, encoded), np.uint64, len(self))
        hashes <<= np.uint64(32)
        hashes |= np.arange(len(self), dtype=np.uint32)
        hashes.sort()
        return hashes

    def find(self, string: str) -> int:
        """The position of `string`, or -1."""
        encoded = string.encode()
        crc, hashes = zlib.crc32(encoded), self.hashes
        for place in range(hashes.searchsorted(np.uint64(crc << 32)), len(hashes)):
            other, position = divmod(hashes.item(place), 1 << 32)
            if other != crc:
                break
            if self.strings.encoded(position) == encoded:
                return int(position)
        return -1

    def find_all(self, wanted: Strings | Sequence[str]) -> Array:
        if wanted is self.strings:
            return np.arange(len(wanted), dtype=np.int32)
        if len(wanted) * 20 < len(self) and "_positions" not in vars(self):
            return self._find_few(list(wanted))
        return np.fromiter(map(self._positions.get, wanted, repeat(-1)), np.int32, len(wanted))

    def _find_few(self, wanted: list[str]) -> Array:
        """Try each string's first candidate together, and leave collisions to `find`."""
        encoded = [string.encode() for string in wanted]
        crcs = np.fromiter(map(zlib.crc32, encoded), np.uint64, len(encoded))
        first = self.hashes.take(self.hashes.searchsorted(crcs << 32), mode="clip")
        found = np.where(first >> 32 == crcs, (first & 0xFFFFFFFF).astype(np.int32), -1)
        lines, offsets = self.strings.lines.data, self.strings.offsets
        spans = zip(
            found.tolist(), offsets[found].tolist(), offsets[found + 1].tolist(), strict=True
        )
        for place, (position, start, stop) in enumerate(spans):
            if position >= 0 and lines[start : stop - 1] != encoded[place]:
                found[place] = self.find(wanted[place])
        return found

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.strings, range(len(self)), strict=True))
