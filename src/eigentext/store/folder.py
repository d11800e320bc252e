"""The collection's folder: what is in it, who may write to it, and how a new one appears."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from eigentext import progress
from eigentext.core.files import StrPath, sync
from eigentext.errors import BusyError, InputError, StorageError
from eigentext.readers.files import COLLECTION_MARKER

WAIT_SECONDS = 60


class Folder:
    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).expanduser().resolve()
        self.catalogue = self.path / "catalogue.sqlite"
        self.arrays = self.path / "arrays"
        self.staging = self.path / "staging"  # for a job that has not committed; see `rebuilding`
        self.draft_catalogue = self.staging / self.catalogue.name
        # The first file made and the last removed, so that an unfinished build is known as ours.
        self._marker = self.path / COLLECTION_MARKER
        self._write_lock = self.path / "write.lock"
        self._rebuild_lock = self.path / "rebuild.lock"

    def refuse_inside(self, output: Path) -> None:
        """A user's file has no place among the collection's own, and could replace one."""
        if output.expanduser().resolve().is_relative_to(self.path.resolve()):
            raise InputError(f"{output} is inside the collection. Write to another folder.")

    def holds_collection(self) -> bool:
        return self.catalogue.is_file()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the one writer of documents and of `arrays`."""
        with self._holding(
            self._write_lock, WAIT_SECONDS, "Another process or thread is writing to"
        ):
            yield

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        """Own `staging`, empty, without holding up writers. Take this before `writing`."""
        with self._holding(self._rebuild_lock, 0, "A rebuild or compaction is under way in"):
            try:
                _empty(self.staging)
                yield
            finally:
                shutil.rmtree(self.staging, ignore_errors=True)

    @contextmanager
    def creating(self) -> Iterator[None]:
        """Turn a missing or empty folder into a collection, or leave it as it was.

        The block fills `arrays` and `draft_catalogue`. Renaming the latter is the commit.
        """
        self._check_free()
        made = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        self._marker.touch(0o600)
        with self.writing():
            self._check_free()
            try:
                self.path.chmod(0o700)
                _empty(self.staging)
                _empty(self.arrays)
                yield
                sync(self.draft_catalogue)
                self.draft_catalogue.replace(self.catalogue)
            except BaseException:
                shutil.rmtree(self.staging, ignore_errors=True)
                shutil.rmtree(self.arrays, ignore_errors=True)
                with suppress(OSError):
                    self._write_lock.unlink()
                with suppress(OSError):
                    self._marker.unlink()
                    for folder in made:
                        folder.rmdir()
                raise
            sync(self.path)
            sync(self.path.parent)
            shutil.rmtree(self.staging, ignore_errors=True)

    def sweep(self, wanted: tuple[str, ...]) -> list[Path]:
        """Delete arrays that no commit names. Windows keeps mapped files; those are returned."""
        for file in self.arrays.iterdir():
            if file.name not in wanted:
                with suppress(OSError):
                    file.unlink()
        if self.staging.exists():
            with suppress(BusyError), self.rebuilding():  # left by a rebuild that was killed
                pass
        return [file for file in self.arrays.iterdir() if file.name not in wanted]

    def size(self) -> int:
        total = 0
        for file in self.path.rglob("*"):
            with suppress(OSError):  # a writer may delete it meanwhile
                total += file.stat().st_size if file.is_file() else 0
        return total

    def _check_free(self) -> None:
        if self.holds_collection():
            raise StorageError(
                f"{self.path} is a collection already. Add to it, or choose another path."
            )
        if not self.path.exists():
            return
        names = {file.name for file in self.path.iterdir()} if self.path.is_dir() else {""}
        unfinished = {
            path.name for path in (self._marker, self._write_lock, self.arrays, self.staging)
        }
        if names and not (self._marker.name in names and names <= unfinished):
            raise StorageError(
                f"{self.path} is not a collection and not an empty folder. Choose another path."
            )

    @contextmanager
    def _holding(self, file: Path, wait: float, busy: str) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(file, mode=0o600)
        try:
            try:
                lock.acquire(timeout=0)
            except Timeout:
                if not wait:
                    raise
                with progress.stage("Waiting for another writer"):
                    lock.acquire(timeout=wait)
        except Timeout:
            raise BusyError(f"{busy} {self.path}. Try again when it has finished.") from None
        try:
            yield
        except OSError as error:
            if not str(error.filename).startswith(str(self.path)):
                raise
            raise StorageError(f"Cannot write to {self.path}: {error.strerror}.") from error
        finally:
            lock.release()


def new_file_name(kind: str) -> str:
    """Never one that was used before, so that a name always stands for the same contents."""
    return f"{os.urandom(8).hex()}.{kind}"


def _empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(0o700)
