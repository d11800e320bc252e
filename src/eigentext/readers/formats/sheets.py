"""CSV and workbooks. With a text column, each row is a document. Without, the file is one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, BinaryIO

from eigentext.readers.cells import as_text
from eigentext.readers.columns import (
    AS_ONE_DOCUMENT,
    Columns,
    NoSuchColumn,
    asked_names,
    columns_for,
    is_prose,
    is_usual_name,
    with_any_text,
)
from eigentext.readers.decoding import decode_lines
from eigentext.readers.delimited import delimited_rows
from eigentext.readers.grids import Sheet, find_header, sheet_records
from eigentext.readers.limits import LARGEST_FILE, joined, read_whole
from eigentext.readers.names import TEXT_NAMES, find_name
from eigentext.readers.parts import Found, Part
from eigentext.readers.records import SAMPLE_ROWS, RecordSource
from eigentext.readers.spreadsheets import Workbook


def read_delimited(stream: BinaryIO, part: Part) -> Iterator[Found]:
    delimiter, rows = delimited_rows(decode_lines(stream), f".{part.format}")
    yield from _read_sheets([Sheet(rows, delimiter=delimiter)], part, {})


def read_workbook(stream: BinaryIO, part: Part) -> Iterator[Found]:
    book = Workbook(read_whole(stream, LARGEST_FILE))
    yield from _read_sheets(book.sheets(), part, book.properties())


def _read_sheets(sheets: list[Sheet], part: Part, properties: dict[str, Any]) -> Iterator[Found]:
    """The sheets that have no text column make one document together."""
    layouts, refusals = [], []
    for sheet in sheets:
        try:
            layouts.append(_layout(sheet, part))
        except NoSuchColumn as error:
            refusals.append(error)
            layouts.append(_layout(sheet, replace(part, named=False)))
    if refusals and len(refusals) == len(sheets):
        raise refusals[0]
    figures = []
    for sheet, layout in zip(sheets, layouts, strict=True):
        if layout:
            names, skip, columns = layout
            records = sheet_records(sheet, names, skip, part.complain)
            prefix = f"{part.name}/{sheet.name}" if sheet.name else part.name
            source = RecordSource(records, sheet.place, prefix, names, False, sheet.decimal_mark)
            yield from source.documents(columns, part)
        elif sheet.peek(1):
            cells = (filter(None, map(as_text, cells)) for _, cells in sheet.rows)
            figures.append(joined(chain([sheet.name], map("\t".join, cells)), "\n").strip())
    if figures:
        yield part.note(AS_ONE_DOCUMENT)
        yield part.document(joined(figures, "\n\n"), **properties)


def _layout(sheet: Sheet, part: Part) -> tuple[list[str], int, Columns] | None:
    """For a document a row: the names, the number of rows before the data, and what to take."""
    asked = [name for name in asked_names(part.options) if name]
    header, skip = find_header(sheet, asked)
    names = [name.lower() for name in header]  # so that letter case makes no other fields
    names = names if len(set(names)) == len(header) else header
    sample = _sample(sheet, names, skip)
    if len(sheet.peek(2)) == 1 and find_name(names, TEXT_NAMES):
        sheet.rows = iter(())  # an export that matched nothing
    if sample and not asked and not any(map(is_usual_name, names)):
        unnamed = sum(name.startswith("column ") for name in names)
        is_data = _is_data(names, sample)
        if (is_data and (len(names) > 3 or sheet.name)) or unnamed >= max(2, len(names) / 3):
            return None  # laid out for the eye, so rows would leave words out
        if is_data:
            names, skip = [f"column {number + 1}" for number in range(len(names))], skip - 1
            sample = _sample(sheet, names, skip)
            firsts = {as_text(record.get(names[0])) for record in sample}
            if len(names) > 1 and len(firsts) == len(sample) and " " not in "".join(firsts):
                part = replace(part, options=replace(part.options, id_field=names[0]))
    columns = columns_for(part, names, sample)
    if part.named and not sheet.name and len(sample) > 1 and (columns.id or len(names) == 1):
        columns = with_any_text(columns, names, sample)
    has_rows = sample and (columns.text or (columns.title and columns.id))
    return (names, skip, columns) if has_rows else None


def _sample(sheet: Sheet, names: list[str], skip: int) -> list[dict[str, Any]]:
    start = replace(sheet, rows=iter(sheet.peek(skip + SAMPLE_ROWS)))
    return [record for _, record in sheet_records(start, names, skip, lambda *_: None)]


def _is_data(header: list[str], sample: list[dict[str, Any]]) -> bool:
    """Whether what was taken for a header is like the rows below it."""
    signs = []
    for name in header:
        cells = [as_text(record[name]).lower() for record in sample if name in record]
        if len(header) == 1:
            signs.append(" " in name and not name.endswith(("?", ":")))
        elif cells and not name.startswith("column ") and not is_prose(name, sample):
            numbered = all(any(map(str.isdigit, cell)) for cell in (name, *cells))
            signs.append(name in cells or (numbered and _shape(name) in map(_shape, cells)))
    return any(signs)


def _shape(cell: str) -> str:
    return "".join(letter for letter in cell if not letter.isdigit())
