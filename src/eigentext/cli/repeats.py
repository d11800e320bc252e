"""Commands about text that recurs: duplicates, boilerplate and conversations."""

from typing import Annotated, Any

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag
from eigentext.cli.keeping import KEEP, Keep, WhereFlag
from eigentext.cli.output import say, show, show_json
from eigentext.core.records import cell_text
from eigentext.errors import plural


def duplicates(
    *,
    threshold: float | None = None,
    diff: Flag = False,
    where: WhereFlag = (),
    keeping: Keep = KEEP,
    common: Common = COMMON,
) -> None:
    """Group documents that have the same or nearly the same wording.

    Args:
        threshold: About the share of words that must be the same. The default is 0.87.
        diff: Show how each differs from its principal, as [-removed-] {+added+}.
    """
    from eigentext.organize import duplicates as library
    from eigentext.organize.differences import difference
    from eigentext.prepare.duplicates import NEAR

    docs = common.open()
    keeping.check(docs)
    groups = library.duplicates(docs, NEAR if threshold is None else threshold, where=where)
    rows, columns = (
        groups.rows(),
        ["principal", "id", "kind", "resemblance", *["difference"] * diff],
    )
    for row in rows if diff else ():
        is_near = row["kind"] == "near"
        changes = difference(docs[row["principal"]], docs[row["id"]]).marked() if is_near else ""
        row["difference"] = changes
    copies = plural(len(rows) - len(groups), "duplicate")
    say(f"{copies} in {plural(len(groups), 'group')}." if groups else "No duplicates.")
    if not keeping.keep(docs, groups.fields, lambda: rows, columns) or common.json:
        shown = rows if common.json else [row for row in rows if row["kind"] != "principal"]
        show(shown, columns, common.json)


def diff(
    first: Annotated[str, Parameter(name="ID", help="The id of the first document.")],
    second: Annotated[
        str, Parameter(name="OTHER_ID", help="The id of the one to compare it with.")
    ],
    /,
    *,
    whole: Flag = False,
    common: Common = COMMON,
) -> None:
    """Show what changed between two documents, as [-removed-] {+added+}.

    Args:
        whole: Show all the text, not only the words around each change.
    """
    from eigentext.organize.differences import difference

    docs = common.open()
    pieces = difference(docs[first], docs[second])
    if common.json:
        show_json(pieces)
    elif marked := pieces.marked(None if whole else 4):
        print("\n".join(map(cell_text, marked.splitlines())))
    else:
        say("They have the same words.")


def boilerplate(
    *,
    min_documents: int | None = None,
    min_words: int | None = None,
    where: WhereFlag = (),
    keeping: Keep = KEEP,
    common: Common = COMMON,
) -> None:
    """Find disclaimers, footers and other blocks that recur across documents.

    Args:
        min_documents: The fewest unrelated documents with a block. The default is from 4 to 30.
        min_words: The fewest words in a block. The default is 15.
    """
    from eigentext.organize import boilerplate as library

    docs = common.open()
    keeping.check(docs)
    words = library.MIN_WORDS if min_words is None else min_words
    blocks = library.boilerplate(docs, min_documents=min_documents, min_words=words, where=where)
    holders = plural(len({id for block in blocks for id in block.ids}), "document")
    say(f"{plural(len(blocks), 'block')} in {holders}." if blocks else "No boilerplate.")
    columns = ["block", "documents", "words", "text"]
    if not keeping.keep(docs, blocks.fields, blocks.rows, [*columns, "ids"]) or common.json:
        show(blocks.rows(), columns, common.json)


def conversations(*, where: WhereFlag = (), keeping: Keep = KEEP, common: Common = COMMON) -> None:
    """Group e-mail into conversations, and mark the messages that hold all of their text."""
    from eigentext.organize import conversations as library

    docs = common.open()
    keeping.check(docs)
    found = library.conversations(docs, where=where)
    rows: list[dict[str, Any]] = found.rows()
    inclusive = sum(row["inclusive"] for row in rows)
    say(
        f"{plural(len(rows), 'message')} in {plural(len(found), 'conversation')}. "
        f"Reading {inclusive:,} of them covers all the text."
        if rows
        else "No e-mail: no document has a message id, a sender and recipients, or a title in Re:."
    )
    columns = ["subject", "position", "id", "answers", "inclusive"]
    if (
        not keeping.keep(docs, found.fields, lambda: rows, ["conversation", *columns])
        or common.json
    ):
        show(rows, columns, common.json)
