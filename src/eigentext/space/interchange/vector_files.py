"""Files of named vectors: those of Semantic Vectors, of word2vec and of NumPy."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import orjson

from eigentext.core.arrays import Array, Vectors
from eigentext.core.files import replacing
from eigentext.errors import InputError, plural, warn
from eigentext.readers.decoding import decode
from eigentext.readers.limits import MEGABYTE, Allowance, Unreadable
from eigentext.readers.tables import load
from eigentext.space.interchange.formats import VectorFormat

Named = tuple[list[str], Vectors]

LARGEST = 16_000 * MEGABYTE
_SV_HEADER = re.compile(r"(?:-vectortype (\w+) )?-dimensions?[ |](\d{1,9})(?: .*)?")
_WORD2VEC_HEADER = re.compile(rb"(\d{1,12}) (\d{1,9}) *\r?\n")
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def write_vectors(path: Path, names: list[str], vectors: Vectors, format: VectorFormat) -> None:
    count, dims = vectors.shape
    sv_header = f"-vectortype REAL -dimension {dims}"
    if format != "numpy":
        names = _without(r"[|\r\n]" if format.startswith("sv") else r"\s", names, format)
    rows = zip(names, np.ascontiguousarray(vectors, np.float32), strict=True)
    with replacing(path) as file:
        if format == "numpy":
            np.savez(file, names=np.array(names, str), vectors=vectors)
        elif format == "sv":
            file.write(f"{sv_header}\n".encode())
            file.writelines(_text_line(name, row, b"|") for name, row in rows)
        elif format == "sv-binary":
            file.write(_sv_string(sv_header))
            file.writelines(_sv_string(name) + row.astype(">f4").tobytes() for name, row in rows)
        else:
            file.write(f"{count} {dims}\n".encode())
            file.writelines(
                _text_line(name, row, b" ")
                if format == "word2vec"
                else b"%b %b\n" % (name.encode(), row.astype("<f4").tobytes())
                for name, row in rows
            )


def read_vectors(path: Path) -> Named:
    """Read any of the formats, told apart by what is in the file, compressed or not."""
    try:
        names, vectors = _parse(load(path, LARGEST).data)
        if not vectors.size:
            raise Unreadable("it holds no vectors")
        if len(bad := np.flatnonzero(~np.isfinite(vectors).all(axis=1))):
            raise Unreadable(f"the vector of {names[bad[0]]!r} holds NaN or infinity")
    except (Unreadable, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}.") from None
    return names, vectors


def _parse(data: bytes) -> Named:
    if data.startswith((b"PK\3\4", b"\x93NUMPY")):
        return _from_numpy(data)
    if data[1:].startswith((b"-vectortype", b"-dimension")):
        return _from_sv_binary(data)
    header = _WORD2VEC_HEADER.match(data)
    if header and not _is_text(data[header.end() : header.end() + 100_000], int(header[2])):
        return _from_word2vec_binary(data, header.end(), int(header[1]), int(header[2]))
    return _from_text(decode(data).split("\n"))


def _is_text(start: bytes, dims: int) -> bool:
    """Whether the first record of a word2vec file is written out in digits."""
    numbers = start.lstrip().partition(b"\n")[0].partition(b" ")[2]
    return not _CONTROLS.search(start) and bool(
        re.fullmatch(rb".*?[-+.\w\s]{%d,}" % min(dims, 100), numbers) and numbers[-8:].isascii()
    )


def _from_text(lines: list[str]) -> Named:
    numbered = [(number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip()]
    first = numbered[0][1] if numbered else ""
    count, separator = None, "|"
    if header := _SV_HEADER.fullmatch(first):
        dims, numbered = _sv_dims(header), numbered[1:]
    elif header := re.fullmatch(r"(\d{1,12})\s+(\d{1,9})", first):
        count, dims, separator, numbered = int(header[1]), int(header[2]), " ", numbered[1:]
    else:  # an old Semantic Vectors file, or GloVe's
        separator = "|" if "|" in first[1:] else " "
        dims = first.replace("\t", " ").count(separator)
    names, rows = [], []
    for number, line in numbered:
        name, *cells = line.replace("\t", " ").rsplit(separator, dims)
        try:
            if len(cells) < max(dims, 1) or _ends_in_number(name, separator):
                raise ValueError
            with np.errstate(over="ignore"):
                rows.append(np.array(cells, np.float32))
        except ValueError:
            raise Unreadable(
                f"line {number} is not a name and {plural(dims, 'number') if dims else 'numbers'}, "
                "as in the files of word2vec and Semantic Vectors"
            ) from None
        names.append(name)
    if count not in (None, len(names)):
        raise Unreadable(f"its first line promises {count:,} vectors, but it has {len(names):,}")
    return names, np.array(rows, np.float32).reshape(len(names), dims)


def _ends_in_number(name: str, separator: str) -> bool:
    """Some of GloVe's names hold spaces, but a decimal after one is a number too many."""
    return bool(re.search(rf"[{separator}]-?\d*\.\d+(?:[eE][-+]?\d+)?$", name))


