"""Tags and notes on documents, and the record of who did what to each, and when."""

import getpass
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Any

from eigentext.collection.collection import Collection
from eigentext.core.clock import now
from eigentext.core.records import Records
from eigentext.errors import InputError
from eigentext.store.catalogue import Catalogue

TAG_FIELD = "tag"
_HISTORY = "annotations"
_STORED_AS = ("action", "value", "by", "at", "review")  # an annotation's fields after its id
_LONGEST_TAG = 100
_LONGEST_NOTE = 100_000


@dataclass(frozen=True)
class Annotation:
    """One thing that somebody did to a document. The record is only ever added to.

    Attributes:
        action: "tag", "untag", "note" or "decide".
        value: The tag, the note's text, or "relevant", "irrelevant" or "undecided".
        time: In UTC, as ISO 8601.
        review: The review that a decision belongs to.
    """

    id: str
    action: str
    value: str
    by: str
    time: str
    review: str | None = None


def tag(
    docs: Collection, ids: str | Iterable[str], *tags: str, by: str | None = None
) -> Records[Annotation]:
    """Add tags, which `where="tag=NAME"` finds. Returns the changes. `by` defaults to the login."""
    return Records(_change_tags(docs, ids, tags, "tag", by))


def untag(
    docs: Collection, ids: str | Iterable[str], *tags: str, by: str | None = None
) -> Records[Annotation]:
    """Take tags away. The history keeps them."""
    return Records(_change_tags(docs, ids, tags, "untag", by))


def note(docs: Collection, id: str, text: str, *, by: str | None = None) -> Annotation:
    """Add a note to a document."""
    entry = Annotation(str(id), "note", checked_note(text), *who_and_when(by))
    with docs.store.changing() as catalogue:
        record(docs, catalogue, [entry])
    return entry


def annotations(docs: Collection, ids: str | Iterable[str] | None = None) -> Records[Annotation]:
    """The tags, notes and decisions of some documents or of all, oldest first."""
    with docs.store.reading() as catalogue:
        if ids is None:
            histories = docs.saved(_HISTORY).to_dict()
        else:
            catalogue.keys_of(listed := _listed(ids))
            histories = {id: catalogue.saved_value(_HISTORY, id) or [] for id in listed}
    found = [
        Annotation(id, *(entry[name] for name in _STORED_AS))
        for id, entries in histories.items()
        for entry in entries
    ]
    return Records(sorted(found, key=lambda entry: entry.time))


def record(docs: Collection, catalogue: Catalogue, entries: list[Annotation]) -> None:
    """Add to the history, inside the commit that makes the change."""
    ids = list(dict.fromkeys(entry.id for entry in entries))
    catalogue.keys_of(ids)
    histories = {id: catalogue.saved_value(_HISTORY, id) or [] for id in ids}
    for entry in entries:
        histories[entry.id].append(dict(zip(_STORED_AS, astuple(entry)[1:], strict=True)))
    docs.saved(_HISTORY, by_document=True).write(catalogue.sql, histories, replace_all=False)


def who_and_when(by: str | None) -> tuple[str, str]:
    try:
        who = getpass.getuser() if by is None else by
    except (KeyError, OSError):  # a container's user may have no name
        who = ""
    if not isinstance(who, str) or not who.strip():
        raise InputError("Say who is doing this, with --by NAME.")
    return who.strip(), now("milliseconds")


def checked_note(text: str) -> str:
    if not isinstance(text, str) or not 0 < len(text.strip()) <= _LONGEST_NOTE:
        raise InputError(f"A note is text of 1 to {_LONGEST_NOTE:,} characters.")
    return text.strip()


def _change_tags(
    docs: Collection, ids: str | Iterable[str], tags: Iterable[str], action: str, by: str | None
) -> list[Annotation]:
    wanted, listed, stamp = [*map(_checked_tag, tags)], _listed(ids), who_and_when(by)
    if not wanted:
        raise InputError("Name one tag or more.")
    changes: list[Annotation] = []
    values: dict[str, list[Any]] = {}
    with docs.store.changing() as catalogue:
        for id, key in zip(listed, catalogue.keys_of(listed), strict=True):
            # A saved field hides one that came with the document, so its tags are carried over.
            had = next(catalogue.documents(key, key + 1))[1].fields.get(TAG_FIELD) or []
            own = {str(name).casefold(): name for name in (had if isinstance(had, list) else [had])}
            for name in wanted:
                if (name.casefold() in own) == (action == "untag"):
                    if own.pop(name.casefold(), None) is None:
                        own[name.casefold()] = name
                    changes.append(Annotation(id, action, name, *stamp))
                    values[id] = list(own.values())
        record(docs, catalogue, changes)
        docs.saved_field(TAG_FIELD).write(catalogue.sql, values, replace_all=False)
    return changes


def _checked_tag(name: str) -> str:
    if not isinstance(name, str) or not 0 < len(name.strip()) <= _LONGEST_TAG:
        raise InputError(f"A tag is text of 1 to {_LONGEST_TAG} characters.")
    return " ".join(name.split())


def _listed(ids: str | Iterable[str]) -> list[str]:
    return [ids] if isinstance(ids, str) else list(dict.fromkeys(map(str, ids)))
