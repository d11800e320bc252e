"""Reading one field of every document."""

from typing import Any

from eigentext.core.options import did_you_mean
from eigentext.errors import InputError
from eigentext.store.catalogue import Catalogue


def field_values(catalogue: Catalogue, name: str) -> dict[int, Any]:
    """Values by document key. The name's letter case matters only between two such fields."""
    if values := catalogue.field(name):
        return values
    names = [*catalogue.field_names(), "id", "title", "source"]
    for known in names:
        if known.casefold() == name.casefold():
            return catalogue.field(known)
    raise InputError(f"No document has a field {name!r}.{did_you_mean(name, names)}")
