"""Single compressed files, such as corpus.jsonl.xz."""

from importlib import import_module
from typing import BinaryIO

_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return f".{suffix.lower()}" if dot else ""


def decompressed(stream: BinaryIO, name: str) -> tuple[BinaryIO, str]:
    """The stream of what is inside, if the name says that it is compressed, and that one's name."""
    suffix = suffix_of(name)
    if suffix not in _MODULES:
        return stream, name
    return import_module(_MODULES[suffix]).open(stream), name[: -len(suffix)]
