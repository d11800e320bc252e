"""Looking after what is stored: checking it, copying it, and getting it back out."""

import json
import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from eigentext import progress
from eigentext.core import arrayfile
from eigentext.core.files import StrPath, refuse_existing, replacing
from eigentext.document import Document
from eigentext.errors import InputError, StorageError, some_of
from eigentext.store.catalogue import Catalogue
from eigentext.store.folder import Folder
from eigentext.store.rows import digest
from eigentext.store.store import Store


@dataclass(frozen=True)
class Damage:
    """A file that is not as it was written, and what to do about it."""

    file: str
    reason: str
    remedy: str


_REBUILD = "Run `eigentext rebuild`."
_RESTORE = "Restore it from a backup."


def check(store: Store) -> list[Damage]:
    catalogue_file = str(store.folder.catalogue)
    try:
        with store.reading() as catalogue:
            if faults := catalogue.integrity_faults():
                return [Damage(catalogue_file, faults[0], _RESTORE)]
            manifest = catalogue.manifest()
            damage = _check_files(store.folder, manifest.files)
            changed = _changed_documents(catalogue)
    except (StorageError, ValueError) as error:
        return [Damage(catalogue_file, str(error.__cause__ or error), _RESTORE)]
    if damage and store.manifest().files != manifest.files:  # a writer swept them meanwhile
        return check(store)
    if not damage:
        with store.snapshot() as (catalogue, index):
            if not np.array_equal(index.live_keys, catalogue.keys()):
                damage.append(Damage(str(store.folder.arrays), "it lacks documents", _REBUILD))
    if changed:
        reason = f"the checksum is wrong for the documents {some_of(changed)}"
        remedy = "Remove and index them again, or restore the collection from a backup."
        damage.append(Damage(catalogue_file, reason, remedy))
    return damage


def _check_files(folder: Folder, names: tuple[str, ...]) -> list[Damage]:
    damage = []
    with progress.stage("Checking files", len(names)) as advance:
        for path in (folder.arrays / name for name in names):
            try:
                arrayfile.map_file(path, path.suffix[1:], verify=True)
            except OSError as error:
                damage.append(Damage(str(path), error.strerror or str(error), _REBUILD))
            except StorageError as error:
                damage.append(Damage(str(path), str(error).removeprefix(f"{path} "), _REBUILD))
            advance(1)
    return damage


def _changed_documents(catalogue: Catalogue) -> list[str]:
    with progress.stage("Checking documents"):
        return [
            row.id
            for row in catalogue.rows()
            if digest(row.title, row.fields, row.text) != row.digest
        ]


def backup(store: Store, path: StrPath) -> None:
    target = Folder(path)
    if target.holds_collection():
        raise InputError(f"{target.path} is a collection already. Back up to a new folder.")
    if target.path.is_relative_to(store.folder.path):
        raise InputError("A backup must go outside the collection's own folder.")
    with target.creating():
        while not _copy_one_state(store, target):
            pass


def _copy_one_state(store: Store, target: Folder) -> bool:
    with store.snapshot() as (catalogue, index), ExitStack() as open_files:
        names = index.manifest.files
        try:  # once open, the files can be read even if a writer deletes them
            files = [open_files.enter_context((store.folder.arrays / n).open("rb")) for n in names]
        except FileNotFoundError as error:
            if store.manifest().files == names:
                raise StorageError(f"{error.filename} is missing. {_REBUILD}") from None
            return False
        with progress.stage("Copying", len(names) + 1) as advance:
            store.database.copy(catalogue.sql, target.draft_catalogue)
            for name, file in zip(names, files, strict=True):
                advance(1)
                with replacing(target.arrays / name) as copy:
                    shutil.copyfileobj(file, copy)
    return True


def export(store: Store, path: StrPath, overwrite: bool) -> list[Path]:
    documents_file = Path(path).expanduser()
    if documents_file.is_dir():
        documents_file /= "documents.jsonl"
    saved_file = documents_file.with_suffix(".saved.jsonl")
    refuse_existing([documents_file, saved_file], overwrite)
    with store.reading() as catalogue, progress.stage("Exporting", catalogue.count()) as advance:
        with replacing(documents_file) as stream:
            for _, document in catalogue.documents(0, catalogue.manifest().next_key):
                _write_line(stream, _flattened(document))
                advance(1)
        saved = list(catalogue.saved())
    if not saved and not saved_file.exists():
        return [documents_file]
    with replacing(saved_file) as stream:
        for record in saved:
            _write_line(stream, record)
    return [documents_file, saved_file]


def _flattened(document: Document) -> dict[str, Any]:
    record = {"id": document.id, "title": document.title, "text": document.text}
    for name, value in document.fields.items():
        free_name = name
        while free_name in record or (free_name != name and free_name in document.fields):
            free_name += "_"
        record[free_name] = value
    return record


def _write_line(stream: BinaryIO, record: dict[str, Any]) -> None:
    stream.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
