"""What a user can say about a search."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from eigentext.core.options import check_choice, check_count
from eigentext.errors import InputError

Mode = Literal["hybrid", "concept", "keyword"]
Collapse = Literal["conversations", "duplicates"]


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How to search.

    Attributes:
        n: How many hits.
        offset: Skip this many hits first, to get a later page.
        mode: concept ranks by meaning, keyword by BM25, and hybrid by both.
        dims: Use only the first so many dimensions. Fewer give broader matches.
        balance: The concept's part in a hybrid score, from 0 to 1. The default is 0.25 until tuned.
        where: A condition on a field: year=2020, topic=a,b, topic!=a, price<5 or date=2020..2021.
        group_by: Give only the best hit for each value of this field.
        collapse: Give only the best hit of each conversation, or of each group of duplicates.
        discount_quotes: In e-mail, count the words that a message only quotes at half weight.
        facets: Count the values of these fields among the matches.
        exact: Compare the query with every passage, even where there is an approximate index.
    """

    n: int | None = 10
    offset: int = 0
    mode: Mode = "hybrid"
    dims: int | None = None
    balance: float | None = None
    where: Any = None
    group_by: str | None = None
    collapse: Collapse | None = None
    discount_quotes: bool = True
    facets: tuple[str, ...] = ()
    exact: bool = False

    def __post_init__(self) -> None:
        if self.n is not None:
            check_count("n", self.n)
        check_count("offset", self.offset, least=0)
        check_choice("mode", self.mode, Mode)
        if self.collapse is not None:
            check_choice("collapse", self.collapse, Collapse)
            if self.group_by:
                raise InputError("Hits can be grouped in one way: use collapse or group_by.")
        if self.balance is not None and not (
            isinstance(self.balance, Real) and 0 <= self.balance <= 1
        ):
            raise InputError(f"balance must be from 0 to 1, not {self.balance!r}.")
        facets: Any = self.facets
        object.__setattr__(self, "facets", (facets,) if isinstance(facets, str) else tuple(facets))
