"""What a search returns."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Hit:
    id: str
    score: float
    title: str


class Hits(list[Hit]):
    """Hits, best first. `unknown_terms` are the query's words that the collection lacks."""

    def __init__(
        self, hits: Iterable[Hit], unknown_terms: list[str], known_terms: list[str]
    ) -> None:
        super().__init__(hits)
        self.unknown_terms = unknown_terms
        self.known_terms = known_terms
