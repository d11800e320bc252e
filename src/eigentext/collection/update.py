"""Adding and removing documents, and keeping the segments few."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from eigentext.collection.drift import has_outgrown_space, is_cheap_to_retrain
from eigentext.collection.indexing import count_passages, stored_texts
from eigentext.collection.intake import Intake
from eigentext.collection.options import UpdateOptions
from eigentext.collection.rebuild import rebuild
from eigentext.collection.report import Report
from eigentext.collection.scan import is_within
from eigentext.core.options import pick, reject_unknown
from eigentext.errors import EigentextError, InputError, StorageError, warn
from eigentext.readers.options import ReadOptions
from eigentext.readers.sources import Source
from eigentext.store.index import Index
from eigentext.store.store import Store

# Each segment is kept this many times larger than all later ones together. That leaves a number of
# segments, and of rewrites per document, that is logarithmic in the collection's size.
_SIZE_RATIO = 3
_MOST_DEAD = 0.15  # the share of removed passages at which a segment is rewritten


def add(
    store: Store,
    source: Source,
    keywords: dict[str, Any],
    on_arrival: Callable[[range], Callable[[], None]] | None = None,
) -> Report:
    """`on_arrival` gets the new documents' keys, and returns a step to run inside their commit."""
    reject_unknown(keywords, ReadOptions, UpdateOptions)
    reading, options = pick(ReadOptions, keywords), pick(UpdateOptions, keywords)
    with store.writing():
        index = store.index()
        manifest, space = index.manifest, index.space
        try:
            intake = Intake(store.database, manifest.next_key, source, reading, options)
            counted = count_passages(intake, space.settings, manifest.split)
            segments = manifest.segments + counted.write(store.folder.arrays, space)
            step = on_arrival and on_arrival(range(manifest.next_key, intake.next_key))
            with store.changing() as catalogue:
                if step:
                    step()
                if intake.commit(catalogue, counted.wordless_keys()):
                    catalogue.commit_to(
                        replace(manifest, segments=segments, next_key=intake.next_key)
                    )
        except InputError:
            store.tidy()  # text that was refused should not wait on disk for the next writer
            raise
        _merge(store)
    if intake.report.added or intake.report.replaced:
        _keep_space_current(store, intake.report)
    return intake.report


def _keep_space_current(store: Store, report: Report) -> None:
    index = store.index()
    if not has_outgrown_space(index):
        return
    if is_cheap_to_retrain(index):
        # The add is committed, and stands even if the documents cannot be trained on just now.
        with suppress(EigentextError):
            rebuild(store)
            report.notes.append("Retrained the space, since half the documents were new to it.")
            return
    warn("Half the documents or more are new to the space. Run `eigentext rebuild` to retrain it.")


def remove(store: Store, ids: Sequence[str], source: str | None) -> int:
    with store.writing():
        with store.changing() as catalogue:
            keys = set(catalogue.keys_of(ids))
            if source is not None:
                within = {key for key, path in catalogue.sources() if is_within(path, {source})}
                if not within:
                    raise InputError(f"No document in the collection came from {source}.")
                keys |= within
            catalogue.unstamp_sources_of(keys)
            catalogue.delete(keys)
            catalogue.commit_to(catalogue.manifest())
        _merge(store)
    return len(keys)


def _merge(store: Store) -> None:
    """Index the newest segments' documents again as one. The change before it is committed."""
    try:
        index = store.index()
        first = _first_to_merge(index)
        if first == len(index.segments):
            return
        manifest, start = index.manifest, int(index.segments[first].passages.keys[0])
        texts = stored_texts(store, start, manifest.next_key)
        counted = count_passages(texts, index.space.settings, manifest.split)
        segments = manifest.segments[:first] + counted.write(store.folder.arrays, index.space)
        with store.changing() as catalogue:
            catalogue.reset_tombstones(start)
            catalogue.commit_to(replace(manifest, segments=segments))
    except (OSError, StorageError) as error:
        warn(f"The change is saved, but tidying the index after it failed: {error}")


def _first_to_merge(index: Index) -> int:
    first, later = len(index.segments), 0
    for number in reversed(range(len(index.segments))):
        start, stop = index.first_rows[number : number + 2]
        live = int(np.count_nonzero(index.live[start:stop]))
        if live < _SIZE_RATIO * later or live < (1 - _MOST_DEAD) * (stop - start):
            first = number
        later += live
    return first
