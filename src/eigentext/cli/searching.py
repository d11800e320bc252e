"""Commands that find documents."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flags, keywords
from eigentext.cli.output import say, show
from eigentext.errors import some_of
from eigentext.search.options import SearchOptions
from eigentext.search.query import Query


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class SearchFlags(Flags, SearchOptions):
    n: Annotated[int, Parameter(name="-n")] = SearchOptions.n


def search(*query: str, options: SearchFlags | None = None, common: Common = COMMON) -> None:
    """Find documents by meaning and by keyword."""
    hits = common.open().search(" ".join(query), **keywords(options))
    if unknown := hits.unknown_terms:
        known = len(hits.known_terms)
        say(f"{known} of {known + len(unknown)} words known. Unknown: {some_of(unknown)}.")
    show(hits, ["score", "id", "title"], common.json)


def similar(*ids: str, options: SearchFlags | None = None, common: Common = COMMON) -> None:
    """Find documents like one or more stored ones."""
    hits = common.open().search(Query(like=ids), **keywords(options))
    show(hits, ["score", "id", "title"], common.json)
