"""The one way that results become JSON, tables in a notebook, and data frames."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

T = TypeVar("T")
_MOST_SHOWN = 60
# Control characters in a document could move the cursor or retitle the window.
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Records(list[T]):
    """A list of results, which a notebook shows as a table."""

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each result."""
        return to_frame(self)

    def _repr_html_(self) -> str:
        return as_html(self)


def to_frame(results: Iterable[Any]) -> Any:
    """Any list of results as a pandas data frame."""
    from eigentext.core.extras import import_extra

    return import_extra("pandas", "frames").DataFrame(to_plain(list(results)))


def as_html(results: Sequence[Any]) -> str:
    from html import escape
    from textwrap import shorten

    def line(tag: str, values: Iterable[Any]) -> str:
        texts = (shorten(cell_text(value), 240, placeholder="…") for value in values)
        return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"

    rows = [row if isinstance(row, dict) else {"": row} for row in to_plain(results[:_MOST_SHOWN])]
    names = dict.fromkeys(name for row in rows for name in row if row[name] not in (None, "", []))
    body = "".join(line("td", map(row.get, names)) for row in rows)
    count = f"<p>{len(rows)} of {len(results):,}</p>" if len(rows) != len(results) else ""
    # The classes keep a notebook from reading dollar signs as mathematics.
    table = f"<thead>{line('th', names)}</thead><tbody>{body}</tbody>"
    return f'<table class="tex2jax_ignore mathjax_ignore">{table}</table>{count}'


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
