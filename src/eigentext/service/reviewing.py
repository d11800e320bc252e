"""Deciding on documents one by one, and sorting the rest by those decisions."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from eigentext.errors import InputError
from eigentext.organize import annotating, categories, review
from eigentext.organize.categorizer import CategoryOptions
from eigentext.organize.recall import Recall
from eigentext.organize.saving import save_fields
from eigentext.organize.selection import selected_ids, titles
from eigentext.service.desk import Desk
from eigentext.service.inputs import Count, Few, Name, Options, Strings, Upload
from eigentext.service.results import Changed, Download, Page, spreadsheet, whole
from eigentext.service.searching import query_of
from eigentext.service.task import task
from eigentext.store.fields import Column

Categorizing = Annotated[dict[str, Any], Options(CategoryOptions, "min_confidence", "refine")]
_DECISIONS = {"relevant": True, "irrelevant": False, "undecided": None}
_MOST_TO_SUGGEST_FROM = 2000  # examples; more would keep the reader waiting


@dataclass(frozen=True)
class Progress:
    """
    Attributes:
        recall: It is null until a random sample has been decided.
        latest: The ids of your last decisions, newest first, and whether each is relevant.
    """

    status: review.ReviewStatus
    recall: Recall | None
    latest: dict[str, bool]


@dataclass(frozen=True)
class Tagging:
    """
    Attributes:
        id: A document to tag, or null if none is left.
        tags: How many documents have each tag.
        suggested: The tags that the tagged documents suggest for it.
    """

    id: str | None
    tags: dict[str, int]
    suggested: list[str]


@dataclass(frozen=True)
class Sorted:
    """`field` is where the labels were saved."""

    field: str
    counts: dict[str, int]
    unlabelled: int
    documents: list[categories.Categorized]

    def rows(self) -> Any:
        return categories.Categories(self.documents, [], several=True).rows()


@task("GET", "/reviews")
def reviews(desk: Desk) -> Page[review.ReviewStatus]:
    """List the reviews. All users share them."""
    return whole(review.reviews(desk.docs))


@task("POST", "/reviews", role="editor")
def start_review(desk: Desk, *, name: Name, q: str = "", where: Few = ()) -> review.ReviewStatus:
    """Start a review, which finds all the relevant documents while you read few.

    Args:
        name: Its decisions are also a field of this name.
        q: A description of what is sought.
    """
    return review.Review.start(desk.docs, name, q, where=where).status()


@task("GET", "/review")
def review_progress(desk: Desk, *, name: Name) -> Progress:
    """Say how far a review has come, and what share of the relevant documents it has found."""
    own, recall = review.Review(desk.docs, name), None
    with suppress(InputError):  # it needs a sample
        recall = own.recall()
    decisions, me = own.decisions(), annotating.who_and_when(desk.user.name or None)[0]
    deciders = {
        entry.id: entry.by
        for entry in own.history(list(decisions)[-200:])
        if entry.action == "decide"
    }
    mine = [id for id in reversed(decisions) if deciders.get(id) == me]
    return Progress(own.status(), recall, {id: decisions[id] for id in mine[:5]})


@task("GET", "/review/next")
def next_to_review(
    desk: Desk, *, name: Name, n: Count = 1, skip: Strings = ()
) -> Page[review.Candidate]:
    """Get the undecided documents likeliest to be relevant. An unfinished sample comes first."""
    return whole(review.Review(desk.docs, name).next(n, skip=skip))


@task("POST", "/review/decisions", role="editor")
def decide(
    desk: Desk,
    *,
    name: Name,
    id: str,
    decision: Literal["relevant", "irrelevant", "undecided"],
    note: str | None = None,
) -> Changed:
    """Record a decision, in place of any earlier one."""
    by = desk.user.name or None
    review.Review(desk.docs, name).decide(id, _DECISIONS[decision], by=by, note=note)
    return Changed(1)


@task("POST", "/review/sample", role="editor")
def draw_sample(
    desk: Desk, *, name: Name, size: Annotated[int, Field(ge=1, le=100_000)] = 400
) -> Changed:
    """Draw undecided documents at random. Once they are decided, recall can be estimated."""
    return Changed(len(review.Review(desk.docs, name).sample(size)))


@task("GET", "/review/export")
def export_review(desk: Desk, *, name: Name) -> Download:
    """Download a review's decisions as CSV, each with who made it, when, and any notes."""
    own = review.Review(desk.docs, name)
    decisions = own.decisions()
    named, notes = titles(desk.docs, decisions), dict[str, list[str]]()
    rows = {}
    for entry in own.history():
        if entry.action == "note":
            notes.setdefault(entry.id, []).append(entry.value)
        elif entry.id in decisions:
            cells = entry.id, named.get(entry.id), entry.value, entry.by, entry.time
            rows[entry.id] = dict(zip(_REVIEW_COLUMNS, cells, strict=False))
    records = [row | {"notes": notes.get(id)} for id, row in rows.items()]
    return spreadsheet("review", records, _REVIEW_COLUMNS)


