"""The sheet that each job here returns, for the command line and the workbench to show."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from eigentext.core.files import StrPath
from eigentext.core.records import Tabular
from eigentext.readers.table_writing import write_table

Row = dict[str, Any]


@dataclass(frozen=True)
class ResultSheet(Tabular):
    """Rows whose cells are numbers, texts, lists of texts or None.

    Attributes:
        brief: The few columns to show where there is no room for all.
        notes: What holds for the whole sheet, such as how far to trust it.
    """

    rows: list[Row]
    brief: list[str]
    notes: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    @property
    def columns(self) -> list[str]:
        return list({name: None for row in self.rows for name in row}) or self.brief

    def save(self, path: StrPath) -> None:
        """Write CSV, or TSV or JSON Lines if the name says so."""
        write_table(path, self.rows, self.columns)


def row_of(record: Any, *names: str, **first: Any) -> Row:
    """Some attributes of a record, after the cells in `first`."""
    cells = {**first, **{name: getattr(record, name) for name in names}}
    return {name: round(c, 4) if isinstance(c, float) else c for name, c in cells.items()}


def with_unread(rows: Iterable[Row], unread: dict[str, str]) -> list[Row]:
    """A student whose file cannot be read keeps a row, without a score."""
    rows = list(rows)
    blank = dict.fromkeys(rows[0] if rows else ())
    return rows + [
        {**blank, "id": id, "score": None, "reason": f"The file cannot be read: {why}."}
        for id, why in unread.items()
    ]
