"""The one way that results become JSON, tables in a notebook, and data frames."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import fields, is_dataclass
from itertools import islice
from typing import Any, SupportsIndex, TypeVar, overload

from eigentext.core.excerpts import excerpt

T = TypeVar("T")
_MOST_SHOWN = 60
# Control characters in a document could move the cursor or retitle the window.
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Tabular:
    """A result that iterates over its rows, so that a notebook shows it as a table."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each result."""
        from eigentext.core.extras import import_extra

        return import_extra("pandas", "frames").DataFrame(to_plain(list(self)))

    def _repr_html_(self) -> str:
        return _as_html(self)


class Records(list[T], Tabular):
    """A list of results. A slice of it is a table too."""

    @overload
    def __getitem__(self, place: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, place: slice) -> "Records[T]": ...
    def __getitem__(self, place: Any) -> Any:
        found = super().__getitem__(place)
        return Records(found) if isinstance(place, slice) else found


def _as_html(results: Iterable[Any]) -> str:
    from html import escape

    def line(tag: str, values: Iterable[Any]) -> str:
        texts = (excerpt(_brief(value), 240) for value in values)
        return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"

    first = list(islice(results, _MOST_SHOWN + 1))
    rows = [row if isinstance(row, dict) else {"": row} for row in to_plain(first[:_MOST_SHOWN])]
    filled = {name for row in rows for name in row if row[name] not in (None, "", [])}
    every = list({name: None for row in rows for name in row if name in filled})
    names = every[:_MOST_SHOWN]
    body = "".join(line("td", map(row.get, names)) for row in rows)
    note = "" if rows else "<p>No results.</p>"
    if len(first) > len(rows) or len(every) > len(names):
        total = f" of {len(results):,}" if isinstance(results, Sized) else ""
        note = f"<p>{len(rows)}{total} rows. <code>to_frame()</code> has the whole table.</p>"
    # The classes keep a notebook from reading dollar signs as mathematics.
    table = f"<thead>{line('th', names)}</thead><tbody>{body}</tbody>"
    return f'<table class="tex2jax_ignore mathjax_ignore">{table}</table>{note}'


def _brief(value: Any) -> str:
    """A cell's text, in which records show their values alone."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "; ".join(" ".join(map(_brief, record.values())) for record in value)
    return cell_text(value)


def cell_text(value: Any) -> str:
    """A value on one line, for a table."""
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    return "" if value is None else " ".join(CONTROLS.sub(" ", str(value)).split())


def to_plain(value: Any) -> Any:
    """Dataclasses become dicts of their public fields, and of the properties in `COMPUTED`."""
    if is_dataclass(value):
        names = [field.name for field in fields(value) if not field.name.startswith("_")]
        return {
            name: to_plain(getattr(value, name))
            for name in (*names, *getattr(value, "COMPUTED", ()))
        }
    if isinstance(value, Mapping):
        return {str(name): to_plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    return value if value is None or isinstance(value, str | int | float) else str(value)
