"""From a record (a dict, a JSON line) to a Document."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from eigentext.document import Document
from eigentext.errors import InputError
from eigentext.readers.options import ReadOptions

_ID_NAMES = ("id", "_id", "doc_id", "docid", "key", "uid")
_TITLE_NAMES = ("title", "subject", "headline")
_TEXT_NAMES = ("text", "body", "content", "contents", "abstract", "description")


class Columns(NamedTuple):
    """Which of a record's fields play the three special parts."""

    id: str | None
    title: str | None
    text: str | None

    def __str__(self) -> str:
        return ", ".join(f"{name!r} as {part}" for part, name in self._asdict().items() if name)


def choose_columns(record: Mapping[str, Any], options: ReadOptions) -> Columns:
    names = {str(name).strip().lower(): name for name in record}

    def choose(part: str, asked: str | None, usual: tuple[str, ...]) -> str | None:
        if asked is None:
            return next((names[name] for name in usual if name in names), None)
        if asked.lower() not in names:
            raise InputError(
                f"There is no field {asked!r} for the {part}, only {', '.join(names)}."
            )
        return names[asked.lower()]

    id = choose("id", options.id_field, _ID_NAMES)
    title = choose("title", options.title_field, _TITLE_NAMES)
    text = choose("text", options.text_field, _TEXT_NAMES)
    if text is None:
        others = [
            name for name in record if name not in (id, title) and isinstance(record[name], str)
        ]
        text = max(others, key=lambda name: len(record[name]), default=None)
    return Columns(id, title, text)


def to_document(
    record: Mapping[str, Any], columns: Columns, fallback_id: str, source: str
) -> Document:
    fields = dict(record)
    id, title, text = (_as_text(fields.pop(name, None)) if name else "" for name in columns)
    return Document(id or fallback_id, title, text, fields, source)


def _as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, list | tuple):
        return "\n".join(map(_as_text, value))
    return "" if value is None or value != value else str(value)
