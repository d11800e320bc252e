"""Keeping each user's data apart, and reading the documents that it names."""

import json
from collections.abc import Iterable

from eigentext.document import indexed_text
from eigentext.errors import InputError
from eigentext.store.catalogue import Catalogue

DEFAULT_USER = "default"
_LONGEST_NAME = 200


def checked_name(noun: str, name: object) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise InputError(f"A {noun}'s name must be printable text, not {name!r}.")
    if len(name) > _LONGEST_NAME:
        raise InputError(f"A {noun}'s name can have at most {_LONGEST_NAME} characters.")
    return name


def kind_of(what: str, user: str, *more: str) -> str:
    """The kind of user data. Names are quoted, so that none can pass for another."""
    return f"{what}:{json.dumps([checked_name('user', user), *more])}"


def users_with(catalogue: Catalogue, what: str) -> list[str]:
    return [json.loads(kind.partition(":")[2])[0] for kind in catalogue.saved_kinds(f"{what}:")]


def texts_by_id(catalogue: Catalogue, ids: Iterable[str]) -> dict[str, str]:
    """The title and text of those of the documents that are still there."""
    by_key = {version.key: id for id, version in catalogue.versions(ids).items()}
    texts = catalogue.texts_of(list(by_key))
    return {
        by_key[key]: indexed_text(*parts) for key, parts in zip(sorted(by_key), texts, strict=True)
    }
