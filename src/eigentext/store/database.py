"""Connections to the catalogue, its schema, and SQLite's errors in the user's terms."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from eigentext.core.arrayfile import FORMAT, check_format, damaged
from eigentext.errors import BusyError, StorageError

_APPLICATION_ID = 0x45494754  # "EIGT"
_BUSY_SECONDS = 60

_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
-- One row. `field_changes` counts writes to saved fields, so that readers can cache those.
CREATE TABLE state (manifest TEXT NOT NULL, field_changes INTEGER NOT NULL);
INSERT INTO state VALUES ('{{}}', 0);
-- A long job stores rows in many short transactions, with keys that the manifest does not cover
-- yet. So other writers are not held up, and readers see the rows only once the job commits.
CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    source TEXT NOT NULL,
    digest BLOB NOT NULL,
    title TEXT NOT NULL,
    fields TEXT NOT NULL
);
CREATE INDEX documents_by_id ON documents (id);
CREATE VIEW committed AS SELECT * FROM documents
    WHERE key < (SELECT json_extract(manifest, '$.next_key') FROM state);
-- Apart, so that a scan of ids or fields does not read every text.
CREATE TABLE texts (key INTEGER PRIMARY KEY, text TEXT NOT NULL);
-- Removed documents that a segment still holds.
CREATE TABLE tombstones (key INTEGER PRIMARY KEY);
-- While a file's stamp stays the same, it need not be read again.
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    documents INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE problems (source TEXT NOT NULL, reason TEXT NOT NULL, place TEXT NOT NULL);
CREATE INDEX problems_by_source ON problems (source);
-- What users save, as JSON. `document` is the id of the document that it is about, if any.
CREATE TABLE saved (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    document TEXT,
    value TEXT NOT NULL,
    UNIQUE (kind, name)
);
CREATE INDEX saved_by_document ON saved (document);
"""


class Database:
    """Hands each transaction a connection of its own, so that threads can share it."""

    def __init__(self, path: Path, draft: bool = False) -> None:
        self.path = path
        self._draft = draft
        self._idle: list[sqlite3.Connection] = []
        self._process = os.getpid()
        self._writers: dict[int, sqlite3.Connection] = {}  # by thread
        weakref.finalize(self, _close_all, self._idle)

    @classmethod
    def open(cls, path: Path) -> Self:
        database = cls(path)
        with database.connection() as connection:
            if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise damaged(path, "it is not an Eigentext catalogue")
            check_format(path.parent, connection.execute("PRAGMA user_version").fetchone()[0])
        return database

    @classmethod
    def create_draft(cls, path: Path) -> Self:
        """A new catalogue. Nobody can see it yet, so it is written without a log or syncs."""
        path.touch(0o600)
        database = cls(path, draft=True)
        with database.connection() as connection:
            connection.executescript(_SCHEMA)
        return database

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        if self._process != os.getpid():  # a connection must not be used across a fork
            self._idle, self._process = [], os.getpid()
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection)
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    @contextmanager
    def transaction(
        self, write: bool = False, durable: bool = True
    ) -> Iterator[sqlite3.Connection]:
        """A consistent view. Writes are committed if the block ends without an error.

        Inside a thread's write transaction, its further writes are a part of that.
        """
        thread = threading.get_ident()
        if write and (outer := self._writers.get(thread)):
            yield outer
            return
        with self.connection() as connection:
            if write:
                level = "OFF" if self._draft else "FULL" if durable else "NORMAL"
                connection.execute(f"PRAGMA synchronous = {level}")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                if write:
                    self._writers[thread] = connection
                yield connection
            finally:
                if write:
                    del self._writers[thread]
            connection.commit()

    def publish(self) -> None:
        """Make a draft fit for sharing between processes."""
        with self.connection() as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        self.close()

    def copy(self, connection: sqlite3.Connection, target: Path) -> None:
        """Copy the state that the transaction on `connection` sees."""
        target.touch(0o600)
        with closing(sqlite3.connect(target)) as other:
            connection.backup(other)

    def erase_deleted(self) -> None:
        """Rewrite the file without its free pages, and empty the log."""
        with self.connection() as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise BusyError(
                    f"A long read of {self.path.parent} keeps removed text on disk. "
                    "Compact again when it has ended."
                )

    def close(self) -> None:
        _close_all(self._idle)

    def _connect(self) -> sqlite3.Connection:
        # On a read-only disk SQLite cannot make the log's index, and nothing can change anyway.
        frozen = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
        uri = f"{self.path.as_uri()}?{'immutable=1' if frozen else 'mode=rw'}"
        connection = sqlite3.connect(
            uri,
            _BUSY_SECONDS,
            uri=True,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.execute("PRAGMA secure_delete = OFF")  # `erase_deleted` does this on request
        connection.execute("PRAGMA journal_size_limit = 1000000")
        if self._draft:
            connection.execute("PRAGMA journal_mode = MEMORY")
        return connection

    def _explained(self, error: sqlite3.DatabaseError) -> Exception:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return BusyError(f"Another writer has held {self.path.parent} for too long. Try again.")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return StorageError(f"{self.path} is damaged: {error}. Restore it from a backup.")
        return StorageError(f"Cannot use {self.path}: {error}.")


def _close_all(connections: list[sqlite3.Connection]) -> None:
    while connections:
        connections.pop().close()
