"""Word, PowerPoint and OpenDocument texts and presentations."""

import posixpath
from collections.abc import Iterator
from typing import BinaryIO

from eigentext.document import PAGE_BREAK
from eigentext.readers.formats.xml import Markup, Package, linked
from eigentext.readers.limits import Unreadable
from eigentext.readers.parts import Found, Part

_WORD = Markup(
    holders=("t",),
    marks={"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
    | {"lastRenderedPageBreak": PAGE_BREAK, "drawing": " ", "footnoteReference": " ", "pPr": "\n"},
    skipped=("Fallback", "moveFrom", "del", "tabs", "rt"),  # a Fallback repeats its Choice
)
_SLIDE = Markup(holders=("t",), marks={"p": "\n", "br": "\n"}, skipped=("Fallback", "fld"))
_OPEN_DOCUMENT = Markup(
    holders=("p", "h"),
    marks={"p": "\n\n", "h": "\n\n", "s": " ", "tab": "\t", "line-break": "\n"}
    | {"note-citation": " ", "soft-page-break": PAGE_BREAK, "page": PAGE_BREAK},
    skipped=("tracked-changes", "binary-data", "creator", "date", "creator-initials"),
)
_OFFICE_PROPERTIES = "docProps/core.xml"


def read_docx(stream: BinaryIO, part: Part) -> Iterator[Found]:
    package = Package(stream, part)
    members = package.matching(r"word/document\d*\.xml")
    members += package.matching(r"word/(\w*notes|comments|header|footer|diagrams/data)\d*\.xml")
    texts = dict.fromkeys(package.text(name, _WORD) for name in members)
    yield package.document("\n\n".join(filter(None, texts)), _OFFICE_PROPERTIES)


def read_pptx(stream: BinaryIO, part: Part) -> Iterator[Found]:
    """A slide, with its notes, is a page."""
    package, main = Package(stream, part), "ppt/presentation.xml"
    slides, pages = _links(package, main, "slide"), []
    for entry in package.tree(main).iterfind("{*}sldIdLst/{*}sldId"):
        slide = next(slides[id] for name, id in entry.items() if name.endswith("}id"))
        members = [slide, *_links(package, slide, "diagramData", "notesSlide").values()]
        pages.append("\n\n".join(filter(None, (package.text(name, _SLIDE) for name in members))))
    yield package.document(PAGE_BREAK.join(pages), _OFFICE_PROPERTIES)


def read_open_document(stream: BinaryIO, part: Part) -> Iterator[Found]:
    package = Package(stream, part)
    if package.tree("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise Unreadable("it is encrypted")
    yield package.document(package.text("content.xml", _OPEN_DOCUMENT), "meta.xml")


def _links(package: Package, member: str, *kinds: str) -> dict[str, str]:
    folder, name = posixpath.split(member)
    return {
        link.attrib["Id"]: linked(member, link.attrib["Target"])
        for link in package.tree(f"{folder}/_rels/{name}.rels")
        if link.attrib["Type"].rpartition("/")[2] in kinds
    }
