"""Reading one field of every document."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import numpy as np

from eigentext.core.arrays import Array
from eigentext.core.options import did_you_mean
from eigentext.errors import InputError
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index


class NoFieldError(InputError):
    """No document of the collection has the field."""


def field_values(catalogue: Catalogue, name: str) -> dict[int, Any]:
    """Values by document key. The name's letter case matters only between two such fields."""
    if values := catalogue.field(name):
        return values
    names = [*catalogue.field_names(), "id", "title", "source"]
    for known in names:
        if known.casefold() == name.casefold():
            return catalogue.field(known)
    raise NoFieldError(f"No document has a field {name!r}.{did_you_mean(name, names)}")


class Column:
    """A field as its distinct values, and a pair (`keys[i]`, `codes[i]`) for each use of one.

    Attributes:
        masks: A place for filters to keep their results for as long as the column is current.
    """

    def __init__(self, by_key: dict[int, Any], next_key: int) -> None:
        numbers: dict[tuple[bool, Any], int] = {}
        pairs: dict[tuple[int, int], None] = {}
        for key, value in by_key.items():
            for item in value if isinstance(value, list) else [value]:
                if item is not None and item != "":
                    plain = json.dumps(item) if isinstance(item, list | dict) else item
                    # True would otherwise be taken for 1.
                    pairs[key, numbers.setdefault((type(item) is bool, plain), len(numbers))] = None
        self.values = [value for _, value in numbers]
        self.keys, self.codes = np.array(list(pairs), np.int64).reshape(-1, 2).T
        self.masks: dict[Any, Array] = {}
        self._next_key = next_key

    def documents_where(self, test: Callable[[Any], bool]) -> Array:
        """A mask, by key, of the documents with a value that passes."""
        mask = np.zeros(self._next_key, bool)
        mask[self.keys[np.array([*map(test, self.values)], bool)[self.codes]]] = True
        return mask

    @cached_property
    def first_codes(self) -> Array:
        """By key, the code of each document's first value, or -1."""
        codes = np.full(self._next_key, -1)
        keys, firsts = np.unique(self.keys, return_index=True)
        codes[keys] = self.codes[firsts]
        return codes

    def counts(self, keys: Array) -> dict[Any, int]:
        """How many of these documents have each value, commonest first."""
        counts = np.bincount(self.codes[np.isin(self.keys, keys)], minlength=len(self.values))
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return {self.values[code]: int(counts[code]) for code in order.tolist()}


def column(catalogue: Catalogue, index: Index, name: str) -> Column:
    """Read once for each state of the collection and its saved fields."""
    changes = catalogue.field_changes()
    read_at, found = index.memo.get(("column", name), (None, None))
    if read_at != changes:
        found = Column(field_values(catalogue, name), index.manifest.next_key)
        index.memo["column", name] = changes, found
    return cast(Column, found)
