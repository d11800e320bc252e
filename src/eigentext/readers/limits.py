"""How much a file may ask of the machine, and how a reader refuses it."""

from typing import BinaryIO

MEGABYTE = 1_000_000
LONGEST_DOCUMENT = 100 * MEGABYTE  # of text: about 40,000 pages
LARGEST_FILE = 1000 * MEGABYTE  # of a format that has to be held in memory whole


class Unreadable(Exception):
    """A file cannot be read. The message is the reason, without the file's name."""


def too_large(what: str, limit: int) -> str:
    return f"{what} larger than the limit of {limit // MEGABYTE:,} MB"


def read_whole(stream: BinaryIO, limit: int) -> bytes:
    blocks, size = [], 0
    while block := stream.read(1 << 20):
        blocks.append(block)
        if (size := size + len(block)) > limit:
            raise Unreadable(too_large("it is", limit))
    return b"".join(blocks)
