"""From records (rows, JSON objects, dicts) to Documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from eigentext.document import Document
from eigentext.readers.cells import as_text
from eigentext.readers.columns import Columns, choose_columns, with_any_text
from eigentext.readers.field_types import ColumnType, column_types
from eigentext.readers.grids import Records
from eigentext.readers.limits import LONGEST_DOCUMENT, too_large
from eigentext.readers.names import find_name
from eigentext.readers.options import ReadOptions
from eigentext.readers.parts import Found, Part

SAMPLE_ROWS = 500
_SAMPLE_CHARACTERS = 2_000_000


@dataclass
class RecordSource:
    """Numbered records, with the first of them in hand to choose columns by.

    Attributes:
        place: Words for where the record of some number is.
        prefix: What the ids of records without one start with.
        has_types: Whether the format tells numbers from text.
        decimal_mark: The one to assume where a column leaves it open, if any.
    """

    records: Records
    place: Callable[[int], str]
    prefix: str
    names: Sequence[str] = ()
    has_types: bool = True
    decimal_mark: str | None = "."

    def __post_init__(self) -> None:
        self.first = _take(self.records)
        self.sample = [record for _, record in self.first]
        self.names = self.names or list({name: None for record in self.sample for name in record})

    def documents(self, columns: Columns, part: Part) -> Iterator[Found]:
        yield part.note(f"took {columns}")
        others = [name for name in self.names if name not in (*columns[:2], *columns.text)]
        order = part.options.date_order
        types = list(column_types(others, self.sample, order, self.decimal_mark, self.has_types))
        rows = self._converted(types) if types else chain(self.first, self.records)
        maker, inherited = (
            DocumentMaker(columns, part.options, part.source),
            {"parent": part.parent},
        )
        for number, record in rows:
            if part.parent:
                record.update(inherited)
            document = maker.make(record, self.prefix, number)
            if len(document.text) > LONGEST_DOCUMENT:
                yield part.problem(too_large("its text is", LONGEST_DOCUMENT), self.place(number))
            else:
                yield document
        for number, message in filter(None, (kind.doubt for kind in types)):
            yield part.problem(message, self.place(number))

    def _converted(self, types: list[ColumnType]) -> Records:
        """Rows wait while a later one may still show what their cells mean."""
        batch, waiting, unsettled = self.first, self.first[:0], set[str]()
        while batch or waiting:
            waiting += batch
            records = [record for _, record in batch]
            unsettled |= {kind.name for kind in types if kind.learn(records)}
            unsettled -= {kind.name for kind in types if kind.convention}
            if not batch or not unsettled:
                for number, record in waiting:
                    for kind in types:
                        kind.convert(number, record)
                    yield number, record
                waiting = []
            batch = _take(self.records)


class DocumentMaker:
    """Applies a choice of columns, and chooses again for a record that has other ones."""

    def __init__(self, columns: Columns, options: ReadOptions, source: str) -> None:
        self._columns, self._options, self._source = columns, options, source
        self._text = columns.text[0] if len(columns.text) == 1 else None
        self._others: dict[tuple[str, ...], Columns] = {}

    def make(self, fields: dict[str, Any], prefix: str, number: int) -> Document:
        """`fields` is a record, which becomes the document's fields."""
        columns = self._columns
        if self._text in fields and (columns.id is None or columns.id in fields):
            text = as_text(fields.pop(self._text))
        else:
            columns = self._columns_of(fields)
            texts = [as_text(fields.pop(name, None)) for name in columns.text]
            text = "\n\n".join(filter(None, texts))
        id = as_text(fields.pop(columns.id, None)).strip() if columns.id else ""
        title = as_text(fields.pop(columns.title, None)) if columns.title else ""
        if not id.isprintable():
            id = "".join(filter(str.isprintable, " ".join(id.split())))
        return Document(id or f"{prefix}:{number}", title, text, fields, self._source)

    def _columns_of(self, record: dict[str, Any]) -> Columns:
        if (names := tuple(record)) not in self._others:
            usual, own = self._columns, choose_columns(names, [record], ReadOptions())
            id, title, *text = (
                name and find_name(names, [name]) for name in (*usual[:2], *usual.text)
            )
            if len(self._others) > 10_000:
                self._others.clear()
            self._others[names] = Columns(
                id or (None if self._options.id_field else own.id),
                title or (None if self._options.title_field else own.title),
                tuple(filter(None, text)) or (() if self._options.text_field else own.text),
            )
        return self._others[names]


def in_memory(
    records: Iterable[Document | Mapping[str, Any]], part: Part, first_number: int
) -> Iterator[Found]:
    """Each dict's own keys say which is its text, so dicts of several shapes can come together."""
    makers: dict[tuple[str, ...], DocumentMaker] = {}
    for number, record in enumerate(records, first_number):
        if isinstance(record, Document):
            yield record
            continue
        fields = {str(name): value for name, value in record.items()}
        if (maker := makers.get(names := tuple(fields))) is None:
            columns = with_any_text(choose_columns(names, [fields], part.options), names, [fields])
            maker = DocumentMaker(columns, part.options, "")
            if columns.text and len(makers) < 10_000:
                makers[names] = maker
                yield part.note(f"took {columns}")
        yield maker.make(fields, part.name, number)


def _take(records: Records) -> list[tuple[int, dict[str, Any]]]:
    taken, size = [], 0
    for numbered in islice(records, SAMPLE_ROWS):
        taken.append(numbered)
        size += sum(len(cell) for cell in numbered[1].values() if type(cell) is str)
        if size > _SAMPLE_CHARACTERS:
            break
    return taken
