"""From a Document to the row that stores it."""

from typing import Any

import orjson
from xxhash import xxh3_128_digest

from eigentext.document import Document
from eigentext.errors import InputError
from eigentext.store.catalogue import Row

LONGEST_TEXT = 200_000_000  # characters; at four bytes each, SQLite still takes it
_JSON = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def to_row(key: int, document: Document) -> Row:
    id, title, text = document.id, document.title, document.text
    if not (isinstance(id, str) and isinstance(title, str) and isinstance(text, str) and id):
        raise InputError(
            f"The id, title and text of document {id!r} must be strings, and the id not empty."
        )
    if len(title) + len(text) > LONGEST_TEXT:
        raise InputError(
            f"Document {id!r} is longer than the limit of {LONGEST_TEXT:,} characters."
        )
    if not id.isprintable() and (id != _storable(id) or "\0" in id):
        raise InputError(f"The id {id!r} is not valid text.")
    try:
        fields = to_json(document.fields) if document.fields else "{}"
    except InputError as error:
        raise InputError(f"The fields of document {id!r} cannot be stored. {error}") from None
    try:
        return Row(key, id, document.source, digest(title, fields, text), title, fields, text)
    except UnicodeEncodeError:
        return to_row(
            key, Document(id, _storable(title), _storable(text), document.fields, document.source)
        )


def digest(title: str, fields: str, text: str) -> bytes:
    content = f"{len(title)} {len(fields)} {title}{fields}".encode() + text.encode()
    return xxh3_128_digest(content)


def to_json(value: Any) -> str:
    try:
        return orjson.dumps(value, _plain, _JSON).decode()
    except orjson.JSONEncodeError as error:
        raise InputError(f"{error}. Use text, numbers, dates, lists and dicts.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return value.isoformat()  # pandas has its own date types


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()  # half a surrogate pair has no UTF-8
