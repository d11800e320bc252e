"""Results go to standard output, as a table or as JSON Lines. All else goes to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from eigentext.core.records import CONTROLS, cell_text, to_plain


def say(message: str) -> None:
    print(CONTROLS.sub(" ", message), file=sys.stderr)


def show_json(records: Iterable[Any]) -> None:
    for record in records:
        print(json.dumps(to_plain(record)))


def show(records: Iterable[Any], columns: Sequence[str], as_json: bool) -> None:
    """Show records whole as JSON Lines, or else some of their attributes as a table."""
    if as_json:
        return show_json(records)
    rows = [[_value(record, column) for column in columns] for record in records]
    return show_table(rows, columns) if rows else None


def show_table(rows: Sequence[Sequence[Any]], header: Sequence[str] | None = None) -> None:
    """On a terminal, an aligned table. In a pipe, tab-separated rows, the header kept out."""
    cells = [[cell_text(value) for value in row] for row in rows]
    if not sys.stdout.isatty():
        if header and not sys.stderr.isatty():
            print(*map(cell_text, header), sep="\t", file=sys.stderr)
        sys.stdout.writelines("\t".join(row) + "\n" for row in cells)
        return
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, show_header=header is not None, pad_edge=False, header_style="bold dim")
    for name, value in zip(header or [""] * len(rows[0]), rows[0], strict=True):
        is_number = header is not None and isinstance(value, int | float)
        table.add_column(
            name, justify="right" if is_number else "left", overflow="fold", no_wrap=is_number
        )
    for row in cells:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


def _value(record: Any, column: str) -> Any:
    return record[column] if isinstance(record, Mapping) else getattr(record, column)
