"""Keeping results as fields, which every search and command can then filter on."""

import re
from collections.abc import Mapping
from typing import Any

from eigentext.collection.collection import Collection
from eigentext.errors import InputError
from eigentext.store.catalogue import RESULTS_KIND, Catalogue

Fields = Mapping[str, Mapping[str, Any]]
"""For each field's name, its values by document id."""

REVIEWS = "reviews"  # each review keeps its decisions in a field of its name
_RESERVED = ("id", "title", "text", "source", "tag")
_NAME = re.compile(r"[^\W\d][\w-]*")


def save_fields(docs: Collection, fields: Fields) -> None:
    """Save a result's `fields()` in one commit, in place of an earlier result of that name.

    A field that came with the documents, or that somebody filled in, is never replaced.
    """
    if not fields:
        return
    name = next(iter(fields))
    with docs.store.changing() as catalogue:
        check_names(catalogue, *fields)
        for field in dict.fromkeys([*(catalogue.saved_value(RESULTS_KIND, name) or ()), *fields]):
            values = {id: v for id, v in fields.get(field, {}).items() if v is not None and v != []}
            docs.saved_field(field).write(catalogue.sql, values, replace_all=True)
        docs.saved(RESULTS_KIND).write(catalogue.sql, {name: list(fields)}, replace_all=False)


def check_names(catalogue: Catalogue, name: str, *more: str, replacing: bool = True) -> None:
    """Refuse names that are taken, unless by the earlier result called `name` that is replaced."""
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InputError(
            f"A field's name takes letters, digits, _ and -, and starts with a letter: {name!r}."
        )
    earlier = catalogue.saved_value(RESULTS_KIND, name) or ()
    if earlier and not replacing:
        raise InputError(f"A saved result is called {name!r} already. Choose another name.")
    reviews = catalogue.sql.execute("SELECT name FROM saved WHERE kind = ?", [REVIEWS])
    names = [*catalogue.field_names(), *(review for (review,) in reviews), *_RESERVED]
    taken = {known.casefold(): known for known in names if known not in earlier}
    for field in (name, *more):
        if known := taken.get(field.casefold()):
            raise InputError(f"The documents already have a field {known!r}. Choose another name.")
