"""Taking a source in: storing what is new, and deciding what it replaces."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from eigentext.collection.indexing import KeyedText
from eigentext.collection.options import UpdateOptions
from eigentext.collection.report import Report
from eigentext.collection.row_ids import RowIds
from eigentext.collection.scan import Scan
from eigentext.core.batches import batches_by_size
from eigentext.core.parallel import meanwhile
from eigentext.document import Document
from eigentext.errors import InputError
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import Note, ReadReport
from eigentext.readers.sources import Source, paths_or_records, read_files, read_records
from eigentext.store.catalogue import Catalogue, Row, Version
from eigentext.store.database import Database
from eigentext.store.rows import to_row

FIRST_KEY = 1
_BATCH_CHARACTERS = 3_000_000


class Intake:
    """Stores a source's new and changed documents, unseen by readers until `commit`."""

    def __init__(
        self,
        database: Database,
        next_key: int,
        source: Source,
        reading: ReadOptions,
        options: UpdateOptions,
    ) -> None:
        self.next_key = self._first_key = next_key
        self._database = database
        self._options = options
        read_report = self._read_report = ReadReport(reading.strict)
        self.report = Report(problems=read_report.problems, notes=read_report.notes)
        self.roots, records = paths_or_records(source)
        if options.prune and not self.roots:
            raise InputError("prune compares with files or folders. For records, use remove(ids).")
        with database.transaction() as connection:
            known = Catalogue(connection).files() if self.roots else {}
        self._scan = Scan(self.roots, known, reading, read_report)
        self._row_ids = RowIds(database, {path: file.name for path, file in known.items()})
        self._documents = chain(
            self._row_ids.applied(read_files(self._scan.to_read, reading, read_report)),
            read_records(records, reading, read_report, first_number=next_key),
        )
        self._taken: dict[str, int] = {}  # the key that now has each id
        self._sources: list[tuple[int, str]] = []  # the first new key of each run from one source
        self._kept: set[int] = set()
        self._superseded: set[int] = set()
        self._repeats: Counter[str] = Counter()
        self._repeating: set[str] = set()
        self._moved: list[tuple[str, str, str]] = []

    def __iter__(self) -> Iterator[KeyedText]:
        """Each document that needs indexing."""
        rows: list[Row] = []
        for batch in batches_by_size(self._documents, _size, _BATCH_CHARACTERS):
            with meanwhile(partial(self._store, rows)):
                rows = list(self._new_rows(batch))
                self._scan.documents_read.update(document.source for document in batch)
                yield from ((row.key, row.title, row.text, row.fields) for row in rows)
        self._store(rows)
        edited = self._row_ids.rename_edited(self._taken, self._kept | self._superseded)
        self._superseded.update(edited)
        self.report.added -= len(edited)
        self.report.replaced += len(edited)
        self._taken.clear()  # training needs the memory

    def _store(self, rows: list[Row]) -> None:
        if rows:
            with self._database.transaction(write=True, durable=False) as connection:
                Catalogue(connection).insert(rows)

    def commit(self, catalogue: Catalogue, wordless_keys: list[int]) -> bool:
        """Do all but publish the manifest, and say whether any document changed."""
        scan, report = self._scan, self.report
        for id, old_source, new_source in self._moved:
            if scan.is_doubtful(old_source):
                raise _conflict(id, old_source, new_source)
        gone = scan.gone(catalogue, self._superseded | self._kept)
        report.unchanged += sum(scan.unchanged.values())
        report.wordless = [id for id, _ in catalogue.headings(wordless_keys).values()]
        if self._options.prune:
            scan.refuse_empty_roots()
            report.removed = len(gone)
            catalogue.delete(gone)
        else:
            report.missing = len(gone)
        catalogue.delete(self._superseded)
        scan.record(catalogue, unfinished=gone.values() if report.missing else ())
        return self.next_key > self._first_key or report.removed > 0

    def _new_rows(self, batch: list[Document]) -> Iterable[Row]:
        ids = (id for each in batch for id in (str(each.id), self._own_id(each)) if id)
        stored = self._stored(ids)
        for document in batch:
            row = to_row(self.next_key, document)
            if (stored or row.id in self._taken) and (own_id := self._own_id(document)):
                row = self._kept_apart(row, own_id, stored)
            if self._is_new(row, stored.get(row.id)):
                self._taken[row.id] = row.key
                if not self._sources or self._sources[-1][1] != row.source:
                    self._sources.append((row.key, row.source))
                self.next_key += 1
                yield row

    def _stored(self, ids: Iterable[str]) -> dict[str, Version]:
        if self._first_key == FIRST_KEY:
            return {}
        with self._database.transaction() as connection:
            return Catalogue(connection).versions(ids)

    def _own_id(self, document: Document) -> str | None:
        """The id under its file's name, for a document that was found in a folder or archive."""
        name = None if self._options.replace else self._scan.name_if_found(document.source)
        return name and f"{name}:{document.id}"

    def _kept_apart(self, row: Row, own_id: str, stored: dict[str, Version]) -> Row:
        """Unrelated tables in one folder all count from 1, and that must not stop the run."""
        holder = stored.get(row.id)
        if row.id not in self._taken:
            if holder and holder.source == row.source:
                return row
            if own_id not in stored and not (holder and holder.source in self._scan.unchanged):
                return row
        if (name := own_id.removesuffix(f":{row.id}")) not in self._repeating:
            self._repeating.add(name)
            self._read_report.note(Note(name, "put the file's name before ids that were taken"))
        self._repeats[own_id] += 1
        if (count := self._repeats[own_id]) > 1:
            own_id = f"{own_id}~{count}"
            stored |= self._stored([own_id])
        return row._replace(id=own_id)

    def _is_new(self, row: Row, stored: Version | None) -> bool:
        if row.id in self._taken:
            key = self._taken[row.id]
            if not self._options.replace:
                runs = (source for first, source in reversed(self._sources) if first <= key)
                source = next(runs, stored.source if stored else "")
                places = " and ".join(dict.fromkeys(map(_place, (source, row.source))))
                raise InputError(
                    f"The id {row.id!r} comes twice, in {places}. Nothing was changed. Make the "
                    "ids distinct, name another field with --id-field, "
                    "or keep the last with --replace."
                )
            self._superseded.add(key)
        elif stored is None:
            self.report.added += 1
        elif (stored.source, stored.digest) == (row.source, row.digest):
            self._taken[row.id] = stored.key
            self._kept.add(stored.key)
            self.report.unchanged += 1
            return False
        else:
            if stored.source != row.source and not self._options.replace:
                # A document that would be pruned from one file may turn up in another.
                if not (self._options.prune and self._scan.covers(stored.source)):
                    raise _conflict(row.id, stored.source, row.source)
                self._moved.append((row.id, stored.source, row.source))
            self._superseded.add(stored.key)
            self.report.replaced += 1
        return True


def _size(document: Document) -> int:
    return 200 + (len(document.text) if isinstance(document.text, str) else 0)


def _place(source: str) -> str:
    return source or "records given in Python"


def _conflict(id: str, old_source: str, new_source: str) -> InputError:
    return InputError(
        f"The id {id!r} in {_place(new_source)} belongs to a document from {_place(old_source)}. "
        "Nothing was changed. Use --replace to overwrite it."
    )
