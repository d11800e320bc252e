"""One file of named numeric arrays with a JSON header. Spaces and segments are stored in it.

Layout: the magic line, the arrays (little-endian, each starting at a multiple of 64), the header,
and last the header's length and CRC-32. The header comes after the arrays so that they can be
written as they are computed. Reading runs no code and allocates no more than the file's size.
"""

import json
import math
import mmap
import struct
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eigentext.core.arrays import Array, read_only
from eigentext.core.files import replacing
from eigentext.errors import StorageError

FORMAT = 1
_MAGIC = b"Eigentext arrays\n"
_FOOTER = struct.Struct("<QI")
_ALIGNMENT = 64
_DTYPES = frozenset({"<f4", "<f8", "<i4", "<i8", "|i1", "|u1", "<u2", "<u4", "<u8"})


class Contents(NamedTuple):
    meta: dict[str, Any]
    arrays: dict[str, Array]


def write(
    path: Path, kind: str, meta: Mapping[str, Any], arrays: Mapping[str, Array | Iterable[Array]]
) -> None:
    """Write a file whole or not at all. An array may come as one or more blocks of rows."""
    layout = {}
    with replacing(path) as file:
        file.write(_MAGIC)
        for name, blocks in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            offset, rows, crc = file.tell(), 0, 0
            for block in [blocks] if isinstance(blocks, np.ndarray) else blocks:
                data = np.ascontiguousarray(block, block.dtype.newbyteorder("<"))
                file.write(data.ravel().data)
                rows, crc = rows + len(data), zlib.crc32(data.ravel().data, crc)
            shape = [rows, *data.shape[1:]]
            layout[name] = {"dtype": data.dtype.str, "shape": shape, "offset": offset, "crc": crc}
        header = json.dumps(
            {"format": FORMAT, "kind": kind, "meta": meta, "arrays": layout}
        ).encode()
        file.write(header + _FOOTER.pack(len(header), zlib.crc32(header)))


def map_file(path: Path, kind: str, verify: bool = False) -> Contents:
    """Map a file into memory. Its arrays are read as they are used, unless `verify` is set."""
    with path.open("rb") as file:
        _check_magic(path, kind, file.read(len(_MAGIC)))
        return _parse(path, kind, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), verify)


def load_file(path: Path, kind: str) -> Contents:
    """Read and verify a whole file, leaving it free to be replaced or deleted."""
    with path.open("rb") as file:
        _check_magic(path, kind, file.read(len(_MAGIC)))
    return _parse(path, kind, read_only(np.fromfile(path, np.uint8)).data, verify=True)


def is_array_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def damaged(path: Path, reason: str) -> StorageError:
    return StorageError(f"{path} is damaged: {reason}.")


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise StorageError(
            f"{path} has format {version}, but this Eigentext reads up to format {FORMAT}. "
            "Upgrade Eigentext to open it."
        )


def _check_magic(path: Path, kind: str, start: bytes) -> None:
    if start != _MAGIC:
        remedy = " Another tool's vectors need `eigentext import`." * (kind == "space")
        raise StorageError(f"{path} is not an Eigentext {kind} file.{remedy}")


def _parse(path: Path, kind: str, data: mmap.mmap | memoryview, verify: bool) -> Contents:
    size, crc = _FOOTER.unpack(data[-_FOOTER.size :])
    text = bytes(data[-_FOOTER.size - min(size, len(data)) : -_FOOTER.size])
    if len(text) != size or zlib.crc32(text) != crc:
        raise damaged(path, "it is cut short or its header has changed")
    try:
        header = json.loads(text)
        check_format(path, header["format"])
        if header["kind"] != kind:
            raise StorageError(f"{path} is not an Eigentext {kind} file.")
        layouts = header["arrays"]
        arrays = {name: _array(data, layout) for name, layout in layouts.items()}
        if sum(array.nbytes for array in arrays.values()) > len(data):
            raise damaged(path, "its arrays overlap")
        for name, array in arrays.items():
            if verify and zlib.crc32(array.ravel().data) != layouts[name]["crc"]:
                raise damaged(path, f"the checksum of its {name} is wrong")
        return Contents(dict(header["meta"]), arrays)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise damaged(path, "its header is not valid") from None


def _array(data: mmap.mmap | memoryview, layout: dict[str, Any]) -> Array:
    shape, offset = layout["shape"], layout["offset"]
    valid_shape = len(shape) in (1, 2) and all(type(size) is int and size >= 0 for size in shape)
    if layout["dtype"] not in _DTYPES or not valid_shape or offset % _ALIGNMENT:
        raise ValueError(layout)
    return np.frombuffer(data, layout["dtype"], math.prod(shape), offset).reshape(shape)
