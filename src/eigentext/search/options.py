"""What a user can say about a search."""

from dataclasses import dataclass
from typing import Literal

from eigentext.core.options import check_choice, check_count

Mode = Literal["hybrid", "concept", "keyword"]


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How to search.

    Attributes:
        n: How many hits.
        mode: concept ranks by meaning, keyword by BM25, and hybrid by both.
        dims: Use only the first so many dimensions. Fewer give broader matches.
    """

    n: int = 10
    mode: Mode = "hybrid"
    dims: int | None = None

    def __post_init__(self) -> None:
        check_count("n", self.n)
        check_choice("mode", self.mode, Mode)
