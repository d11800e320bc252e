"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from eigentext.readers.decoding import decode, decode_lines
from eigentext.readers.limits import LONGEST_DOCUMENT, read_whole
from eigentext.readers.parts import Found, Part

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=\w+:)(.{0,10000}?)\n(?:---|\.\.\.)[ \t]*\n", re.S)
_PROPERTY = re.compile(r"^(title|author|date):[ \t]*(.*)$", re.M | re.I)
_HEADING = re.compile(r"\s*+(?:# +(.{1,300})|(.{1,300})\n=+[ \t]*)(?:\n|$)")
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")


def read_text(stream: BinaryIO, part: Part) -> Iterator[Found]:
    yield part.document(decode(read_whole(stream, LONGEST_DOCUMENT)))


def read_lines(stream: BinaryIO, part: Part) -> Iterator[Found]:
    for number, line in enumerate(decode_lines(stream), 1):
        if text := line.strip():
            yield part.document(text, id=f"{part.name}:{number}")


def read_markdown(stream: BinaryIO, part: Part) -> Iterator[Found]:
    text = decode(read_whole(stream, LONGEST_DOCUMENT))
    fields = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip("\"' ") for name, value in _PROPERTY.findall(front[1])}
        text = text[front.end() :]
    if heading := _HEADING.match(text):
        fields.setdefault("title", (heading[1] or heading[2]).strip("# "))
    yield part.document(_LINK_TARGET.sub("]", text), **fields)
