"""The unit that readers produce and collections hold."""

from dataclasses import dataclass, field
from typing import Any

PAGE_BREAK = "\f"
LONGEST_REPEATED_TITLE = 300


@dataclass(frozen=True, slots=True)
class Document:
    """A text with an id.

    Attributes:
        id: Unique within a collection.
        title: Searched together with the text.
        text: The body. A form feed ends a page.
        fields: JSON values by name. A list is a field with several values; dates are ISO 8601.
        source: The absolute path of the file that it was read from, if any.
    """

    id: str
    title: str = ""
    text: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    source: str = ""


def indexed_text(title: str, text: str, start: int = 0, end: int | None = None) -> str:
    """What is analysed for the passage `text[start:end]`: it, under its document's title."""
    return f"{title[:LONGEST_REPEATED_TITLE] if start else title}\n{text[start:end]}"
