"""How much a file may ask of the machine, and how a reader refuses it."""

import io
from collections.abc import Iterable
from typing import IO

MEGABYTE = 1_000_000
LONGEST_DOCUMENT = 100 * MEGABYTE  # of text: about 40,000 pages
LARGEST_FILE = 1000 * MEGABYTE  # of a format that has to be held in memory whole
DEEPEST = 10  # archives and attachments inside one another
MOST_BAD_LINES = 100_000  # in one file
WORKER_MEMORY = 4000 * MEGABYTE
WORKER_SECONDS = 60  # without progress, and a second more for each 100 kB

_ALWAYS_UNPACKED = 250 * MEGABYTE
_UNPACKED_PER_BYTE = 100  # prose packs about 4 to 1, and a spreadsheet's XML up to 30 to 1


class Unreadable(Exception):
    """A file cannot be read. The message is the reason, without the file's name."""


class OverAllowance(Unreadable):
    """Ends the reading of the outermost file, and not only of the member in hand."""


class Allowance:
    """The bytes that may be unpacked from one file, at all depths together."""

    __slots__ = ("limit", "spent")

    def __init__(self, packed: int) -> None:
        self.limit = _ALWAYS_UNPACKED + _UNPACKED_PER_BYTE * packed
        self.spent = 0

    def earn(self, packed: int) -> None:
        self.limit += _UNPACKED_PER_BYTE * packed

    def spend(self, size: int) -> None:
        self.spent += size
        if self.spent > self.limit:
            raise OverAllowance(too_large("unpacked, it is", self.limit) + " for its size")


def too_large(what: str, limit: int) -> str:
    return f"{what} larger than the limit of {limit // MEGABYTE:,} MB"


def read_whole(stream: IO[bytes], limit: int) -> bytes:
    blocks, size = [], 0
    while block := stream.read(1 << 20):
        blocks.append(block)
        if (size := size + len(block)) > limit:
            raise Unreadable(too_large("it is", limit))
    return b"".join(blocks)


def joined(pieces: Iterable[str], between: str) -> str:
    """One document's text, refused as soon as it is too long."""
    text, size = io.StringIO(), 0
    for piece in pieces:
        size += text.write(between + piece)
        if size > LONGEST_DOCUMENT:
            raise Unreadable(too_large("as one document, it is", LONGEST_DOCUMENT))
    return text.getvalue()[len(between) :]


def reason_for(error: Exception) -> str:
    """Why a file could not be read. Each library has its own errors for a damaged one."""
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, MemoryError):
        return "reading it takes more memory than is allowed"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"it is damaged or cut short ({str(error)[:200].rstrip('.') or type(error).__name__})"
