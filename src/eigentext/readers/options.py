"""What a user can say about how sources are read."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How sources are read.

    Attributes:
        id_field: The field or column that holds each record's id.
        title_field: The field or column that holds its title.
        text_field: The field or column that holds its text.
        strict: Stop at the first file or line that cannot be read, instead of reporting it.
    """

    id_field: str | None = None
    title_field: str | None = None
    text_field: str | None = None
    strict: bool = False