def _from_word2vec_binary(data: bytes, position: int, count: int, dims: int) -> Named:
    def records(position: int) -> Iterator[tuple[bytes, int]]:
        for _ in range(count):
            if (end := data.find(b" ", position)) < 0:
                raise Unreadable("it is cut short")
            yield data[position:end].lstrip(b"\n"), end + 1
            position = end + 1 + 4 * dims

    return _gathered(data, records(position), dims, "<f4")


def _from_sv_binary(data: bytes) -> Named:
    header, start = _read_sv_string(data, 0)
    if not (match := _SV_HEADER.fullmatch(header.decode(errors="replace"))):
        raise Unreadable("its header gives no dimension. Convert it with a later Semantic Vectors")
    dims = _sv_dims(match)

    def records(position: int) -> Iterator[tuple[bytes, int]]:
        while position < len(data):
            name, position = _read_sv_string(data, position)
            yield name, position
            position += 4 * dims

    return _gathered(data, records(start), dims, ">f4")


def _gathered(data: bytes, records: Iterable[tuple[bytes, int]], dims: int, dtype: str) -> Named:
    """Copy out records, each given as its name and where its numbers start."""
    names, numbers, view = [], bytearray(), memoryview(data)
    for name, start in records:
        if start + 4 * dims > len(data):
            raise Unreadable("it is cut short")
        names.append(name.decode(errors="replace"))
        numbers += view[start : start + 4 * dims]
    vectors = np.frombuffer(numbers, dtype).reshape(len(names), dims)
    return names, vectors.astype(np.float32, copy=False)


def _from_numpy(data: bytes) -> Named:
    fault = Unreadable("it needs two arrays, as from np.savez(file, names=..., vectors=...)")
    if not data.startswith(b"PK"):
        raise fault
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            if (
                sum(member.file_size for member in archive.zip.infolist())
                > Allowance(len(data)).limit
            ):
                raise Unreadable("unpacked, it is too large for its size")
            arrays = list(archive.values())
        (names,) = (array for array in arrays if array.dtype.kind == "U" and array.ndim == 1)
        (vectors,) = (array for array in arrays if array.dtype.kind in "fi" and array.ndim == 2)
    except (ValueError, AttributeError):
        raise fault from None
    if len(names) != len(vectors):
        raise Unreadable(f"it has {len(names):,} names for {len(vectors):,} vectors")
    return names.tolist(), vectors.astype(np.float32, copy=False)


def _sv_dims(header: re.Match[str]) -> int:
    if (header[1] or "REAL").upper() != "REAL":
        raise Unreadable(f"its vectors are {header[1]}, and only REAL ones can be used")
    return int(header[2])


def _sv_string(text: str) -> bytes:
    """Lucene's form: the length in groups of seven bits, low ones first, and then UTF-8."""
    encoded, prefix = text.encode(), bytearray()
    length = len(encoded)
    while length > 0x7F:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*prefix, length]) + encoded


def _read_sv_string(data: bytes, position: int) -> tuple[bytes, int]:
    length = 0
    for place, byte in enumerate(data[position : position + 5]):
        length |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            start = position + place + 1
            return data[start : start + length], start + length
    raise Unreadable("it is cut short")


def _text_line(name: str, row: Array, separator: bytes) -> bytes:
    numbers = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]  # shortest exact digits
    return name.encode() + separator + numbers.replace(b",", separator) + b"\n"


def _without(forbidden: str, names: list[str], format: str) -> list[str]:
    """The names with "_" for each character that the format has no way to write."""
    pattern = re.compile(forbidden)
    safe = [pattern.sub("_", name) or "_" for name in names]
    if changed := [(old, new) for old, new in zip(names, safe, strict=True) if old != new]:
        if len(set(safe)) < len(set(names)):
            raise InputError(f"The format {format} would make two names alike. Use numpy.")
        old, new = changed[0]
        warn(f"Changed {plural(len(changed), 'name')} to suit {format}: {old!r} is now {new!r}.")
    return safe
