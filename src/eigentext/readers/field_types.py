"""Turning the cells of a table's other columns into numbers and ISO 8601 dates."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from eigentext.readers.cells import convention_of, meanings
from eigentext.readers.dates import date_readings, iso_date
from eigentext.readers.numbers import number_readings

_MISSING = frozenset(("", "-", "na", "n/a", "#n/a", "nan", "null", "none", "?"))
_TRUTHS = {"true": True, "false": False}
_CODE_NAME = re.compile(r"(\b|_|(?<=[a-z])(?=I))(?i:id|zip|code|phone|isbn|version)s?$")
_CODE = re.compile(r"0\d|\+\d|\d{16}|[A-Z]{3}\d|\d+[eE]\d")
_DATE_NAME = re.compile(r"(?<![a-z])date|Date")
_LONGEST = 60


@dataclass
class ColumnType:
    """How to read the cells of one column.

    Attributes:
        convention: The decimal mark, or the order of day and month, once a cell has shown it.
        doubt: The number of a row whose cell has two meanings, and a message about it.
    """

    name: str
    read: Callable[[str], Mapping[str, Any]]
    fix: str
    convention: str | None = None
    assumed: str | None = None
    doubt: tuple[int, str] | None = None

    def learn(self, records: Sequence[Mapping[str, Any]]) -> bool:
        """Look for the convention, and say whether these cells still need one."""
        if self.convention:
            return False
        cells = list(_cells(self.name, records))
        self.convention = convention_of(map(self.read, cells))
        return any(len(self._meanings(cell)) > 1 for cell in cells)

    def convert(self, number: int, record: dict[str, Any]) -> None:
        """A cell with no meaning, or two, stays as typed."""
        cell = record.get(self.name)
        if self.read is _day_number and cell is not None:
            cell = str(cell)
        if type(cell) is not str or len(cell) > _LONGEST:
            return
        found = self._meanings(cell)
        if len(found) == 1:
            record[self.name] = found[0]
        elif cell.strip().lower() in _MISSING:
            del record[self.name]
        elif found and not self.doubt:
            choice = f"{cell!r} in {self.name!r} could be {found[0]} or {found[1]}"
            self.doubt = number, f"{choice}, so such cells are kept as text. {self.fix}"

    def _meanings(self, cell: str) -> list[Any]:
        assumed = self.assumed if self.assumed and self.assumed in cell else None
        return meanings(self.read(cell), self.convention or assumed)


def column_types(
    names: Sequence[str],
    sample: Sequence[Mapping[str, Any]],
    date_order: str | None,
    decimal_mark: str | None,
    has_types: bool,
) -> Iterator[ColumnType]:
    """The columns to convert. Where the format `has_types`, only dates are not as it says."""
    for name in names:
        cells = list(dict.fromkeys(_cells(name, sample)))[:50]
        dated = _DATE_NAME.search(name)
        filled = [str(record[name]) for record in sample[:50] if name in record]
        if dated and not has_types and _mostly(filled, _day_number):
            yield ColumnType(name, _day_number, "")
        elif _mostly(cells, _date) and (dated or not all(map(str.isdecimal, cells))):
            if not (has_types and all(re.match(r"\d{4}-\d\d-\d\d($|T)", cell) for cell in cells)):
                fix = "Say which with --date-order dmy or mdy"
                yield ColumnType(name, _date, fix, date_order)
        elif has_types or _CODE_NAME.search(name) or any(map(_CODE.match, cells)):
            continue
        elif _mostly(cells, _number):
            yield ColumnType(name, _number, "Write numbers like 1234.5", assumed=decimal_mark)
        elif _mostly(cells, _truth):
            yield ColumnType(name, _truth, "")


def _cells(name: str, records: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for record in records:
        if type(cell := record.get(name)) is str:
            if len(cell) > _LONGEST:
                yield "text"
            elif cell.strip().lower() not in _MISSING:
                yield cell


def _mostly(cells: list[str], read: Callable[[str], Mapping[str, Any]]) -> bool:
    return sum(bool(read(cell)) for cell in cells) >= 0.8 * len(cells) > 0


_date = lru_cache(4096)(date_readings)


def _day_number(cell: str) -> Mapping[str, str]:
    """A spreadsheet's date that has lost its format, from 1954 to 2064."""
    if not re.fullmatch(r"[2-5]\d{4}(\.\d+)?", cell):
        return {}
    return {
        "days": iso_date(datetime(1899, 12, 30) + timedelta(seconds=round(86400 * float(cell))))
    }


def _number(cell: str) -> Mapping[str, float]:
    if _CODE.match(cell):
        return {}
    if cell.isascii() and cell.isdecimal():
        return {".": int(cell), ",": int(cell)}
    readings = number_readings(cell).items()
    return {mark: int(x) if x.is_integer() and abs(x) < 2**53 else x for mark, x in readings}


def _truth(cell: str) -> Mapping[str, bool]:
    word = cell.strip().lower()
    return {"word": _TRUTHS[word]} if word in _TRUTHS else {}
