"""What a request may hold, and how much of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints

MOST_RESULTS = 1000
MOST_ROWS = 100_000  # in an export, or skipped by an offset
LONGEST_TEXT = 1_000_000
MOST_ITEMS = 1000  # in a list of ids or texts

Count = Annotated[int, Field(ge=1, le=MOST_RESULTS)]
Some = Annotated[int, Field(ge=1, le=100)]
Quotes = Annotated[int, Field(ge=0, le=10)]
Offset = Annotated[int, Field(ge=0, le=MOST_ROWS)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Strings = Annotated[tuple[str, ...], Field(max_length=MOST_ITEMS)]
Few = Annotated[tuple[str, ...], Field(max_length=50)]

# The library trusts its caller with the machine. A request gets these in place of its types.
NARROWED = {
    "n": Count,
    "offset": Offset,
    "where": Few,
    "facets": Few,
    "balance": Annotated[float, Field(ge=0, le=1)] | None,
}


@dataclass(frozen=True)
class Upload:
    """A file that came with a request. The server chose `path`; `name` is only ever shown."""

    name: str
    path: Path


class Options:
    """Marks a task's parameter as some of the options that a library dataclass declares.

    They are named one by one, so that a path or an address never reaches a request by default.
    The task receives those that the request gave.
    """

    def __init__(self, kind: type, *names: str) -> None:
        self.kind, self.names = kind, names
