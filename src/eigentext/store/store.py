"""An open collection: consistent snapshots for readers, and the steps that writers share."""

from collections.abc import Iterator
from contextlib import contextmanager

from eigentext.core.files import StrPath
from eigentext.errors import StorageError
from eigentext.space.model import map_model
from eigentext.space.space import Space
from eigentext.store.catalogue import Catalogue
from eigentext.store.database import Database
from eigentext.store.folder import Folder
from eigentext.store.index import Index
from eigentext.store.manifest import Manifest
from eigentext.store.segment import Segment

_MEND = "The documents are unharmed: run `eigentext rebuild` to mend it."


class Store:
    """With `hides_folders`, the field `source` holds only names of files, not where they lie."""

    def __init__(self, path: StrPath, *, hides_folders: bool = False) -> None:
        self.folder = Folder(path)
        self._hides_folders = hides_folders
        if not self.folder.holds_collection():
            raise StorageError(
                f"There is no collection at {self.folder.path}. "
                "Make one with `eigentext index SOURCE`, or give another path with -c."
            )
        self.database = Database.open(self.folder.catalogue)
        self._latest: tuple[str, Index] | None = None

    @contextmanager
    def reading(self) -> Iterator[Catalogue]:
        with self.database.transaction() as connection:
            yield Catalogue(connection, self._hides_folders)

    @contextmanager
    def changing(self) -> Iterator[Catalogue]:
        """One commit. Call it inside `writing`."""
        with self.database.transaction(write=True) as connection:
            yield Catalogue(connection)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the one writer. What a failed or killed writer left behind is cleared away."""
        with self.folder.writing():
            self.tidy()
            try:
                yield
            finally:
                self.folder.sweep(self.manifest().files)

    def tidy(self) -> None:
        with self.database.transaction(write=True, durable=False) as connection:
            catalogue = Catalogue(connection)
            catalogue.discard_from(catalogue.manifest().next_key)

    @contextmanager
    def snapshot(self) -> Iterator[tuple[Catalogue, Index]]:
        """The catalogue and the index of one and the same commit."""
        failed_on = None
        while True:
            with self.reading() as catalogue:
                state = catalogue.manifest_text()
                try:
                    index = self._index_of(state, catalogue)
                except FileNotFoundError as error:
                    # A writer may have committed and swept since this transaction began.
                    if state == failed_on:
                        raise StorageError(f"{error.filename} is missing. {_MEND}") from None
                    failed_on = state
                    continue
                yield catalogue, index
                return

    def index(self) -> Index:
        with self.snapshot() as (_, index):
            return index

    def manifest(self) -> Manifest:
        with self.reading() as catalogue:
            return catalogue.manifest()

    def close(self) -> None:
        self._latest = None
        self.database.close()

    def _index_of(self, state: str, catalogue: Catalogue) -> Index:
        latest = self._latest
        if latest and latest[0] == state:
            return latest[1]
        manifest, arrays = Manifest.from_json(state), self.folder.arrays
        old = latest[1] if latest else None
        mapped = dict(zip(old.manifest.segments, old.segments, strict=True)) if old else {}
        try:
            same_space = old and old.manifest.space == manifest.space
            space = old.space if old and same_space else Space(map_model(arrays / manifest.space))
            segments = [
                mapped.get(name) or Segment.open(arrays / name) for name in manifest.segments
            ]
        except StorageError as error:
            raise StorageError(f"{error} {_MEND}") from None
        index = Index(manifest, space, segments, catalogue.tombstones())
        self._latest = state, index
        return index
