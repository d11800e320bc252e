"""E-books."""

from collections.abc import Iterator
from typing import BinaryIO

from eigentext.readers.decoding import decode
from eigentext.readers.formats.html import html_text
from eigentext.readers.formats.xml import Package, linked
from eigentext.readers.limits import Unreadable
from eigentext.readers.parts import Found, Part


def read_epub(stream: BinaryIO, part: Part) -> Iterator[Found]:
    package = Package(stream, part)
    root = package.tree("META-INF/container.xml").find(".//{*}rootfile")
    if root is None:
        raise Unreadable("it is damaged: it has no list of contents")
    main = root.attrib["full-path"]
    contents = package.tree(main)
    items = {item.get("id"): item.get("href", "") for item in contents.iterfind(".//{*}item")}
    spine = (items.get(entry.get("idref")) for entry in contents.iterfind(".//{*}itemref"))
    chapters = dict.fromkeys(linked(main, href) for href in spine if href)
    locked = package.tree("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if any(linked("", reference.get("URI", "")) in chapters for reference in locked):
        raise Unreadable("it is encrypted")
    texts = [html_text(decode(package.read(name))) for name in chapters if name in package.names]
    yield package.document("\n\n".join(filter(None, texts)), main)
    yield from (
        part.problem("it is missing", name) for name in chapters if name not in package.names
    )
