"""Shapes that the results of several tasks share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from eigentext.collection.collection import Collection
from eigentext.core.excerpts import excerpt
from eigentext.document import Document
from eigentext.readers.table_writing import csv_text

T = TypeVar("T")
_OPENING = 220  # characters


@dataclass(frozen=True)
class Page(Generic[T]):
    """Part of a list. `next_offset` is null on the last page."""

    items: list[T]
    total: int
    next_offset: int | None


@dataclass(frozen=True)
class Changed:
    """How many things a request changed."""

    count: int


@dataclass(frozen=True)
class Download:
    """A result that is a file."""

    name: str
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Heading:
    """Enough of a document to list it."""

    id: str
    title: str
    opening: str


def page_of(items: Sequence[T], n: int, offset: int) -> Page[T]:
    end = offset + n
    return Page(list(items[offset:end]), len(items), end if end < len(items) else None)


def whole(items: Sequence[T]) -> Page[T]:
    return Page(list(items), len(items), None)


def stored(docs: Collection, ids: Iterable[str]) -> dict[str, Document]:
    """Those of the documents that have not been removed meanwhile, in the order given."""
    ids = list(ids)
    with docs.store.reading() as catalogue:
        versions = catalogue.versions(ids)
        keys = {id: versions[id].key for id in ids if id in versions}
        return {id: next(catalogue.documents(key, key + 1))[1] for id, key in keys.items()}


def headings(docs: Collection, ids: Iterable[str]) -> list[Heading]:
    return [Heading(id, doc.title, opening(doc.text)) for id, doc in stored(docs, ids).items()]


def opening(text: str) -> str:
    return excerpt(text, _OPENING)


def spreadsheet(name: str, rows: list[dict[str, Any]], columns: Sequence[str] = ()) -> Download:
    data = csv_text(rows, columns).encode("utf-8-sig", "replace")
    return Download(f"{name}.csv", "text/csv", data)
