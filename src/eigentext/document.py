"""The unit that readers produce and collections hold."""

from dataclasses import dataclass, field
from typing import Any

PAGE_BREAK = "\f"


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
