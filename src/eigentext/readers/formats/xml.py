"""XML, by itself and as the zipped packages that office documents and e-books are."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import IO, Any, BinaryIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, XMLParser, fromstring
from zipfile import ZipFile

from eigentext.document import PAGE_BREAK
from eigentext.readers.decoding import decode
from eigentext.readers.limits import LONGEST_DOCUMENT, Unreadable, read_whole, too_large
from eigentext.readers.parts import Found, Part, own_title

_DEEPEST = 1000
_PROPERTIES = {
    "title": ("title",),
    "author": ("initial-creator", "creator"),
    "date": ("created", "creation-date", "date"),
}


@dataclass(frozen=True)
class Markup:
    """What the elements of one kind of XML, named without their namespaces, do to its text.

    Attributes:
        holders: Those whose character data is text. None means all, each on a line of its own.
        marks: What each adds at its end.
        skipped: Those left out with all that is in them.
    """

    holders: tuple[str, ...] | None = None
    marks: Mapping[str, str] = field(default_factory=dict)
    skipped: tuple[str, ...] = ()


class _TextBuilder:
    """A parser's target that keeps no tree."""

    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._pieces: list[str] = []
        self._depth = self._holding = self._skipping = self._length = 0
        self._page_has_text = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name, markup = tag.rpartition("}")[2], self._markup
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Unreadable(f"its XML is nested deeper than the limit of {_DEEPEST:,}")
        if self._skipping or name in markup.skipped:
            self._skipping += 1
        elif markup.holders is None:
            self._holding += 1
            self._pieces.append(" ")
        elif name in markup.holders:
            self._holding += 1
        elif name == "br" and "page" in attributes.values():
            self._end_page()

    def end(self, tag: str) -> None:
        name, markup = tag.rpartition("}")[2], self._markup
        self._depth -= 1
        if self._skipping:
            self._skipping -= 1
            return
        self._holding -= markup.holders is None or name in markup.holders
        mark = "\n" if markup.holders is None else markup.marks.get(name)
        if mark == PAGE_BREAK:
            self._end_page()
        elif mark and self._pieces and self._pieces[-1] is not mark:
            self._pieces.append(mark)

    def data(self, text: str) -> None:
        if self._holding and not self._skipping:
            self._pieces.append(text)
            self._page_has_text = True
            self._length += len(text)
            if self._length > LONGEST_DOCUMENT:
                raise Unreadable(too_large("its text is", LONGEST_DOCUMENT))

    def close(self) -> str:
        return "".join(self._pieces).strip()

    def _end_page(self) -> None:
        if self._page_has_text:  # Word marks one break both as typed and as laid out
            self._pieces.append(PAGE_BREAK)
        self._page_has_text = False


def read_xml(stream: BinaryIO, part: Part) -> Iterator[Found]:
    parser = XMLParser(target=_TextBuilder(Markup()))
    parser.feed(decode(read_whole(stream, LONGEST_DOCUMENT)).lstrip())
    yield part.document("\n".join(filter(None, map(str.strip, str(parser.close()).split("\n")))))


class Package:
    """A ZIP file whose members make up one document."""

    def __init__(self, stream: BinaryIO, part: Part) -> None:
        self._zip = ZipFile(stream)
        self.names = dict.fromkeys(self._zip.namelist())
        self._part = part

    def open(self, name: str) -> IO[bytes]:
        if name not in self.names:
            raise Unreadable(f"it is damaged: {name} is missing")
        self._part.allowance.spend(self._zip.getinfo(name).file_size)
        return self._zip.open(name)

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            return read_whole(stream, LONGEST_DOCUMENT)

    def tree(self, name: str) -> Element:
        return fromstring(self.read(name) if name in self.names else "<none/>")

    def text(self, name: str, markup: Markup) -> str:
        parser = XMLParser(target=_TextBuilder(markup))
        with self.open(name) as stream:
            while block := stream.read(1 << 20):
                parser.feed(block)
        return str(parser.close())

    def matching(self, pattern: str) -> list[str]:
        return sorted(name for name in self.names if re.fullmatch(pattern, name))

    def document(self, text: str, properties: str) -> Found:
        """With the title, author and date that the member `properties` gives in Dublin Core."""
        if not text.strip():
            raise Unreadable("it has no text")
        tree = self.tree(properties)
        fields: dict[str, Any] = {
            field: next(filter(None, (tree.findtext(f".//{{*}}{name}") for name in names)), "")
            for field, names in _PROPERTIES.items()
        }
        return self._part.document(text, **fields | {"title": own_title(fields["title"])})


def linked(origin: str, target: str) -> str:
    """The name of the member that a link in the member `origin` points to."""
    target = unquote(target.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), target)).lstrip("/")
