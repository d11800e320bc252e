"""Keeping each row's id when the rows of a table without ids move.

Such a row is first named by its line. Tags, notes and decisions hang on that name, so when the file
is read again the name must follow the row, not stay with the line.
"""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from eigentext.document import Document
from eigentext.store.catalogue import Catalogue, Version
from eigentext.store.database import Database
from eigentext.store.rows import digest, to_row

_NUMBERED = re.compile(r"(.+):(\d+)(?:~\d+)?", re.DOTALL)


class _Unmatched(NamedTuple):
    """A row that is new or edited. `place` is where among the stored rows it would fall."""

    id: str
    line_id: str
    place: int


class _Table:
    def __init__(self, catalogue: Catalogue, source: str, name: str) -> None:
        versions = catalogue.versions_under(f"{name}:")
        # A removed row's id stays taken while there is user data for a new row to inherit.
        self._taken = {*versions, *catalogue.annotated_under(f"{name}:")}
        lines = {
            id: int(match[2])
            for id, version in versions.items()
            if version.source == source and (match := _NUMBERED.fullmatch(id)) and match[1] == name
        }
        self._stored = [(id, versions[id]) for id in sorted(lines, key=lines.__getitem__)]
        self._places: dict[bytes, list[int]] = {}
        for place in reversed(range(len(self._stored))):
            self._places.setdefault(self._stored[place][1].digest, []).append(place)
        self._place = -1
        self._unmatched: list[_Unmatched] = []

    def id_for(self, document: Document) -> str:
        """That of an equal stored row, or else one that is free."""
        if places := self._places.get(to_row(0, document).digest):
            self._place = places.pop()
            return self._stored[self._place][0]
        id, count = document.id, 1
        while id in self._taken:
            count += 1
            id = f"{document.id}~{count}"
        self._place += 1
        self._unmatched.append(_Unmatched(id, document.id, self._place))
        return id

    def edits(
        self, catalogue: Catalogue, keys: dict[str, int], accounted_for: Container[int]
    ) -> Iterator[tuple[int, str, Version]]:
        """Pair unmatched rows with those left over: by their text, and then by their place."""
        left = {
            place: version.key
            for place, (_, version) in enumerate(self._stored)
            if version.key not in accounted_for
        }
        if not left:
            return
        is_same_table = len(left) < len(self._stored)

        def text_of(key: int) -> str:
            return "\n".join(next(catalogue.texts_of([key])))

        by_text: dict[bytes, list[int]] = {}
        for place in reversed(left):
            by_text.setdefault(digest("", "", text_of(left[place])), []).append(place)
        rest = []
        for row in (row for row in self._unmatched if row.id in keys):
            if places := by_text.get(digest("", "", text_of(keys[row.id]))):
                del left[place := places.pop()]
                yield keys[row.id], *self._stored[place]
            else:
                rest.append(row)
        for row in rest:
            if row.place in left:
                key, (id, version) = keys[row.id], self._stored[row.place]
                in_place = is_same_table and id == row.line_id
                if in_place or _alike(text_of(key), text_of(version.key)):
                    del left[row.place]
                    yield key, id, version


def _alike(first: str, second: str) -> bool:
    """Whether half the words of the longer are in the other."""
    one, other = set(first.casefold().split()), set(second.casefold().split())
    return 2 * len(one & other) >= max(len(one), len(other))


class RowIds:
    """`names` has, for each file that was read before, the name that its ids start with."""

    def __init__(self, database: Database, names: dict[str, str]) -> None:
        self._database = database
        self._names = names
        self._tables: dict[tuple[str, str], _Table] = {}

    def applied(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            name = self._names.get(document.source)
            if name and (match := _NUMBERED.fullmatch(document.id)) and match[1].startswith(name):
                table = document.source, match[1]
                if table not in self._tables:
                    with self._database.transaction() as connection:
                        self._tables[table] = _Table(Catalogue(connection), *table)
                yield replace(document, id=self._tables[table].id_for(document))
            else:
                yield document

    def rename_edited(self, keys: dict[str, int], accounted_for: Container[int]) -> list[int]:
        """Give edited rows, now stored under `keys`, their old ids. Returns their old keys."""
        tables, self._tables = self._tables.values(), {}
        if not tables:
            return []
        with self._database.transaction() as connection:
            catalogue = Catalogue(connection)
            edits = [edit for each in tables for edit in each.edits(catalogue, keys, accounted_for)]
        with self._database.transaction(write=True, durable=False) as connection:
            Catalogue(connection).rename((key, id) for key, id, _ in edits)
        return [version.key for _, _, version in edits]
