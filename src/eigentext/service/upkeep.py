"""Making a collection and looking after it."""

from dataclasses import astuple, dataclass
from itertools import chain
from typing import Annotated, Any

from pydantic import Field

from eigentext.alerts.inbox import add_with_alerts
from eigentext.collection.collection import Collection
from eigentext.collection.drift import has_outgrown_space
from eigentext.collection.options import BuildOptions, UpdateOptions
from eigentext.collection.report import Report
from eigentext.errors import InputError, some_of
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import Problem
from eigentext.service.desk import Desk
from eigentext.service.fields import Fields, fields_of
from eigentext.service.inputs import Count, Offset, Options, Strings, Upload
from eigentext.service.results import Changed, Page, page_of
from eigentext.service.task import task
from eigentext.service.uploads import Uploaded
from eigentext.space.settings import Settings

_SKIPPED = "skipped uploads"
_LEARNED = ("language", "entities", "phrases", "senses", "dims")
Learning = Annotated[dict[str, Any], Options(Settings, *_LEARNED)]
Splitting = Annotated[dict[str, Any], Options(BuildOptions, "split")]
Replacing = Annotated[dict[str, Any], Options(UpdateOptions, "replace")]
Columns = Annotated[
    dict[str, Any],
    Options(ReadOptions, "id_field", "title_field", "text_field", "date_order", "ocr"),
]


@dataclass(frozen=True)
class Overview:
    """
    Attributes:
        settings: Those that `rebuild` can change.
        needs_rebuild: Whether half the documents or more are new to the space.
    """

    name: str
    documents: int
    terms: int
    dims: int
    settings: dict[str, Any]
    needs_rebuild: bool
    fields: Fields


@task("GET", "/collection")
def overview(desk: Desk) -> Overview:
    """Describe the collection."""
    index = desk.docs.store.index()
    settings = {name: getattr(index.space.settings, name) for name in _LEARNED}
    return Overview(
        name=desk.home.path.stem,
        documents=len(index.live_keys),
        terms=len(index.space.model.terms),
        dims=index.space.dims,
        settings=settings | {"split": index.manifest.split},
        needs_rebuild=has_outgrown_space(index),
        fields=fields_of(desk.docs),
    )


@task("GET", "/collection/skipped", role="editor")
def skipped(desk: Desk, *, n: Count = 50, offset: Offset = 0) -> Page[Problem]:
    """List the files, and parts of files, that could not be read."""
    with desk.docs.store.reading() as catalogue:
        indexed = catalogue.problems()
    uploaded = chain.from_iterable(desk.docs.saved(_SKIPPED).to_dict().values())
    return page_of([Problem(*problem) for problem in chain(uploaded, indexed)], n, offset)


@task("POST", "/collection/files", "Adding files", role="editor", slow=True)
def add_files(
    desk: Desk, *, files: list[Upload], columns: Columns, replacing: Replacing, learning: Learning
) -> Report:
    """Add files of any supported format. The first ones make the collection.

    Args:
        files: Documents, tables, mailboxes or archives.
    """
    uploaded = Uploaded(files, ReadOptions(**columns))
    documents = iter(uploaded)
    first = next(documents, None)
    if first is None and not desk.home.is_built:
        reasons = some_of([str(problem) for problem in uploaded.problems], 3)
        raise InputError(f"No documents were found. {reasons}".strip())
    report = _add(desk, chain([first] if first else [], documents), replacing, learning)
    report.problems += uploaded.problems
    report.notes += uploaded.notes
    saved = desk.docs.saved(_SKIPPED)
    sent = {file.name for file in files}
    problems = {name: found for name, found in saved.to_dict().items() if name not in sent}
    for problem in uploaded.problems:
        problems.setdefault(problem.source, []).append(list(astuple(problem)))
    saved.set_many(problems, replace_all=True)
    return report


@task("POST", "/documents", role="editor")
def add_records(
    desk: Desk,
    *,
    documents: Annotated[list[dict[str, Any]], Field(min_length=1)],
    replacing: Replacing,
) -> Report:
    """Add records, all or nothing. A changed record replaces its earlier self.

    Args:
        documents: Objects with an id, a title, a text and any other fields.
    """
    return _add(desk, documents, replacing, {})


@task("DELETE", "/documents", role="editor")
def remove(desk: Desk, *, id: Strings) -> Changed:
    """Remove documents. `eigentext compact` then erases them from the disk."""
    return Changed(desk.docs.remove(id))


@task("POST", "/collection/rebuild", "Rebuilding", role="editor", slow=True)
def rebuild(desk: Desk, *, learning: Learning, splitting: Splitting) -> Overview:
    """Train the space again. Settings that are left out keep their values. Searches go on."""
    current = overview(desk).settings
    asked = learning | splitting
    desk.docs.rebuild(**{name: value for name, value in asked.items() if value != current[name]})
    return overview(desk)


def _add(desk: Desk, records: Any, replacing: dict[str, Any], learning: dict[str, Any]) -> Report:
    if not desk.home.is_built:
        with Collection.build(desk.home.path, records, **replacing, **learning) as docs:
            return docs.report or Report()
    settings = desk.docs.space.settings
    if changed := [name for name, value in learning.items() if value != getattr(settings, name)]:
        raise InputError(f"The space is trained already. Rebuild it to change {changed[0]}.")
    return add_with_alerts(desk.docs, records, **replacing)
