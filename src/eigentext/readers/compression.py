"""Streams: single compressed files such as corpus.jsonl.xz, and looking ahead in a pipe."""

import io
from collections.abc import Callable
from importlib import import_module
from typing import Any, BinaryIO

from eigentext.readers.limits import Allowance

_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_MAGIC = {b"\x1f\x8b\x08": ".gz", b"\xfd7zXZ\0": ".xz"}
_MAGIC |= {b"BZh%d1AY&SY" % level: ".bz2" for level in range(1, 10)}
MAGIC = tuple(_MAGIC)


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return f".{suffix.lower()}" if dot else ""


def decompressed(stream: BinaryIO, name: str, allowance: Allowance) -> tuple[BinaryIO, str]:
    """The stream of what is inside, if it is compressed, and the name that goes with that."""
    start, stream = peek(stream, 10)
    name = name[: -len(suffix)] if (suffix := suffix_of(name)) in _MODULES else name
    for magic, suffix in _MAGIC.items():
        if start.startswith(magic):
            return metered(import_module(_MODULES[suffix]).open(stream), allowance.spend), name
    return stream, name


def peek(stream: BinaryIO, size: int) -> tuple[bytes, BinaryIO]:
    """The first bytes, and a stream that still starts with them."""
    start = stream.read(size)
    if not stream.seekable():
        return start, io.BufferedReader(_Relay(stream, start, lambda size: None), 1 << 16)
    stream.seek(0)
    return start, stream


def metered(stream: Any, count: Callable[[int], None]) -> BinaryIO:
    """A stream that cannot seek, and tells `count` how many bytes pass."""
    return io.BufferedReader(_Relay(stream, b"", count), 1 << 16)


class _Relay(io.RawIOBase):
    def __init__(self, stream: Any, start: bytes, count: Callable[[int], None]) -> None:
        self._stream, self._start, self._count = stream, io.BytesIO(start), count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._stream.read1(len(buffer))
        self._count(len(data))
        buffer[: len(data)] = data
        return len(data)
