"""Reading one document."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import Field

from eigentext.errors import InputError
from eigentext.organize import summaries
from eigentext.organize.duplicates import duplicates as find_duplicates
from eigentext.organize.segments import TopicSegment, segments_of
from eigentext.organize.summaries import Extract
from eigentext.prepare.conversations import Message, reading_order
from eigentext.search.explanation import Highlight
from eigentext.search.mail import mailbox
from eigentext.service.desk import Desk
from eigentext.service.inputs import LONGEST_TEXT, Count, Offset, Some, Strings
from eigentext.service.results import Heading, Page, headings, page_of, whole
from eigentext.service.searching import query_of
from eigentext.service.task import task
from eigentext.store.catalogue import file_name

PART = 30_000  # characters
_SUMMARISED_HITS = 20
_EPOCH = datetime.fromtimestamp(0, UTC)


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


@dataclass(frozen=True)
class Duplicate:
    """`kind` and `resemblance` compare it with its group's principal, the one indexed first."""

    id: str
    title: str
    kind: str
    resemblance: float


@dataclass(frozen=True)
class Mail:
    """A message or, if `attached`, what came with the one before it. `date` is in UTC."""

    id: str
    title: str
    sender: str
    date: str | None
    attached: bool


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
    file = file_name(document.source)
    return Reading(id, document.title, text, document.fields, file, start, length, following, marks)


@task("GET", "/summary")
def summarize(desk: Desk, *, id: Strings = (), q: str = "", n: Some = 5) -> Page[Extract]:
    """Summarise documents in their own sentences: those given, or else the best for a query.

    Args:
        id: A document's id. Repeat it to summarise several together.
        q: A question or a subject to summarise toward, as plain text.
        n: The most sentences.
    """
    ids = id or [hit.id for hit in desk.docs.search(query_of(q, plain=True), _SUMMARISED_HITS)]
    return whole(summaries.summarize(desk.docs, ids, n, query=q.strip() or None) if ids else [])


@task("GET", "/segments")
def segments(desk: Desk, *, id: str) -> Page[TopicSegment]:
    """Cut a document where its topic changes."""
    text = desk.docs[id].text
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A request can segment at most {LONGEST_TEXT:,} characters.")
    return whole(segments_of(desk.docs.space, id, text))


@task("GET", "/duplicates")
def duplicates(desk: Desk, *, id: str) -> Page[Duplicate]:
    """List a document's duplicates and near-duplicates, among the 200 most like it."""
    near = {hit.id: hit.title for hit in desk.docs.search(query_of("", like=(id,)), 200)}
    for group in find_duplicates(desk.docs, ids=[id, *near]):
        if id in group.ids:
            members = zip(group.ids, group.kinds, group.resemblances, strict=True)
            return whole(
                [
                    Duplicate(own, near[own], kind, share)
                    for own, kind, share in members
                    if own != id
                ]
            )
    return whole([])


@task("GET", "/conversation")
def conversation(desk: Desk, *, id: str, n: Count = 200, offset: Offset = 0) -> Page[Mail]:
    """List the messages and attachments of a document's conversation, in order of time."""
    with desk.docs.store.snapshot() as (catalogue, index):
        (key,), box = catalogue.keys_of([id]), mailbox(catalogue, index)
    first = box.first_keys.get(key)
    order = reading_order(box.messages, box.threads) if first is not None else []
    members = [box.messages[row] for row in order if box.first_keys[box.keys[row]] == first]
    return page_of(list(map(_as_mail, members)), n, offset)


def _as_mail(message: Message) -> Mail:
    id, subject, sender = message.id, message.subject, ", ".join(sorted(message.senders))
    date = None if message.time is None else _EPOCH + timedelta(seconds=message.time)
    return Mail(id, subject, sender, date.isoformat() if date else None, bool(message.attached_to))


@task("GET", "/documents")
def documents(desk: Desk, *, n: Count = 10, offset: Offset = 0) -> Page[Heading]:
    """List the documents, newest first."""
    with desk.docs.store.snapshot() as (catalogue, index):
        page = page_of(index.live_keys[::-1], n, offset)  # type: ignore[arg-type, var-annotated]
        keys = list(map(int, page.items))
        ids = catalogue.headings(keys)
    return Page(headings(desk.docs, [ids[key][0] for key in keys]), page.total, page.next_offset)
