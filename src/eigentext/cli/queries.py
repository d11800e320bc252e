"""How a query is given on the command line, and what is said of its words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import Flag
from eigentext.cli.output import say
from eigentext.document import indexed_text
from eigentext.errors import InputError, plural, some_of
from eigentext.search.query import Query
from eigentext.search.results import Hits

QueryWords = Annotated[str, Parameter(name="QUERY")]


@Parameter(name="*", group="Query")
@dataclass(frozen=True, kw_only=True)
class QueryFlags:
    """
    Attributes:
        plain: Take the query as plain text: no AND, OR, NOT, quotes, brackets or wildcards.
        file: Use the text of this file as the query.
        like: The id of a relevant document. Repeat the flag for several.
        unlike: The id of an irrelevant document.
    """

    plain: Flag = False
    file: Path | None = None
    like: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()

    def query(self, words: tuple[str, ...]) -> Query:
        text = " ".join(words)
        if self.file is not None:
            from eigentext.readers.sources import read

            documents = list(read(self.file))
            if not documents:
                raise InputError(f"There is no text in {self.file} to use as the query.")
            text = "\n".join([text, *(indexed_text(doc.title, doc.text) for doc in documents)])
        if not (text.strip() or self.like):
            raise InputError("Give something to search for: words, --file or --like.")
        make = Query if self.plain or self.file else Query.parse
        return make(text, like=self.like, unlike=self.unlike)


QUERY = QueryFlags()


def say_what_is_unknown(hits: Hits, query: Query) -> None:
    known, unknown = len(hits.known_terms), hits.unknown_terms
    if unknown:
        share = f"{known} of {plural(known + len(unknown), 'word')}"
        say(f"{share} {'is' if known == 1 else 'are'} known. Unknown: {some_of(unknown)}.")
        if hits.suggestions:
            say(f"Did you mean {', '.join(hits.suggestions.values())}?")
    elif not (known or query.like):
        say("The query has only stop words. Put it in quotes to match it as a phrase.")
    elif not hits:
        say("Nothing found.")
