"""Reading one document."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from eigentext.search.explanation import Highlight
from eigentext.service.desk import Desk
from eigentext.service.inputs import LONGEST_TEXT, Count, Offset
from eigentext.service.results import Heading, Page, headings, page_of
from eigentext.service.searching import query_of
from eigentext.service.task import task

PART = 30_000  # characters


@dataclass(frozen=True)
class Reading:
    """A document, or part of a long one.

    Attributes:
        source: The name of the file that it came from, without its folders.
        start: Where `text` starts in the whole, which has `length` characters.
        next_start: Where the next part starts, if there is one.
        highlights: The words that match the query or are near it, from the start of `text`.
    """

    id: str
    title: str
    text: str
    fields: dict[str, Any]
    source: str
    start: int
    length: int
    next_start: int | None
    highlights: list[Highlight]


@task("GET", "/document")
def read(
    desk: Desk,
    *,
    id: str,
    q: str = "",
    plain: bool = False,
    start: Annotated[int, Field(ge=0)] = 0,
    characters: Annotated[int, Field(ge=100, le=LONGEST_TEXT)] = PART,
) -> Reading:
    """Read a document's text and fields. A long text comes in parts.

    Args:
        q: A query whose words, and those near them in meaning, are to be highlighted.
        start: The character to start at.
        characters: The most characters to give.
    """
    document = desk.docs[id]
    length = len(document.text)
    start, end = min(start, length), min(start + characters, length)
    if end < length:  # stop between words
        end = max(document.text.rfind(space, end - 99, end) for space in " \n") + 1 or end
    text = document.text[start:end]
    marks = desk.docs.search(query_of(q, plain), 1).highlight(text) if q.strip() else []
    following = end if end < length else None
    file = re.split(r"[/\\]", document.source)[-1]
    return Reading(id, document.title, text, document.fields, file, start, length, following, marks)


@task("GET", "/documents")
def documents(desk: Desk, *, n: Count = 10, offset: Offset = 0) -> Page[Heading]:
    """List the documents, newest first."""
    with desk.docs.store.snapshot() as (catalogue, index):
        page = page_of(index.live_keys[::-1], n, offset)  # type: ignore[arg-type, var-annotated]
        keys = list(map(int, page.items))
        ids = catalogue.headings(keys)
    return Page(headings(desk.docs, [ids[key][0] for key in keys]), page.total, page.next_offset)
