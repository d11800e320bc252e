"""From rows of cells to records: finding the header among titles and empty rows."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from eigentext.readers.cells import as_text
from eigentext.readers.names import ID_NAMES, TEXT_NAMES, TITLE_NAMES, plain_name
from eigentext.readers.numbers import number_readings

Row = tuple[int, Sequence[Any]]  # a line number and its cells
Records = Iterator[tuple[int, dict[str, Any]]]
Complain = Callable[[str, str], None]  # takes a reason and a place

_SAMPLE_ROWS = 50
_USUAL_NAMES = frozenset(map(plain_name, (*ID_NAMES, *TITLE_NAMES, *TEXT_NAMES)))


@dataclass
class Sheet:
    """Rows of cells, to be gone through once.

    Attributes:
        name: Empty unless the file has several sheets.
        delimiter: Empty for a spreadsheet.
    """

    rows: Iterator[Row]
    name: str = ""
    delimiter: str = ""

    @property
    def decimal_mark(self) -> str | None:
        """The one to assume. Where semicolons separate the cells, it is often the comma."""
        return None if self.delimiter == ";" else "."

    def place(self, number: int) -> str:
        unit = "line" if self.delimiter else "row"
        return f"sheet {self.name}, {unit} {number}" if self.name else f"{unit} {number}"

    def peek(self, count: int) -> list[Row]:
        """The first rows that are not empty, which stay in `rows`."""
        rows = (row for row in self.rows if _has_content(row[1]))
        first = list(islice(rows, count))
        self.rows = chain(first, rows)
        return first


def find_header(
    sheet: Sheet, names: Iterable[str] = (), headerless: Sequence[str] = ()
) -> tuple[list[str], int]:
    """The names of the columns, and how many of the rows that are not empty precede the data.

    `names` are those that a header may well hold. If there is a `headerless`, it names the columns
    of a sheet whose first row looks like data.
    """
    sample = sheet.peek(_SAMPLE_ROWS)
    if not sample:
        return list(headerless), 0
    known = _USUAL_NAMES | set(map(plain_name, (*names, *headerless)))
    first = _first_of_table(sample, known)
    header, below = sample[first][1], [cells for _, cells in sample[first + 1 :]]
    if headerless and not _looks_like_header(header, below, known):
        width = max(len(cells) for _, cells in sample[first:])
        return _distinct([*headerless, *[""] * width][:width]), first
    columns = _distinct([" ".join(as_text(cell).split()) for cell in header])
    return columns, first + 1 + _further_header_rows(below)


def sheet_records(sheet: Sheet, columns: list[str], skip: int, complain: Complain) -> Records:
    """Each row by column name, without its empty cells."""
    header = None
    for index, (number, cells) in enumerate(sheet.rows):
        if index < skip:
            header = cells
        elif any(map(_is_filled, cells[len(columns) :])):
            reason = f"it has {len(cells)} cells but the header has {len(columns)}"
            complain(
                f"{reason}. Put quotes around text with {sheet.delimiter!r}", sheet.place(number)
            )
        elif cells != header:  # which comes again where files were joined
            named = zip(columns, cells, strict=False)
            yield number, {name: typed for name, cell in named if (typed := _trimmed(cell)) != ""}


def _first_of_table(sample: list[Row], known: Collection[str]) -> int:
    counts = [sum(map(_is_filled, cells)) for _, cells in sample]
    usual = sorted(counts)[3 * len(counts) // 4]
    top = range(min(len(sample), 15))
    named = [i for i in top if any(plain_name(cell) in known for cell in sample[i][1])]
    if usual == 1:
        return named[0] if named and named[0] < 4 else 0
    for index in top:
        number, cells = sample[index]
        count = counts[index] + (not _is_filled(cells[0]))  # row names have no heading
        label = as_text(cells[0]).strip()
        stands_apart = index + 1 < len(sample) and sample[index + 1][0] > number + 1
        if stands_apart or label.startswith("# ") or label.endswith(":"):
            is_note = count < usual or (bool(named) and index < named[0] <= index + 4)
        else:
            is_group_heading = count < usual and named[:1] == [index + 1]
            is_note = 2 * count <= usual or is_group_heading
        if not is_note or (index in named and counts[index] > 1):
            return index
    return 0


def _further_header_rows(below: list[Sequence[Any]]) -> int:
    """Qualtrics adds the questions and their ids, and SurveyMonkey the kinds of answer."""
    if len(below) > 1 and as_text(below[1][0]).startswith('{"ImportId"'):
        return 2
    return int(bool(below) and "Open-Ended Response" in below[0])


def _looks_like_header(
    cells: Sequence[Any], below: list[Sequence[Any]], known: Collection[str]
) -> bool:
    for index, cell in enumerate(cells):
        column = [row[index] for row in below if index < len(row) and _is_filled(row[index])]
        if plain_name(cell) in known and cell not in column:
            return True
        are_numbers = len(column) > 1 and all(map(number_readings, column))
        if are_numbers and _is_filled(cell) and not any(map(str.isdigit, as_text(cell))):
            return True
    return False


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for number, name in enumerate(names, 1):
        name = name or f"column {number}"
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({number})")
    return distinct


def _has_content(cells: Sequence[Any]) -> bool:
    """A table copied from a web page or a chat can come between Markdown's code fences."""
    is_fence = len(cells) == 1 and str(cells[0]).startswith("```")
    return not is_fence and any(map(_is_filled, cells))


def _trimmed(cell: Any) -> Any:
    return cell.strip() if type(cell) is str else cell


def _is_filled(cell: Any) -> bool:
    return bool(cell) and not cell.isspace() if type(cell) is str else cell is not None
