"""The command that answers a query with terms."""

from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common
from eigentext.cli.output import say, show
from eigentext.cli.queries import QUERY, QueryFlags, QueryWords
from eigentext.errors import some_of


def terms(
    *words: QueryWords,
    asking: QueryFlags = QUERY,
    n: Annotated[int, Parameter(name="-n")] = 10,
    field: str | None = None,
    dims: int | None = None,
    common: Common = COMMON,
) -> None:
    """List the terms nearest a word, text or document.

    Args:
        words: A query, as for `search`.
        n: How many terms.
        field: List the nearest values of this field, such as suppliers or authors.
        dims: Use only the first so many dimensions.
    """
    found = common.open().terms(asking.query(words), n, field=field, dims=dims)
    if found.unknown_terms:
        say(f"Unknown: {some_of(found.unknown_terms)}.")
    elif not found:
        say("No term is near that.")
    show(found, ["score", "term"], common.json)
