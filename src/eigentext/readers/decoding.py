"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

from eigentext.readers.limits import LONGEST_DOCUMENT, Unreadable, too_large

_BLOCK = 1 << 20


def encoding_of(data: bytes) -> str:
    import chardet

    return (
        chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"] or "utf-8"
    )


def decode(data: bytes) -> str:
    """The text, with every line ended by a line feed."""
    text = data.decode(encoding_of(data), "replace").lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """Like `decode`, a line at a time. The first block that is not ASCII settles the encoding."""
    unfinished: list[str] = []
    for text in _decoded_blocks(stream):
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]]).lstrip("\ufeff")
            unfinished.clear()
            yield from (f"{line}\n" for line in lines)
        unfinished.append(rest)
        if sum(map(len, unfinished)) > LONGEST_DOCUMENT:
            raise Unreadable(too_large("a line is", LONGEST_DOCUMENT))
    if last := "".join(unfinished).lstrip("\ufeff"):
        yield last


def _decoded_blocks(stream: BinaryIO) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    while block := stream.read(_BLOCK):
        if decoder is None and (not block.isascii() or b"\0" in block):
            block += stream.read(_BLOCK)  # enough to judge by
            decoder = codecs.getincrementaldecoder(encoding_of(block))("replace")
        yield newlines.decode(decoder.decode(block) if decoder else block.decode())
    yield newlines.decode("", final=True)
