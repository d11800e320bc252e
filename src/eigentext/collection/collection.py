"""The Collection: documents, indexed in one space, in one folder.

The jobs that write are imported when they are called, so that a search does not wait for them.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from eigentext.core import options as option_tools
from eigentext.core.arrays import Vectors
from eigentext.core.files import StrPath
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.core.resources import spilling_to, taking_resources
from eigentext.document import Document
from eigentext.search.options import SearchOptions
from eigentext.search.query import Query
from eigentext.search.results import Hits
from eigentext.search.searching import search, search_many
from eigentext.space.space import Space
from eigentext.store.catalogue import FIELD_KIND
from eigentext.store.fields import field_values
from eigentext.store.folder import Folder
from eigentext.store.saved import Saved
from eigentext.store.store import Store
from eigentext.text.analysis import Text

if TYPE_CHECKING:
    from eigentext.collection.info import Info
    from eigentext.collection.report import Report
    from eigentext.collection.upkeep import Damage
    from eigentext.readers.sources import Source
    from eigentext.search.terms import Terms
    from eigentext.space.interchange.formats import Format, Part


class Collection:
    """Documents that can be searched by meaning and by keyword.

    One object can be shared between threads. Every call sees the latest commit, whoever made it.

    Attributes:
        report: What `build` did, if this object came from it.
    """

    def __init__(self, store: Store, report: "Report | None" = None) -> None:
        self.store = store
        self.report = report

    @classmethod
    def build(
        cls,
        path: StrPath,
        source: "Source",
        *,
        space: Space | StrPath | None = None,
        train_on: "Source | None" = None,
        background: "Source | None" = None,
        threads: int | None = None,
        **options: Any,
    ) -> Self:
        """Make a collection in a new or empty folder.

        Args:
            source: A path, several paths, or an iterable of `Document`s or dicts.
            space: A ready space, or its file, to use in place of training one.
            train_on: A source to train the space on, in place of the collection's documents.
            background: A source that helps to shape the space but is not stored.
            options: Those of `Settings`, `BuildOptions`, `ReadOptions`, `UpdateOptions` and
                `Resources`.
        """
        from eigentext.collection.build import build

        with _working_in(Folder(path), threads, options):
            report = build(path, source, space, train_on, background, options)
        report.raise_warnings()
        return cls(Store(path), report)

    @classmethod
    def open(cls, path: StrPath) -> Self:
        return cls(Store(path))

    def search(self, query: Text | Query, n: int | None = 10, **options: Any) -> Hits:
        """The n best documents, or all with None, for plain text or a `Query`.

        The keywords are those of `SearchOptions`, such as `mode` and `where`.
        """
        return search(self.store, query, option_tools.parse(SearchOptions, {"n": n, **options}))

    def search_many(
        self, queries: Iterable[Text | Query], n: int | None = 10, **options: Any
    ) -> list[Hits]:
        """`search` for each query, several times faster than one by one."""
        return search_many(
            self.store, queries, option_tools.parse(SearchOptions, {"n": n, **options})
        )

    def terms(
        self, query: Text | Query, n: int = 10, *, field: str | None = None, dims: int | None = None
    ) -> "Terms":
        """The n terms nearest a query or, with `field`, the n nearest values of that field."""
        from eigentext.search.terms import nearest_terms

        return nearest_terms(
            self.store, query if isinstance(query, Query) else Query(query), n, field, dims
        )

    def add(self, source: "Source", *, threads: int | None = None, **options: Any) -> "Report":
        """Add new documents and replace changed ones, all or nothing.

        The keywords are those of `ReadOptions`, `UpdateOptions` and `Resources`. A small collection
        that has doubled since its space was trained is retrained.
        """
        from eigentext.collection.update import add

        with _working_in(self.store.folder, threads, options):
            report = add(self.store, source, options)
        report.raise_warnings()
        return report

    def remove(self, ids: str | Iterable[str] = (), *, source: StrPath | None = None) -> int:
        """Remove documents by id, or all that came from a file or folder. Returns how many."""
        from eigentext.collection.update import remove

        path = None if source is None else str(Path(source).expanduser().resolve())
        with _working_in(self.store.folder, None, {}):
            return remove(self.store, [ids] if isinstance(ids, str) else list(map(str, ids)), path)

    def rebuild(self, *, threads: int | None = None, **options: Any) -> None:
        """Train the space again from the stored text. Searches and updates go on meanwhile.

        It takes the keywords of `build`, which default to their earlier values, and two more.
        `retrain=True` replaces a supplied space. `drop_background=True` goes on without the
        background text, which must otherwise be given again.
        """
        from eigentext.collection.rebuild import rebuild

        with _working_in(self.store.folder, threads, options):
            rebuild(self.store, **options)

    def compact(self, *, threads: int | None = None) -> None:
        """Erase removed documents, and the words found only in them, from every file."""
        from eigentext.collection.rebuild import compact

        with _working_in(self.store.folder, threads, {}):
            compact(self.store)

    def info(self) -> "Info":
        from eigentext.collection.info import describe

        return describe(self.store)

    def check(self) -> "Records[Damage]":
        """Verify every checksum. The list is empty if all is well."""
        from eigentext.collection.upkeep import check

        return Records(check(self.store))

    def backup(self, path: StrPath) -> None:
        """Copy one consistent state to a new folder, while others read and write."""
        from eigentext.collection.upkeep import backup

        backup(self.store, path)

    def export(
        self,
        path: StrPath,
        *,
        what: "Part | None" = None,
        format: "Format | None" = None,
        overwrite: bool = False,
    ) -> list[Path]:
        """Write the documents and any user data, or vectors or counts. Returns the files.

        The names .vec, .npz, .mtx and .csv imply a format, and `what` is then what it suits.
        """
        from eigentext.collection.exporting import export

        return export(self, path, what, format, overwrite)

    def vectors(self, ids: Iterable[str] | None = None) -> tuple[list[str], Vectors]:
        """Ids and their documents' vectors, a row each: those given, or all, oldest first."""
        with self.store.snapshot() as (catalogue, index):
            wanted = catalogue.ids() if ids is None else list(ids)
            keys = index.live_keys if ids is None else np.array(catalogue.keys_of(wanted), np.int64)
            return wanted, index.document_vectors(keys)

    def field(self, name: str) -> dict[str, Any]:
        """The values of one field, by id. Documents without it are left out."""
        with self.store.reading() as catalogue:
            values = field_values(catalogue, name)
            ids = dict(zip(catalogue.keys().tolist(), catalogue.ids(), strict=True))
            return {ids[key]: value for key, value in values.items()}

    def saved_field(self, name: str) -> Saved:
        """A field that users set: a mapping from ids to values, which outlives changes to texts."""
        return self.saved(FIELD_KIND + name, by_document=True)

    def saved(self, kind: str, *, by_document: bool = False) -> Saved:
        """User data of one kind, as a mapping that is written through to disk.

        With `by_document`, the names are document ids, and `compact` erases those of removed ones.
        """
        return Saved(self.store.database, kind, by_document)

    @property
    def space(self) -> Space:
        return self.store.index().space

    @property
    def path(self) -> Path:
        return self.store.folder.path

    def __len__(self) -> int:
        with self.store.reading() as catalogue:
            return catalogue.count()

    def __contains__(self, id: object) -> bool:
        with self.store.reading() as catalogue:
            return isinstance(id, str) and bool(catalogue.versions([id]))

    def __getitem__(self, id: str) -> Document:
        with self.store.reading() as catalogue:
            (key,) = catalogue.keys_of([str(id)])
            return next(catalogue.documents(key, key + 1))[1]

    def __iter__(self) -> Iterator[Document]:
        """The documents of one consistent state, oldest first."""
        with self.store.reading() as catalogue:
            for _, document in catalogue.documents(0, catalogue.manifest().next_key):
                yield document

    def close(self) -> None:
        """Let go of the files. Using the collection again opens them again."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).open, (self.path,)

    def __repr__(self) -> str:
        return f"<Collection {self.path}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name == "model" or (hasattr(Space, name) and not name.startswith("_")):
                raise AttributeError("This needs a Space. Use the collection's: docs.space.")
            return object.__getattribute__(self, name)


@contextmanager
def _working_in(folder: Folder, threads: int | None, options: dict[str, Any]) -> Iterator[None]:
    """Apply the `Resources` among `options`, and take those out."""
    with taking_resources(options), spilling_to(folder.path), use_threads(threads):
        yield
