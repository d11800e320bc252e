"""The commands of a document review, and those for tags and notes."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag
from eigentext.cli.keeping import Output, WhereFlag, check_table_file, write_rows
from eigentext.cli.output import say, show, show_json
from eigentext.core.records import to_plain
from eigentext.errors import InputError, plural
from eigentext.organize import annotating
from eigentext.organize.review import RECENT, Review, reviews
from eigentext.organize.saving import REVIEWS
from eigentext.organize.selection import selected_ids, with_texts

By = Annotated[
    str | None,
    Parameter(env_var="EIGENTEXT_USER", help="Who is doing this. The default is your login name."),
]
Ids = tuple[str, ...]
_SHOWN_CHARACTERS = 3000
_KEYS = {"y": True, "n": False}


def review(
    name: str | None = None,
    query: str | None = None,
    /,
    *,
    n: Annotated[int, Parameter(name="-n")] = 10,
    where: WhereFlag = (),
    interactive: Annotated[Flag, Parameter(alias="-i")] = False,
    by: By = None,
    output: Output = None,
    common: Common = COMMON,
) -> None:
    """Serve the documents likeliest to be relevant, learning from each decision.

    Args:
        name: The review, and the field that holds its decisions. Without it, list the reviews.
        query: What is sought. This starts the review.
        n: How many documents.
        interactive: Show one document at a time, and ask about each.
        output: Write the documents to this table, to fill in and give to `decide --file`.
    """
    docs = common.open()
    if name is None:
        if not (found := reviews(docs)):
            say("There is no review yet. Start one with `eigentext review NAME QUERY`.")
        return show(found, ["name", "documents", "decided", "relevant", "query"], common.json)
    check_table_file(docs, output)
    if output and output.exists():
        raise InputError(f"{output} exists, and may hold decisions. Write to another file.")
    if query is not None and (where or name not in docs.saved(REVIEWS)):
        Review.start(docs, name, query, where=where)
    current = Review(docs, name)
    if (where and query is None) or (query or "").strip() not in ("", current.status().query):
        raise InputError(f"The review {name!r} keeps the query and conditions that it began with.")
    if interactive:
        _ask(current, by)
    elif output:
        blank = {"relevant": None, "note": None}
        rows = with_texts(docs, ({"id": c.id, **blank} for c in current.next(n)))
        write_rows(output, rows, ["id", *blank, "title", "text"])
    else:
        show(current.next(n), ["id", "score", "title"], common.json)
    return _say_status(current)


def decide(
    name: str,
    /,
    *,
    relevant: Annotated[Ids, Parameter(alias="-y", consume_multiple=True)] = (),
    irrelevant: Annotated[Ids, Parameter(alias="-n", consume_multiple=True)] = (),
    undo: Annotated[Ids, Parameter(consume_multiple=True)] = (),
    file: Path | None = None,
    note: str | None = None,
    by: By = None,
    common: Common = COMMON,
) -> None:
    """Record which documents are relevant to a review.

    Args:
        name: The review.
        relevant: The ids of relevant documents.
        irrelevant: The ids of irrelevant ones.
        undo: The ids of documents to make undecided again.
        file: A table with the columns id and relevant (yes or no), and optionally note.
        note: A note to add to each of the documents.
    """
    from eigentext.organize.decision_tables import read_decisions

    current = Review(common.open(), name)
    decisions, notes = read_decisions(file, name) if file else ({}, {})
    for ids, value in ((relevant, True), (irrelevant, False), (undo, None)):
        for id in ids:
            if decisions.setdefault(id, value) != value:
                raise InputError(f"The document {id!r} has two different decisions. Give one.")
    if not decisions:
        raise InputError("Give decisions with --relevant, --irrelevant or --file.")
    notes = (dict.fromkeys(decisions, note) if note else {}) | notes
    current.decide_many(decisions, by=by, notes=notes)
    return show_json([current.status()]) if common.json else _say_status(current)


def recall(
    name: str,
    /,
    *,
    sample: int | None = None,
    more: Flag = False,
    confidence: float = 0.95,
    common: Common = COMMON,
) -> None:
    """Estimate how much of what is relevant a review has found.

    Args:
        name: The review.
        sample: First draw this many undecided documents at random, for `review` to serve.
        more: Add them to the last sample, in place of drawing a new one.
        confidence: How often the interval is to hold the true recall.
    """
    current = Review(common.open(), name)
    if sample is not None:
        current.sample(sample, more=more)
        return show_json([current.status()]) if common.json else _say_status(current)
    if more:
        raise InputError("Say how many more with --sample.")
    found = current.recall(confidence)
    if common.json:
        return show_json([found])
    print(
        f"Recall is about {found.estimate:.1%}: from {found.low:.1%} to {found.high:.1%}, with "
        f"{found.confidence * 100:g}% confidence. {found.found:,} found, about {found.missed:,} "
        f"missed. Of {found.sampled:,} sampled, {found.sampled_relevant:,} relevant."
    )
    return _say_status(current)


def tag(
    name: str,
    /,
    *ids: str,
    where: WhereFlag = (),
    remove: Flag = False,
    by: By = None,
    common: Common = COMMON,
) -> None:
    """Tag documents. Find them again with --where tag=NAME.

    Args:
        name: The tag.
        ids: The documents.
        remove: Take the tag away.
    """
    docs = common.open()
    if not (ids or where):
        raise InputError("Give the documents' ids after the tag, or choose them with --where.")
    change = annotating.untag if remove else annotating.tag
    changes = change(docs, selected_ids(docs, where, ids or None), name, by=by)
    if common.json:
        show_json(changes)
    say(f"{'Untagged' if remove else 'Tagged'} {plural(len(changes), 'document')}.")


def note(id: str, text: str, /, *, by: By = None, common: Common = COMMON) -> None:
    """Add a note to a document.

    Args:
        id: The document.
        text: The note.
    """
    entry = annotating.note(common.open(), id, text, by=by)
    return show_json([entry]) if common.json else say(f"Added a note to {id}.")


def annotations(
    *ids: str,
    review: str | None = None,
    where: WhereFlag = (),
    output: Output = None,
    common: Common = COMMON,
) -> None:
    """List tags, notes and decisions, with who made each and when.

    Args:
        ids: Only those of these documents.
        review: Only those of this review.
        output: Write them to this CSV, TSV or JSON Lines file.
    """
    docs = common.open()
    check_table_file(docs, output)
    chosen = selected_ids(docs, where, ids or None) if ids or where else None
    found = Review(docs, review).history(chosen) if review else annotating.annotations(docs, chosen)
    columns = ["time", "by", "id", "action", "value", "review"]
    if output:
        write_rows(output, map(to_plain, found), columns)
    if common.json or not output:
        show(found, columns, common.json)


def _ask(current: Review, by: str | None) -> None:
    skipped: list[str] = []
    decided: list[str] = []
    candidates = current.next()
    while candidates:
        document = current.docs[candidates[0].id]
        rest = len(document.text) - _SHOWN_CHARACTERS
        say(f"\n==== {document.id}  {document.title}\n{document.text[:_SHOWN_CHARACTERS]}")
        if rest > 0:
            say(f"[{plural(rest, 'more character')}: m shows them]")
        while (key := _answer()) == "m":
            say(document.text[_SHOWN_CHARACTERS:])
        if key == "q":
            return
        if key in _KEYS:
            current.decide(document.id, _KEYS[key], by=by)
            decided.append(document.id)
        elif key == "s":
            skipped.append(document.id)
        elif key == "u" and decided:
            current.decide(decided[-1], None, by=by)
            candidates[:] = [replace(candidates[0], id=decided.pop())]
            continue
        candidates = current.next(skip=skipped)


def _answer() -> str:
    while True:
        say("Relevant? y(es), n(o), s(kip), u(ndo), m(ore), q(uit)")
        line = sys.stdin.readline().lower() or "q"
        if line.strip() in (
            "y",
            "yes",
            "n",
            "no",
            "s",
            "skip",
            "u",
            "undo",
            "m",
            "more",
            "q",
            "quit",
        ):
            return line.strip()[0]


def _say_status(current: Review) -> None:
    status = current.status()
    message = f"{status.decided:,} of {status.documents:,} decided, {status.relevant:,} relevant."
    if status.decided > RECENT:
        message += f" Of the last {RECENT}, {status.recent} relevant."
    if status.sample_left:
        message += (
            f" The sample has {status.sample_left:,} to decide, which `eigentext review "
            f"{status.name}` serves first."
        )
    say(message)
