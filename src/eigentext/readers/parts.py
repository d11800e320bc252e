"""What passes between the adapters and the code that drives them."""

import re
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple

from eigentext.document import Document
from eigentext.readers.dates import date_readings
from eigentext.readers.limits import (
    LONGEST_DOCUMENT,
    MOST_BAD_LINES,
    Allowance,
    Unreadable,
    too_large,
)
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import Note, Problem

# What programs put where the author gave no title.
_NO_TITLE = re.compile(
    r"(untitled|unknown|document|presentation|powerpoint presentation|slide) ?(document)?\W*\d*"
    r"|microsoft \w+ - .*|.*\.(docx?|pptx?|xlsx?|odt|pdf|rtf|txt|html?|dvi|tex|indd|qxd)",
    re.I,
)
_INVISIBLE = re.compile("[\0\xad\ufeff]")


@dataclass(slots=True)
class Part:
    """A file, or something inside one: a member of an archive, a message, an attachment.

    Attributes:
        name: What its documents' ids start with.
        source: The absolute path of the file that holds it.
        allowance: What may still be unpacked from that file.
        named: Whether the user named it, as against its being found in a folder or an archive.
        place: Where it is in that file. Empty for the file itself.
        parent: The id of the message that it is attached to, if any.
        digest: The SHA-256 of its bytes, if they were read whole.
        format: Its format's name, once that is known.
    """

    name: str
    source: str
    options: ReadOptions
    allowance: Allowance
    named: bool = False
    place: str = ""
    depth: int = 0
    parent: str = ""
    digest: str = ""
    format: str = ""
    complaints: list[Problem] = field(default_factory=list)
    _names_inside: dict[str, int] | None = field(default=None, repr=False)

    def inner(self, name: str, *, parent: str = "", place: str = "") -> "Part":
        name = name.encode(errors="backslashreplace").decode().replace("\0", "")
        seen = self._names_inside = self._names_inside or {}
        seen[name] = seen.get(name, 0) + 1
        if seen[name] > 1:
            name = f"{seen[name]}/{name}"
        return Part(
            f"{self.name}/{name}",
            self.source,
            self.options,
            self.allowance,
            place=self._within(place or name),
            depth=self.depth + 1,
            parent=parent or self.parent,
        )

    def document(self, text: str, *, id: str = "", title: Any = None, **fields: Any) -> Document:
        """Fields that are empty, and a date that is not one, are left out."""
        if len(text) > LONGEST_DOCUMENT:
            raise Unreadable(too_large("its text is", LONGEST_DOCUMENT))
        if "\xad" in text or "\0" in text:
            text = _INVISIBLE.sub("", text)
        if fields:
            fields["date"] = _date(fields.get("date"))
            fields = {name: _tidy(value) for name, value in fields.items() if value}
        fields["path"] = self.name
        if self.digest:
            fields["content_hash"] = self.digest
        if self.parent:
            fields["parent"] = self.parent
        return Document(id or self.name, _tidy(title or ""), text, fields, self.source)

    def problem(self, reason: str, place: str = "") -> Problem:
        return Problem(self.source, reason, self._within(place))

    def complain(self, reason: str, place: str) -> None:
        """Report a bad line from where it cannot be yielded."""
        self.complaints.append(self.problem(reason, place))
        if self.options.strict or len(self.complaints) >= MOST_BAD_LINES:
            raise Unreadable(f"the rest was not read, after {len(self.complaints):,} bad lines")

    def note(self, message: str) -> Note:
        return Note(self.name, message)

    def _within(self, place: str) -> str:
        return f"{self.place}, {place}" if self.place and place else self.place or place


class Inside(NamedTuple):
    """Something found in a part, to be read in its turn before the adapter goes on."""

    part: Part
    stream: BinaryIO


Found = Document | Problem | Note | Inside


def own_title(title: str | None) -> str:
    """A title from a file's properties, unless a program made it up."""
    title = (title or "").strip()
    return "" if _NO_TITLE.fullmatch(title) else title


def _date(value: Any) -> str | None:
    meanings = set(date_readings(value).values()) if value else set()
    return meanings.pop() if len(meanings) == 1 else None


def _tidy(value: Any) -> Any:
    if isinstance(value, str):
        return " ".join(_INVISIBLE.sub("", value).encode(errors="replace").decode().split())
    return list(map(_tidy, value)) if isinstance(value, list) else value