_REVIEW_COLUMNS = ("id", "title", "decision", "by", "time", "notes")


@task("GET", "/tags/next")
def next_to_tag(desk: Desk, *, q: str = "", skip: Strings = (), id: str | None = None) -> Tagging:
    """Get an untagged document: the best for a query, or else one at random.

    Args:
        id: Get this document instead.
    """
    docs, saved = desk.docs, desk.docs.saved_field(annotating.TAG_FIELD).to_dict()
    tagged = {key: tags for key, tags in saved.items() if tags}
    examples = {key: tagged[key] for key in titles(docs, tagged)}  # those not removed since
    passed = {*examples, *skip}
    if id is None and q.strip():
        hits = docs.search(query_of(q), len(passed) + 1)
        id = next((hit.id for hit in hits if hit.id not in passed), None)
    elif id is None:
        ids = selected_ids(docs)
        order = np.random.default_rng(0).permutation(len(ids))
        id = next((ids[row] for row in order if ids[row] not in passed), None)
    column = Column(dict(enumerate(examples.values())), len(examples))
    counts, suggested = column.counts(column.keys), []
    if id is not None and len(counts) > 1 and len(examples) <= _MOST_TO_SUGGEST_FROM:
        with suppress(InputError):  # the examples may have no usable words
            suggested = categories.categorize(docs, examples, ids=[id]).documents[0].labels
    first_used = dict.fromkeys(e.value for e in annotating.annotations(docs) if e.action == "tag")
    return Tagging(id, {name: counts[name] for name in first_used if name in counts}, suggested)


@task("POST", "/tags", role="editor")
def tag(desk: Desk, *, id: Strings, tag: Name) -> Changed:
    """Tag documents. Tags are the field `tag`, and can be the examples for categories."""
    return Changed(len(annotating.tag(desk.docs, id, tag, by=desk.user.name or None)))


@task("DELETE", "/tags", role="editor")
def untag(desk: Desk, *, id: Strings, tag: Name) -> Changed:
    """Take a tag off documents."""
    return Changed(len(annotating.untag(desk.docs, id, tag, by=desk.user.name or None)))


@task("POST", "/categories", "Categorising", role="editor", slow=True, rows=Sorted.rows)
def categorize(
    desk: Desk,
    *,
    field: Name = annotating.TAG_FIELD,
    examples: Upload | None = None,
    save: Name = "category",
    options: Categorizing,
) -> Sorted:
    """Label every document from examples, and save the labels as a field.

    Args:
        field: The field whose values are the examples' labels.
        examples: In place of a field, a table with a column label and a column id or text.
        save: The new field's name. An earlier result of that name is replaced.
    """
    if not examples and field == annotating.TAG_FIELD:
        with desk.docs.store.reading() as catalogue:
            if field not in catalogue.field_names():
                raise InputError("No document is tagged yet. Tag a few of each category first.")
    # The library would take a field's name for a path, if there were such a file.
    source: Path | dict[str, Any] = examples.path if examples else desk.docs.field(field)
    found = categories.categorize(desk.docs, source, **options)
    save_fields(desk.docs, found.fields(save))
    counts = found.counts()
    unlabelled = counts.pop(None, 0)
    return Sorted(save, {str(k): n for k, n in counts.items()}, unlabelled, found.documents)
