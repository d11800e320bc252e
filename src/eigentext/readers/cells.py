"""What the cells of one column mean. One cell can be ambiguous where its column is not."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, list | tuple):
        return "\n".join(map(as_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a column of whole numbers with a gap in it
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or value != value else str(value)


def convention_of(column: Iterable[Mapping[str, Any]]) -> str | None:
    """Given each cell's readings by convention, the only convention that some cells call for."""
    needed = {next(iter(readings)) for readings in column if len(readings) == 1}
    return needed.pop() if len(needed) == 1 else None


def meanings(readings: Mapping[str, T], convention: str | None) -> list[T]:
    """What a cell may mean. More than one thing, if it is ambiguous."""
    if convention and convention in readings:
        return [readings[convention]]
    return list(dict.fromkeys(readings.values()))
