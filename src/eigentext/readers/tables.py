"""The small tables that commands take: queries, labels, pairs, scores.

>>> table = read_table([{"Doc ID": "001", "Score": "3,5"}, {"Doc ID": "002", "Score": "4"}])
>>> table.texts(table.column("id", "doc_id")), table.numbers(table.column("score"))
(['001', '002'], [3.5, 4.0])
"""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

from eigentext.core.files import StrPath
from eigentext.errors import InputError, some_of
from eigentext.readers import spreadsheets
from eigentext.readers.cells import as_text, convention_of, meanings
from eigentext.readers.compression import decompressed, suffix_of
from eigentext.readers.dates import DateOrder, date_readings
from eigentext.readers.decoding import decode_lines
from eigentext.readers.delimited import ONE_COLUMN, delimited_rows
from eigentext.readers.frames import frame_records, parquet_records
from eigentext.readers.grids import Sheet, find_header, sheet_records
from eigentext.readers.json_records import json_layout, json_lines, parse_json, records_in
from eigentext.readers.limits import LARGEST_FILE, Allowance, Unreadable, read_whole, reason_for
from eigentext.readers.names import find_name
from eigentext.readers.numbers import number_readings
from eigentext.readers.sources import is_frame
from eigentext.readers.table_writing import unguarded

T = TypeVar("T")
TableSource = StrPath | Iterable[Mapping[str, Any]]


@dataclass(frozen=True)
class Table:
    """Rows with named columns.

    Attributes:
        name: What messages call it.
        rows: Cells by column name, as typed: "001" stays text. Empty cells are left out.
        places: Where each row is, such as "line 7".
        decimal_mark: The one to assume where a column leaves it open, if any.
    """

    name: str
    columns: list[str]
    rows: list[dict[str, Any]]
    places: list[str]
    decimal_mark: str | None = "."

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, *usual: str, asked: str | None = None) -> str | None:
        """The column that the user `asked` for, or else the first with a `usual` name, if any."""
        return find_name(self.columns, usual) if asked is None else self.column(asked)

    def column(self, *usual: str, asked: str | None = None, flag: str = "") -> str:
        """Like `find`, for a column that must be there. `flag` is the option that names it."""
        wanted = usual if asked is None else (asked,)
        if (name := find_name(self.columns, wanted)) is None:
            fix = f"Name the right one with {flag}." if flag else "Rename the right one."
            raise InputError(
                f"{self.name} has no column {' or '.join(map(repr, wanted[:3]))}, only "
                f"{some_of([repr(name[:40]) for name in self.columns], 12) or 'none'}. {fix}"
            )
        return name

    def texts(self, column: str, *, required: bool = False) -> list[str]:
        """Each cell without spaces around it. An empty one is "", or an error if `required`."""
        texts = [as_text(row.get(column)).strip() for row in self.rows]
        if required and not all(texts):
            self.fail(texts.index(""), f"{column!r} is empty. Fill it in or remove the row.")
        return texts

    def is_numeric(self, column: str) -> bool:
        """Whether every row has a number there."""
        return all(number_readings(row.get(column)) for row in self.rows)

    def numbers(self, column: str) -> list[float]:
        """Each cell as a number, whether typed 1234.5, 1,234.5 or 1 234,5."""
        self.texts(column, required=True)
        return [number for number in self.optional_numbers(column) if number is not None]

    def optional_numbers(self, column: str) -> list[float | None]:
        """Like `numbers`, with None for an empty cell."""
        numbers = self._parse(
            column, number_readings, "number", "Write it like 1234.5.", None, self.decimal_mark
        )
        return list(numbers)

    def dates(self, column: str, order: DateOrder | None = None) -> list[str | None]:
        """Each cell in ISO 8601, or None if empty."""
        return self._parse(column, date_readings, "date", "Write it like 2020-12-25.", order, None)

    def fail(self, index: int, message: str) -> NoReturn:
        """Raise an error about `rows[index]` that says where it is."""
        raise InputError(f"{self.name}, {self.places[index]}: {message}")

    def _parse(
        self,
        column: str,
        read: Callable[[Any], dict[str, T]],
        kind: str,
        fix: str,
        stated: str | None,
        assumed: str | None,
    ) -> list[T | None]:
        cells = [row.get(column) for row in self.rows]
        readings = {i: read(cell) for i, cell in enumerate(cells) if as_text(cell).strip()}
        convention = stated or convention_of(readings.values())
        values: list[T | None] = [None] * len(cells)
        for index, possible in readings.items():
            marked = assumed and assumed in str(cells[index])
            found = meanings(possible, convention or (assumed if marked else None))
            if len(found) != 1:
                fault = f"could be {found[0]} or {found[1]}" if found else f"is not a {kind}"
                self.fail(index, f"{as_text(cells[index])[:40]!r} in {column!r} {fault}. {fix}")
            values[index] = found[0]
        return values


