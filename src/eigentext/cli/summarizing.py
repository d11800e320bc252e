"""Commands that show what long texts hold: segments, topic threads and summaries."""

from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag
from eigentext.cli.keeping import KEEP, Keep, WhereFlag
from eigentext.cli.output import say, show
from eigentext.cli.queries import QUERY, QueryFlags, QueryWords
from eigentext.core.excerpts import excerpt
from eigentext.errors import NotFoundError

Ids = Annotated[str, Parameter(name="ID")]
_OPENING = 80  # characters of a segment that a table shows


def segment(
    *ids: Ids,
    n_segments: Annotated[int | None, Parameter(name=["-n", "--n-segments"])] = None,
    where: WhereFlag = (),
    keeping: Keep = KEEP,
    common: Common = COMMON,
) -> None:
    """Cut documents where their topic changes.

    Args:
        ids: The documents. The default is all.
        n_segments: How many segments each has, if that is known.
    """
    from eigentext.organize.segments import topic_segments

    docs = common.open()
    keeping.check(docs)
    found = topic_segments(docs, ids or None, n_segments, where=where)
    if not keeping.keep(docs, found.fields, found.rows) or common.json:
        rows = found.rows()
        for row in () if common.json else rows:
            row["text"] = excerpt(row["text"], _OPENING)
        _show(rows, ["id", "number", "page", "terms", "text"], common, "There is no text to cut.")


def thread(
    *words: QueryWords,
    asking: QueryFlags = QUERY,
    id: Annotated[str | None, Parameter(name="--in")] = None,
    n: Annotated[int, Parameter(name="-n")] = 20,
    all: Flag = False,
    date_field: str = "date",
    where: WhereFlag = (),
    keeping: Keep = KEEP,
    common: Common = COMMON,
) -> None:
    """Follow a topic through dated documents, or through one long document.

    Args:
        words: The topic, as a query for `search`.
        id: The long document.
        n: The most places to show, spread over the whole thread.
        all: Show every place.
        date_field: The field that orders the documents.
    """
    from eigentext.organize.topic_threads import topic_thread

    docs = common.open()
    keeping.check(docs, asking.file)
    query, most = asking.query(words), None if all else n
    stops = topic_thread(docs, query, most, id=id, date_field=date_field, where=where)
    if not keeping.keep(docs, stops.fields, stops.rows) or common.json:
        columns = [*(["start"] if id else ["date", "id"]), "page", "score", "sentence", "new_terms"]
        if_none = f"The topic does not come up in {id or 'any document with a date'}."
        _show(stops.rows(), columns, common, if_none)


def summarize(
    *ids: Ids,
    n: Annotated[int, Parameter(name="-n")] = 5,
    query: Annotated[str | None, Parameter(alias="-q", group="Query")] = None,
    asking: QueryFlags = QUERY,
    each: Flag = False,
    where: WhereFlag = (),
    keeping: Keep = KEEP,
    common: Common = COMMON,
) -> None:
    """Summarise documents by their own sentences, in general or toward a query.

    Args:
        ids: The documents. The default is all, or those that a query finds.
        n: The most sentences.
        query: Summarise toward this. For a reader's interests, use --file or --like.
        each: Summarise each document apart.
    """
    from eigentext.organize import summaries

    docs = common.open()
    keeping.check(docs, asking.file)
    toward = None if query is None and asking == QUERY else asking.query((query or "",))
    try:
        found = summaries.summarize(docs, ids or None, n, query=toward, where=where, each=each)
    except NotFoundError as error:
        raise NotFoundError(f"{error}{'' if toward else ' For a topic, use -q.'}") from None
    if not keeping.keep(docs, found.fields, found.rows) or common.json:
        columns = [*["id"] * (len(ids) != 1), "page", "text"]
        _show(found.rows(), columns, common, "There is no sentence to give.")


def _show(rows: list[dict[str, object]], columns: list[str], common: Common, if_none: str) -> None:
    if not rows:
        say(if_none)
    filled = [name for name in columns if any(row[name] is not None for row in rows)]
    show(rows, filled, common.json)
