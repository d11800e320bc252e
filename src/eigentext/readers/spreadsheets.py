"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from eigentext.readers.dates import iso_date
from eigentext.readers.grids import Sheet
from eigentext.readers.limits import Unreadable

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def workbook_sheets(data: bytes) -> Iterator[Sheet]:
    """The sheets that are not empty."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        ]
    except calamine.PasswordError:
        raise Unreadable("it is encrypted") from None
    except calamine.CalamineError as error:
        raise Unreadable(f"it is damaged, or not a workbook ({error})") from None
    sheets = [sheet for sheet in sheets if sheet.start is not None]
    for sheet in sheets:
        rows = enumerate(sheet.iter_rows(), 1)
        cells = ((number, list(map(_as_typed, row))) for number, row in rows)
        yield Sheet(cells, sheet.name if len(sheets) > 1 else "")


def _as_typed(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    if isinstance(cell, date):
        return iso_date(cell)
    return str(cell) if isinstance(cell, time | timedelta) else cell
