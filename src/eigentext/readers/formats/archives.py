"""ZIP and tar files. Nothing is unpacked to disk."""

import tarfile
from collections.abc import Iterator
from typing import BinaryIO
from zipfile import ZipFile

from eigentext.readers.compression import metered
from eigentext.readers.files import is_hidden
from eigentext.readers.limits import reason_for
from eigentext.readers.parts import Found, Inside, Part

_LEAST_COST = 4000  # bytes charged for a member, so that empty ones cannot come without end
_ENCRYPTED = 1


def read_zip(stream: BinaryIO, part: Part) -> Iterator[Found]:
    with ZipFile(stream) as archive:
        members = [each for each in archive.infolist() if not each.is_dir()]
        # zipfile gives no more of a member than the size declared here.
        part.allowance.spend(sum(member.file_size + _LEAST_COST for member in members))
        for member in members:
            if not (name := _visible_name(member.filename)):
                continue
            inner = part.inner(name)
            if member.flag_bits & _ENCRYPTED:
                yield inner.problem("it is encrypted")
                continue
            try:
                content = archive.open(member)
            except Exception as error:
                yield inner.problem(reason_for(error))
            else:
                with content:
                    yield Inside(inner, metered(content, lambda size: None))


def read_tar(stream: BinaryIO, part: Part) -> Iterator[Found]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isdir() or not (name := _visible_name(member.name)):
                continue
            if member.isfile():  # metered, since a sparse member takes no room in the archive
                count = part.allowance.spend if member.issparse() else lambda size: None
                yield Inside(part.inner(name), metered(archive.extractfile(member), count))
            else:
                yield part.inner(name).problem("a link, or not an ordinary file")


def _visible_name(path: str) -> str:
    names = [name for name in path.replace("\\", "/").split("/") if name not in ("", ".", "..")]
    return "" if any(map(is_hidden, names)) else "/".join(names)