class Loaded(NamedTuple):
    """A file's bytes, decompressed, with the name for messages and the suffix of its format."""

    name: str
    suffix: str
    data: bytes


def read_table(
    source: TableSource,
    *,
    names: Iterable[str] = (),
    headerless: Sequence[str] = (),
    spaces: bool = False,
) -> Table:
    """Read CSV, TSV, text, a workbook, JSON, JSON Lines or Parquet, or take dicts or a frame.

    Args:
        source: A path, "-" for standard input, dicts, or a pandas or Polars frame.
        names: Column names that you will look for. They help to find the header and the sheet.
        headerless: Allow a file with no header, and give its columns these names, in order.
        spaces: Let spaces separate the cells of a file that has no other delimiter.
    """
    if isinstance(source, str | PathLike):
        return parse_table(load(source), names, headerless, spaces)
    records = list(frame_records(source) if is_frame(source) else source)
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("A table is a path, a data frame or a list of dicts.")
    return _of_records("The table", enumerate(records, 1), "record")


def load(path: StrPath, limit: int = LARGEST_FILE) -> Loaded:
    if str(path) == "-":
        with _naming("standard input"):
            return Loaded("Standard input", "", read_whole(sys.stdin.buffer, LARGEST_FILE))
    if not (file := Path(path).expanduser()).exists():
        raise InputError(f"There is no file {path}.")
    with _naming(str(path)), file.open("rb") as packed:
        stream, name = decompressed(packed, file.name, Allowance(file.stat().st_size))
        return Loaded(str(path), suffix_of(name), read_whole(stream, limit))


def parse_table(
    loaded: Loaded, names: Iterable[str] = (), headerless: Sequence[str] = (), spaces: bool = False
) -> Table:
    """`read_table` for bytes in hand, such as an upload."""
    with _naming(loaded.name):
        return _parse(loaded, [*names, *headerless], headerless, spaces)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Cannot read {name}: {reason_for(error)}.") from None


def _parse(loaded: Loaded, names: list[str], headerless: Sequence[str], spaces: bool) -> Table:
    name, suffix, data = loaded

    def complain(reason: str, place: str) -> None:
        raise InputError(f"{name}, {place}: {reason}.")

    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return _of_records(name, enumerate(parquet_records(io.BytesIO(data)), 1), "row")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        sheets = spreadsheets.Workbook(data).sheets() or [Sheet(iter(()))]
        fitting = (sheet for sheet in sheets if find_name(find_header(sheet, names)[0], names))
        sheet = next(fitting, sheets[0])
    else:
        lines = list(decode_lines(io.BytesIO(data)))
        start = "".join(lines[:50])
        if start.count("\0") > 1 + len(start) // 1000:
            raise Unreadable("it is not a table. Save it as CSV or XLSX")
        layout = json_layout(start, suffix)
        if layout == "jsonl":
            return _of_records(name, json_lines(lines, complain), "line")
        if layout == "json":
            value = parse_json("".join(lines))
            if (records := records_in(value)) is None:
                records = _loose_records(value, names, headerless)
            return _of_records(name, enumerate(records, 1), "record")
        delimiter, rows = delimited_rows(lines, suffix)
        if spaces and delimiter == ONE_COLUMN:
            delimiter, rows = " ", ((number, "".join(cells).split()) for number, cells in rows)
        sheet = Sheet(rows, delimiter=delimiter)
    columns, skip = find_header(sheet, names, headerless)
    numbered = list(sheet_records(sheet, columns, skip, complain))
    return Table(
        name,
        columns,
        [{key: unguarded(cell) for key, cell in row.items()} for _, row in numbered],
        [sheet.place(number) for number, _ in numbered],
        sheet.decimal_mark,
    )


def _loose_records(value: Any, names: list[str], headerless: Sequence[str]) -> list[dict[str, Any]]:
    """One record alone, or JSON without names, such as {"q1": "text"} or [["a", "b"]]."""
    if isinstance(value, dict) and (find_name(value, names) or len(headerless) < 2):
        return [value]
    if not headerless or not isinstance(value, dict | list):
        raise Unreadable("it is not a list of JSON objects")
    rows = value.items() if isinstance(value, dict) else value
    cells = (row if isinstance(row, list | tuple) else [row] for row in rows)
    return [dict(zip(headerless, row, strict=False)) for row in cells]


def _of_records(name: str, records: Iterable[tuple[int, Mapping[str, Any]]], unit: str) -> Table:
    rows, places = [], []
    for number, record in records:
        rows.append({str(key): cell for key, cell in record.items() if cell is not None})
        places.append(f"{unit} {number}")
    return Table(name, list({key: None for row in rows for key in row}), rows, places)
