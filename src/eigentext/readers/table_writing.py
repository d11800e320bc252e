"""Writing rows as a table that a spreadsheet opens safely and `read_table` reads back."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from eigentext.core.files import StrPath, replacing
from eigentext.errors import InputError
from eigentext.readers import spreadsheets
from eigentext.readers.cells import as_text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_table(
    path: StrPath, rows: Iterable[Mapping[str, Any]], columns: Sequence[str] = ()
) -> None:
    """Write CSV, or TSV or JSON Lines if the name says so. `columns` defaults to all keys."""
    path, rows = Path(path).expanduser(), list(rows)
    suffix = path.suffix.lower()
    if suffix in (*spreadsheets.SUFFIXES, ".parquet"):
        raise InputError(f"Cannot write {suffix} files. Name it .csv, which spreadsheets open.")
    if suffix == ".json":
        data = orjson.dumps(rows, option=orjson.OPT_SERIALIZE_NUMPY)
    elif suffix in (".jsonl", ".ndjson"):
        data = b"".join(
            orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY) + b"\n" for row in rows
        )
    else:
        text = csv_text(rows, columns, "\t" if suffix == ".tsv" else ",")
        # Excel takes UTF-8 for a Windows code page unless it is marked.
        data = text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")
    with replacing(path) as file:
        file.write(data)


def csv_text(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str] = (), delimiter: str = ","
) -> str:
    """CSV in which no text can run as a formula. A list's items are joined with "; "."""
    rows = list(rows)
    columns = columns or list({key: None for row in rows for key in row})
    output = io.StringIO()
    writer = csv.writer(output, delimiter=delimiter)
    writer.writerow(map(_guarded, columns))
    writer.writerows([_guarded(row.get(name)) for name in columns] for row in rows)
    return output.getvalue()


def _guarded(cell: Any) -> Any:
    if isinstance(cell, list | tuple):
        cell = "; ".join(map(as_text, cell))
    return f"'{cell}" if isinstance(cell, str) and _is_formula(cell) else cell


def unguarded(cell: Any) -> Any:
    """A cell as it was before `csv_text` kept it from running as a formula."""
    return cell[1:] if isinstance(cell, str) and cell[:1] == "'" and _is_formula(cell) else cell


def _is_formula(text: str) -> bool:
    return text.lstrip("' ").startswith(_FORMULA_STARTS)
