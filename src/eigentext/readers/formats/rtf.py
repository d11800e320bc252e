"""Rich Text Format."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from striprtf.striprtf import rtf_to_text

from eigentext.readers.limits import LARGEST_FILE, read_whole
from eigentext.readers.parts import Found, Part, own_title

# striprtf goes through a picture a character at a time, and looks for links in quadratic time.
_SLOW = re.compile(r"(?<![\\'\w])[0-9a-fA-F]{64}[0-9a-fA-F\r\n]{1000,}|\bHYPERLINK(?= )")
_CREATED = re.compile(r"\\creatim\\yr(\d{4})\\mo(\d+)\\dy(\d+)")


def read_rtf(stream: BinaryIO, part: Part) -> Iterator[Found]:
    markup = _SLOW.sub("", read_whole(stream, LARGEST_FILE).decode("cp1252", "replace"))
    code_page = "".join(re.findall(r"\\ansicpg\d+ ?", markup[:1000]))

    def about(name: str) -> str:
        found = re.search(rf"\{{\\{name}\b([^{{}}]*)\}}", markup)
        return _text(f"{{\\rtf1{code_page} {found[1]}}}") if found else ""

    created = _CREATED.search(markup)
    text = _text(re.sub(r"\\page\b ?", r"\\'0c", markup))
    yield part.document(
        text.replace("\n", "\n\n").replace("|", "\t"),
        title=own_title(about("title")),
        author=about("author"),
        date=created and "-".join(created.groups()),
    )


def _text(markup: str) -> str:
    text: str = rtf_to_text(markup, errors="replace")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip(" \n")
