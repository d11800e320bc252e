"""Indexing all stored text again: to retrain, to mend damage, or to erase what was removed."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from eigentext.collection.indexing import Counted, count_passages, stored_texts
from eigentext.collection.learning import Learning
from eigentext.collection.options import BuildOptions
from eigentext.core import options
from eigentext.core.files import StrPath, sync
from eigentext.core.strings import StringIndex
from eigentext.errors import BusyError, InputError, StorageError
from eigentext.readers.options import ReadOptions
from eigentext.readers.sources import Source
from eigentext.space.model import map_model
from eigentext.space.settings import ONLY_FOR, Settings
from eigentext.space.space import Space
from eigentext.space.weighting import Weighted
from eigentext.store.catalogue import FIELD_KIND, RESULTS_KIND, Catalogue
from eigentext.store.index import Index
from eigentext.store.manifest import Manifest
from eigentext.store.store import Store
from eigentext.text.counting import Counts


def rebuild(
    store: Store,
    space: Space | StrPath | None = None,
    train_on: Source | None = None,
    background: Source | None = None,
    retrain: bool = False,
    drop_background: bool = False,
    **keywords: Any,
) -> None:
    """Work from a snapshot, unlocked; then catch up with other writers and commit."""
    options.reject_unknown(keywords, Settings, BuildOptions, ReadOptions)
    with store.folder.rebuilding():
        old = store.manifest()
        if old.origin == "background" and background is None and not drop_background:
            raise InputError(
                "This collection's space was shaped by background text, which is not stored. "
                "Give it again with --background, or train without it with --drop-background."
            )
        told_otherwise = retrain or any(
            other is not None for other in (space, train_on, background)
        )
        if old.origin == "supplied" and not told_otherwise:
            if options.given(keywords, Settings) or "train_sample" in keywords:
                raise InputError(
                    "This collection keeps the space that it was given. "
                    "Add --retrain to train a new one from its documents."
                )
            space = _stored_space(store, old)
        earlier = {**old.settings, "split": old.split, "train_sample": old.train_sample}
        if keywords.get("method", earlier["method"]) != earlier["method"]:
            earlier = {name: value for name, value in earlier.items() if name not in ONLY_FOR}
        learning = Learning(space, train_on, background, keywords, earlier)
        planned = replace(
            old,
            trained_below=old.next_key,
            origin=learning.origin,
            settings=asdict(learning.analysis),
            **asdict(learning.options),
        )
        _reindex(store, planned, learning.analysis, learning.learn, store.writing())


def compact(store: Store) -> None:
    """Leave no trace of removed documents' text, or of words that only they had."""
    with store.folder.rebuilding(), store.writing():
        manifest = store.manifest()

        def kept_space(counted: Counted) -> tuple[Space, None]:
            space = _stored_space(store, manifest)
            return space if manifest.origin == "supplied" else _restricted(
                space, counted.counts
            ), None

        _reindex(
            store, manifest, _stored_space(store, manifest).settings, kept_space, nullcontext()
        )
        index = store.index()
        with store.changing() as catalogue:
            catalogue.forget_removed()
            _forget_naming_words(catalogue, index)
        del index
        store.close()  # unmaps the old files, which Windows would otherwise keep
        store.database.erase_deleted()
        if left := store.folder.sweep(store.manifest().files):
            raise BusyError(
                f"{left[0]} holds removed text but is in use. Close it and compact again."
            )


def _forget_naming_words(catalogue: Catalogue, index: Index) -> None:
    """A saved result's field NAME_name lists words of its documents, and some may be gone."""

    def remains(words: str) -> bool:
        terms = (word.term for word in index.space.settings.words(words))
        return all(index.postings(term).size for term in terms if term)

    sql = catalogue.sql
    results = sql.execute("SELECT name FROM saved WHERE kind = ?", [RESULTS_KIND]).fetchall()
    for (result,) in results:
        if f"{result}_name" not in catalogue.saved_value(RESULTS_KIND, result):
            continue
        kind = f"{FIELD_KIND}{result}_name"
        names = sql.execute("SELECT DISTINCT value FROM saved WHERE kind = ?", [kind]).fetchall()
        for (stored,) in names:
            if isinstance(name := json.loads(stored), str):
                kept = ", ".join(filter(remains, name.split(", ")))
                if kept != name:
                    change = "UPDATE saved SET value = ? WHERE kind = ? AND value = ?"
                    sql.execute(change, [json.dumps(kept), kind, stored])
                    sql.execute("UPDATE state SET field_changes = field_changes + 1")


def _reindex(
    store: Store,
    planned: Manifest,
    settings: Settings,
    get_space: Callable[[Counted], tuple[Space, Weighted | None]],
    write_lock: AbstractContextManager[None],
) -> None:
    folder = store.folder
    counted = count_passages(stored_texts(store, 0, planned.next_key), settings, planned.split)
    space, weighted = get_space(counted)
    space_name, *segments = counted.write_with_space(folder.staging, space, weighted)
    with write_lock:
        now = store.manifest()
        meanwhile = stored_texts(store, planned.next_key, now.next_key)
        caught_up = count_passages(meanwhile, space.settings, planned.split)
        segments += caught_up.write(folder.staging, space)
        for name in (space_name, *segments):
            (folder.staging / name).replace(folder.arrays / name)
        sync(folder.arrays)
        with store.changing() as catalogue:
            removed_meanwhile = np.setdiff1d(counted.passages.keys, catalogue.keys())
            catalogue.reset_tombstones(0, removed_meanwhile.tolist())
            catalogue.commit_to(
                replace(planned, space=space_name, segments=tuple(segments), next_key=now.next_key)
            )


def _stored_space(store: Store, manifest: Manifest) -> Space:
    try:
        return Space(map_model(store.folder.arrays / manifest.space, verify=True))
    except (StorageError, FileNotFoundError):
        raise StorageError(
            "The collection's space is damaged or missing. "
            "Run `eigentext rebuild` with --space FILE to supply it again, or with --retrain."
        ) from None


def _restricted(space: Space, counts: Counts) -> Space:
    """The space with only the terms that `counts` has, spelled as they are there."""
    model = space.model
    if counts.marked:
        from eigentext.prepare.units import restricted

        model = replace(model, units=restricted(counts.marked.units, counts.marked.text))
    columns = StringIndex(counts.terms).find_all(model.terms.strings)
    rows = np.flatnonzero(columns >= 0)
    return Space(replace(model.take(rows), words=counts.words.take(columns[rows])))
