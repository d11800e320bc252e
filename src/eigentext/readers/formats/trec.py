"""The formats of retrieval test collections: TREC's SGML and SMART's dotted fields."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from eigentext.readers.decoding import decode_lines
from eigentext.readers.limits import LONGEST_DOCUMENT, Unreadable, too_large
from eigentext.readers.parts import Found, Part

SMART_START = re.compile(r"\s*\.I[ \t]+\S+\s*\n\.[A-Z]\s")
TOPICS_START = re.compile(r"<top(ic)?[\s>]", re.I)

_SMART_MARK = re.compile(r"\.(?:I[ \t]+(\S+)|([A-Z]))\s*")
_TAG = re.compile(r"<(/?)([A-Za-z][\w.-]*)([^<>]*)>")
_TOPIC_FORMULA = re.compile(  # "A relevant document will discuss" is not what is sought
    r"\b(?:(?:find|identify|retrieve) )?(?:(?:an?|the|any) )?(?:relevant )?documents? "
    r"(?:(?:will|must|should|that|which) )+(?:(?:discuss|report|identify|describe|cite|mention|"
    r"provide|contain|present|give)(?:e?s)?\b,? ?(?:or |and )?)+",
    re.I,
)
_TOPIC_LABEL = re.compile(r"^\s*(number|topic|description|title):", re.I)
_ROLES = {
    **dict.fromkeys(("headline", "title", "head", "hl", "ti"), "title"),
    **dict.fromkeys(("date", "date1", "date_time"), "date"),
    **dict.fromkeys(("byline", "author"), "author"),
    **dict.fromkeys(("dochdr", "docid", "docoldno", "fileid", "script", "style"), "ignored"),
    "docno": "id",
}


def read_smart(stream: BinaryIO, part: Part) -> Iterator[Found]:
    for id, sections in smart_records(decode_lines(stream)):
        authors = [line.strip() for line in sections.get("A", "").splitlines() if line.strip()]
        yield part.document(
            "\n\n".join(filter(None, map(sections.get, "WK"))),
            id=id,
            title=sections.get("T"),
            author=authors,
            citation=sections.get("B"),
        )


def smart_records(lines: Iterable[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """The id of each record, and its sections by letter."""
    for record in _records(lines, re.compile(r"^(?=\.I[ \t]+\S+\s*$)")):
        id, letter, sections = "", "W", dict[str, list[str]]()
        for line in record:
            if mark := _SMART_MARK.fullmatch(line):
                id, letter = mark[1] or id, mark[2] or letter
            else:
                sections.setdefault(letter, []).append(line.rstrip())
        yield id, {letter: "\n".join(lines).strip() for letter, lines in sections.items()}


def read_trec(stream: BinaryIO, part: Part) -> Iterator[Found]:
    records = _records(decode_lines(stream), re.compile(r"(?=<DOC[\s>])", re.I))
    for number, record in enumerate(records, 1):
        pieces: dict[str, list[str]] = {role: [] for role in ("text", *_ROLES.values())}
        role, opened, closed = "text", "", False
        for closing, name, attributes, text in _tags("".join(record)):
            if name == "doc":
                closed = closing
                pieces["id"] += re.findall(r'\bid="([^"]*)"', attributes)
            elif name == "text" or (closing and name == opened):
                role, opened = "text", ""
            elif not closing and not opened and name in _ROLES:
                role, opened = _ROLES[name], name
            pieces[role].append(text)
        id, title, date, author, text = (
            html.unescape(" ".join(pieces[role])).strip()
            for role in ("id", "title", "date", "author", "text")
        )
        if not id or not closed:
            yield part.problem(f"it has no {'</DOC>' if id else '<DOCNO>'}", f"document {number}")
        else:
            yield part.document(text, id=id, title=title, date=date, author=author)


def trec_topics(text: str, described: bool = False) -> Iterator[tuple[str, str]]:
    """The number and query of each topic: its title or, if it has none, its description.

    With `described` it is both, less their stock phrases. The narrative is left out, since it also
    tells what is not wanted.
    """
    topics: list[dict[str, str]] = []
    for closing, name, attributes, content in _tags(text):
        if name in ("top", "topic") and not closing:
            number = re.search(r"""number=["']([^"']*)""", attributes)
            topics.append({"num": number[1]} if number else {})
        elif topics and not closing:
            topics[-1][name] = " ".join(_TOPIC_LABEL.sub("", html.unescape(content)).split())
    for topic in topics:
        wordings = filter(None, map(topic.get, ("title", "query", "desc", "description")))
        query = " ".join(wordings) if described else next(wordings, "")
        yield topic.get("num", ""), _TOPIC_FORMULA.sub("", query) if described else query


def _tags(text: str) -> Iterator[tuple[bool, str, str, str]]:
    """For each tag: whether it closes, its name, its attributes, and the text up to the next."""
    pieces = _TAG.split(text)
    for at in range(1, len(pieces), 4):
        yield bool(pieces[at]), pieces[at + 1].lower(), pieces[at + 2], pieces[at + 3]


def _records(lines: Iterable[str], start: re.Pattern[str]) -> Iterator[list[str]]:
    """The lines from each match of `start` up to the next."""
    record: list[str] | None = None
    size = 0
    for line in lines:
        rest, *starts = start.split(line)
        if record is not None and rest:
            record.append(rest)
            if (size := size + len(rest)) > LONGEST_DOCUMENT:
                raise Unreadable(too_large("a document is", LONGEST_DOCUMENT))
        for first in starts:
            if record:
                yield record
            record, size = [first], 0
    if record:
        yield record
