"""What is searched for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Query:
    """Plain text, and the ids of stored documents to find more like."""

    text: str = ""
    like: tuple[str, ...] = ()
