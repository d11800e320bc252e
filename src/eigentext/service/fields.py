"""Which of a collection's fields are worth offering as facets, and which hold dates."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from typing import Any

from eigentext.collection.collection import Collection

_SAMPLE = 400
_LONGEST_VALUE = 80
_PEOPLE = re.compile("author|^from$|sender|people|person|owner|inventor|expert", re.IGNORECASE)
_COMPANIES = re.compile("compan|^org|firm|supplier|vendor|assignee", re.IGNORECASE)
_MAIL = re.compile("message.?id|in.?reply.?to|sender|from", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Fields:
    """
    Attributes:
        groups: Those with short values that documents share, such as authors or topics.
    """

    names: list[str]
    groups: list[str]
    dates: list[str]

    def holders(self) -> list[str]:
        """Those that could say whose a document is, the likeliest first."""
        names = [name for name in dict.fromkeys(self.groups + self.names) if name not in self.dates]
        return sorted(names, key=lambda name: not _PEOPLE.search(name))

    def has_mail(self) -> bool:
        return any(map(_MAIL.fullmatch, self.names))

    def companies(self) -> list[str]:
        return [name for name in self.names if _COMPANIES.search(name)]


def fields_of(docs: Collection) -> Fields:
    """Judged on a sample, once for each state of the collection."""
    with docs.store.snapshot() as (catalogue, index):
        changes = catalogue.field_changes()
        if (found := index.memo.get("fields")) and found[0] == changes:
            known: Fields = found[1]
            return known
        names = catalogue.field_names()
        values: dict[str, list[Any]] = defaultdict(list)
        for key in index.live_keys[:: max(len(index.live_keys) // _SAMPLE, 1)].tolist():
            for name, value in next(catalogue.documents(key, key + 1))[1].fields.items():
                values[name].append(value)
    for name in names:
        values[name] += islice(docs.saved_field(name).to_dict().values(), _SAMPLE)
    texts = {name: _texts(values[name]) for name in names}
    dates = [name for name in names if texts[name] and all(map(_DATE.match, texts[name]))]
    groups = [name for name in names if name not in dates and _are_shared(texts[name])]
    groups.sort(key=lambda name: -_worth(texts[name]))
    index.memo["fields"] = changes, (fields := Fields(names, groups, dates))
    return fields


def _texts(values: list[Any]) -> list[str]:
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [str(item) for item in items if item not in (None, "") and not isinstance(item, dict)]


def _worth(texts: list[str]) -> float:
    """A good facet has many values, and each of them often."""
    return (len(texts) - len(set(texts))) * math.log(len(set(texts)))


def _are_shared(texts: list[str]) -> bool:
    return 1 < len(set(texts)) < 0.75 * len(texts) and max(map(len, texts)) <= _LONGEST_VALUE
