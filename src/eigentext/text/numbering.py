"""Numbering byte strings in order of first appearance."""

from typing import Any

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.kernel import Kernel
from eigentext.core.strings import Strings
from eigentext.text.words import PADDING

_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MIX_HEAD, _MIX_TAIL = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_HALF = np.uint64(32)
_KEY_BYTES = 15  # a key holds this much of a string, and its length
_BATCH = 256
_LARGE = 1 << 20  # strings; from here on a table saves memory rather than time
_NEWLINE = 10


class Numbering:
    """Gives each distinct string the next free number, in a hash table that needs no GIL."""

    def __init__(self, expected: int = 1 << 17) -> None:
        self.count = 0
        self._lines = np.empty(0, np.uint8)
        self._offsets = np.zeros(1, np.int64)
        self._make_table(expected)

    def strings(self, start: int = 0) -> Strings:
        """The strings numbered `start` and up."""
        offsets = self._offsets[start : self.count + 1]
        return Strings(self._lines[offsets[0] : offsets[-1]].copy(), offsets - offsets[0])

    def number_strings(self, strings: Strings) -> Array:
        offsets = strings.offsets.astype(np.uint32)
        return self.number_spans(strings.lines.tobytes() + PADDING, offsets[:-1], offsets[1:] - 1)

    def number_spans(self, text: bytes, starts: Array, ends: Array) -> Array:
        """The number of each `text[start:end]`. The text must end with `PADDING`."""
        data = np.frombuffer(text, np.uint8)
        # The eight bytes at every position, so that a short word compares as two integers.
        octets = np.ndarray((len(text) - 7,), "<u8", text, strides=(1,))
        numbers = np.empty(len(starts), np.uint32)
        done = 0
        while True:
            done, self.count = _number_words(
                data, octets, starts, ends, numbers, done,
                self._slots, self._keys, self._lines, self._offsets, self.count,
            )  # fmt: skip
            if done == len(starts):
                return numbers
            self._grow(int(ends[done]) - int(starts[done]) + 1)

    def _grow(self, room: int) -> None:
        if self.count + 1 < len(self._keys):
            size = max(2 * (len(self._lines) + room), 8 * len(self._keys))
            lines, self._lines = self._lines, np.empty(size, np.uint8)
            self._lines[: len(lines)] = lines
        else:
            known, self.count = self.strings(), 0
            self._make_table((8 if len(known) < _LARGE // 4 else 2) * (len(known) + 1))
            self.number_strings(known)

    def _make_table(self, capacity: int) -> None:
        slots_each = 4 if capacity < _LARGE else 2
        self._slots = np.zeros(1 << (slots_each * capacity - 1).bit_length(), np.uint32)
        self._keys = np.zeros((capacity, 2), np.uint64)
        self._offsets = np.zeros(capacity + 1, np.int64)


class PlainNumbering:
    """The same over a dict, for input too small to repay loading numba."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}

    @property
    def count(self) -> int:
        return len(self._numbers)

    def strings(self, start: int = 0) -> Strings:
        return Strings.of([string.decode() for string in list(self._numbers)[start:]])

    def number_strings(self, strings: Strings) -> Array:
        return self._number(strings.lines.tobytes().split(b"\n")[:-1])

    def number_spans(self, text: bytes, starts: Array, ends: Array) -> Array:
        return self._number([text[span] for span in map(slice, starts.tolist(), ends.tolist())])

    def _number(self, strings: list[bytes]) -> Array:
        numbers = self._numbers
        return np.array([numbers.setdefault(string, len(numbers)) for string in strings], np.uint32)


@Kernel
def _number_words(
    text: Array,
    octets: Array,
    starts: Array,
    ends: Array,
    numbers: Array,
    first: int,
    slots: Array,
    keys: Array,
    lines: Array,
    offsets: Array,
    count: int,
) -> tuple[int, int]:
    """Number spans from `first` until they end or the table is full. Slots hold number + 1."""
    last_slot = np.uint64(len(slots) - 1)
    missed = np.empty((_BATCH, 3), np.uint64)
    missed_spans = np.empty(_BATCH, np.int64)
    for batch in range(first, len(starts), _BATCH):
        # Nearly every word is short, known and in its first slot. Testing for that without a
        # branch lets the processor wait for many cache misses at once.
        misses = 0
        for span in range(batch, min(batch + _BATCH, len(starts))):
            start = np.int64(starts[span])
            size: Any = np.int64(ends[span]) - start
            head = octets[start] & _MASKS[min(size, 8)]
            tail = octets[start + 8] & _MASKS[max(0, min(size - 8, 7))]
            tail |= np.uint64(min(size, _KEY_BYTES + 1) + 1) << np.uint64(56)
            mixed = head * _MIX_HEAD + tail * _MIX_TAIL
            mixed = (mixed ^ mixed >> _HALF) * _MIX_TAIL
            known = slots[mixed >> _HALF & last_slot]
            numbers[span] = known - 1
            missed_spans[misses] = span
            missed[misses, 0], missed[misses, 1], missed[misses, 2] = head, tail, mixed
            misses += (keys[known, 0] != head) | (keys[known, 1] != tail) | (size > _KEY_BYTES)

        for miss in range(misses):
            span = missed_spans[miss]
            head, tail, mixed = missed[miss, 0], missed[miss, 1], missed[miss, 2]
            start = np.int64(starts[span])
            size = np.int64(ends[span]) - start
            for i in range(_KEY_BYTES, size):
                mixed = (mixed ^ np.uint64(text[start + i])) * _MIX_HEAD
            slot = mixed >> _HALF & last_slot
            while slots[slot]:
                known = slots[slot]
                same = keys[known, 0] == head and keys[known, 1] == tail
                if same and size > _KEY_BYTES:
                    stored = offsets[known - 1]
                    same = offsets[known] - stored == size + 1
                    for i in range(_KEY_BYTES, size if same else 0):
                        same &= lines[stored + i] == text[start + i]
                if same:
                    break
                slot = (slot + np.uint64(1)) & last_slot
            if not slots[slot]:
                stored = offsets[count]
                if count + 1 == len(keys) or stored + size >= len(lines):
                    return span, count
                for i in range(size):
                    lines[stored + i] = text[start + i]
                lines[stored + size] = _NEWLINE
                count += 1
                keys[count, 0], keys[count, 1] = head, tail
                offsets[count] = stored + size + 1
                slots[slot] = count
            numbers[span] = slots[slot] - 1
    return len(starts), count
