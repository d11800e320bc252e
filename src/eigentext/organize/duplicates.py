"""Groups of documents with the same or nearly the same wording."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.records import Records
from eigentext.organize.selection import select
from eigentext.prepare.duplicates import NEAR
from eigentext.search.duplicates import originals_among
from eigentext.search.filters import Where


@dataclass(frozen=True)
class DuplicateGroup:
    """A principal, which is the one indexed first, and its duplicates, the nearest first.

    Attributes:
        ids: The principal and then the others.
        resemblances: For each, about the share of words that it has in common with the principal.
        exact: For each, whether its title and text are the principal's, letter for letter.
    """

    ids: list[str]
    resemblances: list[float]
    exact: list[bool]

    @property
    def principal(self) -> str:
        return self.ids[0]

    @property
    def kinds(self) -> list[str]:
        return ["principal", *("exact" if exact else "near" for exact in self.exact[1:])]


class DuplicateGroups(Records[DuplicateGroup]):
    """The largest first. A document with no duplicate is in none."""

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"principal": group.principal, "id": id, "kind": kind, "resemblance": resemblance}
            for group in self
            for id, kind, resemblance in zip(
                group.ids, group.kinds, group.resemblances, strict=True
            )
        ]

    def fields(self, name: str = "duplicate") -> dict[str, dict[str, Any]]:
        """For `save_fields`: each document's principal, its kind and its resemblance."""
        rows = self.rows()
        names = {name: "principal", f"{name}_kind": "kind", f"{name}_resemblance": "resemblance"}
        return {field: {row["id"]: row[key] for row in rows} for field, key in names.items()}


def duplicates(
    docs: Collection,
    threshold: float = NEAR,
    *,
    ids: Iterable[str] | None = None,
    where: Where | None = None,
) -> DuplicateGroups:
    """Group the documents whose resemblance to a principal reaches `threshold`.

    At 1, only letter case, spacing and punctuation may differ. `ids` and `where` limit the
    documents that are compared.
    """
    with docs.store.snapshot() as (catalogue, index):
        names, keys = select(catalogue, index, ids, where)
        originals, resemblances = originals_among(catalogue, keys.tolist(), threshold)
        is_copy = originals != np.arange(len(keys))
        same = np.flatnonzero(is_copy & (resemblances == 1))
        same = np.union1d(same, originals[same])
        stored = catalogue.texts_of(keys[same].tolist())
        hashes = dict(zip(same.tolist(), map(hash, stored), strict=True))
    members: dict[int, list[int]] = {}
    for row in np.flatnonzero(is_copy).tolist():
        members.setdefault(int(originals[row]), []).append(row)
    groups = DuplicateGroups()
    for first, rows in sorted(members.items(), key=lambda item: (-len(item[1]), item[0])):
        exact = {row: row in hashes and hashes[row] == hashes[first] for row in rows}
        rows.sort(key=lambda row: (not exact[row], -resemblances[row]))
        groups.append(
            DuplicateGroup(
                [names[row] for row in (first, *rows)],
                [round(float(resemblances[row]), 4) for row in (first, *rows)],
                [True, *(exact[row] for row in rows)],
            )
        )
    return groups
