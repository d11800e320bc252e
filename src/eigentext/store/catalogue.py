"""What the catalogue holds, as seen and changed by one transaction."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.document import Document
from eigentext.errors import NotFoundError
from eigentext.store.manifest import Manifest

FIELD_KIND = "field:"  # user data of this kind, followed by a name, acts as a field
RESULTS_KIND = "results"  # for each saved result, the names of its fields

_WHOLE = f"""
    SELECT key, id, title, text, fields, source, (
        SELECT json_group_object(substr(kind, {len(FIELD_KIND) + 1}), json(value)) FROM saved
        WHERE document = id AND kind GLOB '{FIELD_KIND}*'
    ) FROM committed JOIN texts USING (key)"""
_ROWS_PER_STATEMENT = 256
_AMONG = "IN (SELECT value FROM json_each(?))"


def _starting(column: str) -> str:
    return f"{column} >= ?1 AND {column} < ?1 || char(1114111)"


class Row(NamedTuple):
    """A document as it is stored. `digest` covers its title, fields and text."""

    key: int
    id: str
    source: str
    digest: bytes
    title: str
    fields: str
    text: str


class Version(NamedTuple):
    """What is needed to tell whether a document has changed."""

    key: int
    source: str
    digest: bytes


class FileRecord(NamedTuple):
    """A file that has been read: the name in its ids, its stamp, and how many documents it gave."""

    path: str
    name: str
    stamp: str
    documents: int


def file_name(source: str) -> str:
    """A source without its folders, whichever system it was indexed on."""
    return source.replace("\\", "/").rpartition("/")[2]


class Catalogue:
    def __init__(self, connection: sqlite3.Connection, hides_folders: bool = False) -> None:
        self.sql = connection
        self._hides_folders = hides_folders

    def manifest(self) -> Manifest:
        return Manifest.from_json(self.manifest_text())

    def manifest_text(self) -> str:
        text: str = self.sql.execute("SELECT manifest FROM state").fetchone()[0]
        return text

    def commit_to(self, manifest: Manifest) -> None:
        text = replace(manifest, commit=os.urandom(8).hex()).to_json()
        self.sql.execute("UPDATE state SET manifest = ?", [text])

    def versions(self, ids: Iterable[str]) -> dict[str, Version]:
        query = f"SELECT id, key, source, digest FROM committed WHERE id {_AMONG}"
        return {
            id: Version(*rest) for id, *rest in self.sql.execute(query, [json.dumps(list(ids))])
        }

    def versions_under(self, prefix: str) -> dict[str, Version]:
        query = f"SELECT id, key, source, digest FROM committed WHERE {_starting('id')}"
        return {id: Version(*rest) for id, *rest in self.sql.execute(query, [prefix])}

    def annotated_under(self, prefix: str) -> list[str]:
        """The ids with this prefix that have user data, be their documents removed or not."""
        query = f"SELECT DISTINCT document FROM saved WHERE {_starting('document')}"
        return [id for (id,) in self.sql.execute(query, [prefix])]

    def keys_of(self, ids: Sequence[str]) -> list[int]:
        versions = self.versions(ids)
        for id in ids:
            if id not in versions:
                raise NotFoundError(f"There is no document with the id {id!r}.{self._hint(id)}")
        return [versions[id].key for id in ids]

    def _hint(self, id: str) -> str:
        """For a file's bare name, or its path from another folder."""
        query = "SELECT id FROM committed WHERE lower(substr('/' || id, -length(?1))) = lower(?1)"
        name = "/" + id.replace("\\", "/").rpartition("/")[2]
        name = name.encode(errors="replace").decode()
        close = [repr(other) for (other,) in self.sql.execute(f"{query} LIMIT 3", [name])]
        return f" Did you mean {' or '.join(close)}?" if close else ""

    def keys(self) -> Array:
        return self._integers("SELECT key FROM committed ORDER BY key")

    def tombstones(self) -> Array:
        return self._integers("SELECT key FROM tombstones")

    def count(self) -> int:
        count: int = self.sql.execute("SELECT count(*) FROM committed").fetchone()[0]
        return count

    def documents(self, start: int, stop: int) -> Iterator[tuple[int, Document]]:
        """The documents with keys in a range, in order."""
        rows = self.sql.execute(f"{_WHOLE} WHERE key >= ? AND key < ? ORDER BY key", [start, stop])
        for key, id, title, text, fields, source, saved in rows:
            yield key, Document(id, title, text, json.loads(fields) | json.loads(saved), source)

    def texts(self, start: int, stop: int) -> sqlite3.Cursor:
        """Key, title, text and fields: all that indexing needs of `documents`."""
        return self.sql.execute(
            "SELECT key, title, text, fields FROM committed JOIN texts USING (key)"
            " WHERE key >= ? AND key < ? ORDER BY key",
            [start, stop],
        )

    def texts_of(self, keys: list[int]) -> Iterator[tuple[str, str]]:
        """The title and text of each of these documents, in order of their keys."""
        query = f"SELECT title, text FROM documents JOIN texts USING (key) WHERE key {_AMONG}"
        return self.sql.execute(f"{query} ORDER BY key", [json.dumps(keys)])

    def headings(self, keys: list[int]) -> dict[int, tuple[str, str]]:
        """The id and title of each document."""
        query = f"SELECT key, id, title FROM documents WHERE key {_AMONG}"
        return {key: (id, title) for key, id, title in self.sql.execute(query, [json.dumps(keys)])}

    def headers(self, keys: list[int] | None = None) -> list[tuple[int, str, str, str]]:
        """The key, id, title and own fields, as JSON, of some documents or of all, by key."""
        query, values = "SELECT key, id, title, fields FROM committed", []
        if keys is not None:
            query, values = f"{query} WHERE key {_AMONG}", [json.dumps(keys)]
        return self.sql.execute(f"{query} ORDER BY key", values).fetchall()

    def ids(self) -> list[str]:
        """In order of their keys."""
        return [id for (id,) in self.sql.execute("SELECT id FROM committed ORDER BY key")]

    def field(self, name: str) -> dict[int, Any]:
        """Each document's value, if it has one, by key. A saved value hides the document's own."""
        own = """
            SELECT json_group_object(committed.key, json(CASE WHEN type IN ('true', 'false')
                THEN type WHEN type = 'real' THEN quote(value) ELSE json_quote(value) END))
            FROM committed, json_each(fields) AS field WHERE field.key = ?"""
        saved = """
            SELECT json_group_object(key, json(value))
            FROM saved JOIN committed ON id = document WHERE kind = ?"""
        values = json.loads(self.sql.execute(own, [name]).fetchone()[0])
        values |= json.loads(self.sql.execute(saved, [FIELD_KIND + name]).fetchone()[0])
        if not values and name in ("id", "title", "source"):
            values = dict(self.sql.execute(f"SELECT key, {name} FROM committed"))
            if name == "source" and self._hides_folders:
                values = {key: file_name(source) for key, source in values.items()}
        return {int(key): value for key, value in values.items() if value is not None}

    def field_names(self) -> list[str]:
        own = "SELECT DISTINCT field.key FROM committed, json_each(fields) AS field"
        saved = f"SELECT DISTINCT substr(kind, {len(FIELD_KIND) + 1}) FROM saved WHERE kind GLOB ?"
        return sorted(
            name for (name,) in self.sql.execute(f"{own} UNION {saved}", [f"{FIELD_KIND}*"])
        )

    def field_changes(self) -> int:
        return int(self.sql.execute("SELECT field_changes FROM state").fetchone()[0])

    def sources(self) -> Iterator[tuple[int, str]]:
        """The key and source of each document that was read from a file."""
        return self.sql.execute("SELECT key, source FROM committed WHERE source != ''")

    def rows(self) -> Iterator[Row]:
        query = "SELECT committed.*, coalesce(text, '') FROM committed LEFT JOIN texts USING (key)"
        return map(Row._make, self.sql.execute(query))

    def insert(self, rows: Sequence[Row]) -> None:
        self._insert_many("documents", [row[:6] for row in rows])
        self._insert_many("texts", [(row.key, row.text) for row in rows])

    def _insert_many(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        """Many rows to a statement: `executemany` would give up and wait for the GIL at each."""
        while rows:
            # Few different sizes, since each is a statement to prepare and keep.
            size = min(_ROWS_PER_STATEMENT, 1 << len(rows).bit_length() - 1)
            places = ",".join([f"({','.join('?' * len(rows[0]))})"] * size)
            # OR FAIL spares SQLite a journal for undoing half a statement.
            self.sql.execute(f"INSERT OR FAIL INTO {table} VALUES {places}", [*chain(*rows[:size])])
            rows = rows[size:]

    def rename(self, ids: Iterable[tuple[int, str]]) -> None:
        """Give new ids, by key, to rows that are not committed yet."""
        self.sql.executemany("UPDATE documents SET id = ?2 WHERE key = ?1", ids)

    def discard_from(self, key: int) -> None:
        """Drop rows that were stored but never committed."""
        self.sql.execute("DELETE FROM documents WHERE key >= ?", [key])
        self.sql.execute("DELETE FROM texts WHERE key >= ?", [key])

    def delete(self, keys: Iterable[int]) -> None:
        listed = [json.dumps(list(keys))]
        self.sql.execute(f"DELETE FROM documents WHERE key {_AMONG}", listed)
        self.sql.execute(f"DELETE FROM texts WHERE key {_AMONG}", listed)
        self.sql.execute("INSERT OR IGNORE INTO tombstones SELECT value FROM json_each(?)", listed)

    def reset_tombstones(self, start: int, keys: Iterable[int] = ()) -> None:
        """Say which documents are dead in newly written segments, which cover keys from `start`."""
        self.sql.execute("DELETE FROM tombstones WHERE key >= ?", [start])
        self.sql.executemany("INSERT INTO tombstones VALUES (?)", [(key,) for key in keys])

    def files(self) -> dict[str, FileRecord]:
        return {row[0]: FileRecord._make(row) for row in self.sql.execute("SELECT * FROM files")}

    def record_files(self, files: Iterable[FileRecord]) -> None:
        self.sql.executemany("REPLACE INTO files VALUES (?,?,?,?)", files)

    def forget_files(self, paths: list[str]) -> None:
        self.sql.execute(f"DELETE FROM files WHERE path {_AMONG}", [json.dumps(paths)])

    def unstamp_sources_of(self, keys: Iterable[int]) -> None:
        """Have these documents' files read again by the next update."""
        sources = f"SELECT source FROM documents WHERE key {_AMONG}"
        self.sql.execute(
            f"UPDATE files SET stamp = '' WHERE path IN ({sources})", [json.dumps(list(keys))]
        )

    def problems(self) -> list[tuple[str, str, str]]:
        """The source, reason and place of all that could not be read."""
        return self.sql.execute("SELECT * FROM problems ORDER BY rowid").fetchall()

    def replace_problems(
        self, sources: Iterable[str], problems: Iterable[tuple[str, str, str]]
    ) -> None:
        self.sql.execute(f"DELETE FROM problems WHERE source {_AMONG}", [json.dumps(list(sources))])
        self.sql.executemany("INSERT INTO problems VALUES (?,?,?)", problems)

    def forget_removed(self) -> None:
        """Drop what was kept about removed documents in case they came back."""
        self.sql.execute("DELETE FROM saved WHERE document NOT IN (SELECT id FROM committed)")
        self.sql.execute("DELETE FROM files WHERE path NOT IN (SELECT source FROM committed)")

    def saved(self) -> Iterator[dict[str, Any]]:
        for kind, name, document, value in self.sql.execute("SELECT * FROM saved ORDER BY rowid"):
            yield {"kind": kind, "name": name, "document": document, "value": json.loads(value)}

    def saved_kinds(self, prefix: str) -> list[str]:
        query = f"SELECT DISTINCT kind FROM saved WHERE {_starting('kind')}"
        return [kind for (kind,) in self.sql.execute(query, [prefix])]

    def saved_value(self, kind: str, name: str) -> Any:
        query = "SELECT value FROM saved WHERE kind = ? AND name = ?"
        row = self.sql.execute(query, [kind, name]).fetchone()
        return None if row is None else json.loads(row[0])

    def integrity_faults(self) -> list[str]:
        return [row[0] for row in self.sql.execute("PRAGMA integrity_check") if row[0] != "ok"]

    def _integers(self, query: str) -> Array:
        return np.fromiter((row[0] for row in self.sql.execute(query)), np.int64)
