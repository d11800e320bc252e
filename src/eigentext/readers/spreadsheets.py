"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from eigentext.readers.dates import iso_date
from eigentext.readers.grids import Row, Sheet
from eigentext.readers.limits import Allowance, Unreadable
from eigentext.readers.parts import own_title

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Workbook:
    def __init__(self, data: bytes) -> None:
        import python_calamine as calamine

        if data.startswith(b"PK"):
            from zipfile import ZipFile

            members = ZipFile(io.BytesIO(data)).infolist()
            Allowance(len(data)).spend(sum(member.file_size for member in members))
        try:
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        except calamine.PasswordError:
            raise Unreadable("it is encrypted") from None

    def sheets(self) -> list[Sheet]:
        """Those that are not empty."""
        book = self._book
        try:
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
            ]
        except Exception as error:
            if "Cell limit" not in str(error):  # calamine has no class of error for it
                raise
            raise Unreadable(
                "a sheet spans more than the limit of 100 million cells. Delete any stray cell "
                "far from the rest"
            ) from None
        sheets = [sheet for sheet in sheets if sheet.start is not None]
        return [Sheet(_rows(sheet), sheet.name if len(sheets) > 1 else "") for sheet in sheets]

    def properties(self) -> dict[str, Any]:
        about = self._book.workbook_properties
        return {"title": own_title(about.title), "author": about.creator, "date": about.created}


def _rows(sheet: Any) -> Iterator[Row]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [cell if type(cell) is str else _as_typed(cell) for cell in row]


def _as_typed(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    if isinstance(cell, date):
        return iso_date(cell)
    return str(cell) if isinstance(cell, time | timedelta) else cell
