"""What users save in a collection: labels, profiles, history. It outlives every rebuild."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import Any

from eigentext.store.catalogue import FIELD_KIND
from eigentext.store.database import Database


class Saved(MutableMapping[str, Any]):
    """One kind of user data: JSON values by name, each change committed at once.

    Values hold ids and text, never vectors or row numbers. Changes do not wait for a build.
    """

    def __init__(self, database: Database, kind: str, by_document: bool) -> None:
        self._database = database
        self._kind = kind
        self._by_document = by_document

    def __getitem__(self, name: str) -> Any:
        rows = self._select("value", "AND name = ?", name)
        if not rows:
            raise KeyError(name)
        return json.loads(rows[0][0])

    def __setitem__(self, name: str, value: Any) -> None:
        self.set_many({name: value})

    def __delitem__(self, name: str) -> None:
        with self._database.transaction(write=True) as sql:
            statement = "DELETE FROM saved WHERE kind = ? AND name = ?"
            if not sql.execute(statement, [self._kind, name]).rowcount:
                raise KeyError(name)
            self._count_change(sql)

    def __iter__(self) -> Iterator[str]:
        return (name for (name,) in self._select("name", "ORDER BY rowid"))

    def __len__(self) -> int:
        return int(self._select("count(*)", "")[0][0])

    def to_dict(self) -> dict[str, Any]:
        """Everything, in one read."""
        rows = self._select("name, value", "ORDER BY rowid")
        return {name: json.loads(value) for name, value in rows}

    def set_many(self, values: Mapping[str, Any], *, replace_all: bool = False) -> None:
        """Save several values in one commit, optionally in place of all earlier ones."""
        with self._database.transaction(write=True) as sql:
            self.write(sql, values, replace_all)

    def write(self, sql: sqlite3.Connection, values: Mapping[str, Any], replace_all: bool) -> None:
        """`set_many` as a part of a larger transaction."""
        from eigentext.store.rows import to_json

        rows = [
            (self._kind, name, name if self._by_document else None, to_json(value))
            for name, value in values.items()
        ]
        if replace_all:
            sql.execute("DELETE FROM saved WHERE kind = ?", [self._kind])
        sql.executemany("REPLACE INTO saved VALUES (?,?,?,?)", rows)
        self._count_change(sql)

    def set_about(self, values: Mapping[str, Any], documents: Mapping[str, str]) -> None:
        """`set_many`, with the id of each value's document, so that `compact` erases both."""
        with self._database.transaction(write=True) as sql:
            self.set_many(values)
            sql.executemany(
                "UPDATE saved SET document = ? WHERE kind = ? AND name = ?",
                [(documents[name], self._kind, name) for name in values],
            )

    def discard(self, names: Iterable[str]) -> None:
        """Delete those of the names that are there, in one commit."""
        with self._database.transaction(write=True) as sql:
            rows = [(self._kind, name) for name in names]
            sql.executemany("DELETE FROM saved WHERE kind = ? AND name = ?", rows)
            self._count_change(sql)

    def clear(self) -> None:
        self.set_many({}, replace_all=True)

    def _count_change(self, sql: sqlite3.Connection) -> None:
        if self._kind.startswith(FIELD_KIND):
            sql.execute("UPDATE state SET field_changes = field_changes + 1")

    def _select(self, columns: str, rest: str, *values: str) -> list[Any]:
        with self._database.transaction() as sql:
            query = f"SELECT {columns} FROM saved WHERE kind = ? {rest}"
            return sql.execute(query, [self._kind, *values]).fetchall()
