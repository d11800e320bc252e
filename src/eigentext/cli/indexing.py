"""Commands that put documents in, take them out, and retrain."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag, Threads, keywords
from eigentext.cli.flags import (
    Background,
    BuildFlags,
    ReadFlags,
    ResourceFlags,
    SpaceFile,
    SpaceFlags,
    TrainOn,
    UpdateFlags,
)
from eigentext.cli.output import say, show_json
from eigentext.collection.collection import Collection
from eigentext.collection.learning import refuse_to_store
from eigentext.collection.report import Report
from eigentext.errors import InputError, plural
from eigentext.store.folder import Folder


def index(
    sources: Annotated[list[Path], Parameter(name="SOURCE", allow_leading_hyphen=False)],
    /,
    *,
    reading: ReadFlags | None = None,
    updating: UpdateFlags | None = None,
    building: BuildFlags | None = None,
    settings: SpaceFlags | None = None,
    space: SpaceFile = None,
    train_on: TrainOn = None,
    background: Background = None,
    resources: ResourceFlags | None = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Make a collection from files and folders, or bring one up to date.

    Args:
        sources: Files or folders of documents.
    """
    began = time.perf_counter()
    training = {"space": space, "train_on": train_on, "background": background}
    options = keywords(reading, updating, resources)
    if Folder(common.collection).holds_collection():
        docs = common.open()
        refuse_to_store(background, sources)
        _refuse_new_settings(docs, keywords(building, settings), training)
        report = docs.add(sources, threads=threads, **options)
    else:
        options |= training | keywords(building, settings)
        docs = Collection.build(common.collection, sources, threads=threads, **options)
        report = docs.report or Report()
    _summarise(docs, report, began, common.json)


def rebuild(
    *,
    retrain: Flag = False,
    drop_background: Flag = False,
    building: BuildFlags | None = None,
    settings: SpaceFlags | None = None,
    space: SpaceFile = None,
    train_on: TrainOn = None,
    background: Background = None,
    reading: ReadFlags | None = None,
    resources: ResourceFlags | None = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Retrain the space from the stored text, with new settings if given.

    Args:
        retrain: Replace a supplied space with one trained on the collection.
        drop_background: Train without the background text that the space had.
    """
    began, docs = time.perf_counter(), common.open()
    docs.rebuild(
        space=space,
        train_on=train_on,
        background=background,
        retrain=retrain,
        drop_background=drop_background,
        threads=threads,
        **keywords(building, settings, reading, resources),
    )
    _summarise(docs, Report(), began, common.json)


def remove(*ids: str, source: Path | None = None, common: Common = COMMON) -> None:
    """Remove documents. `compact` then erases them from the disk.

    Args:
        ids: The ids of the documents.
        source: Remove every document that came from this file or folder.
    """
    if not ids and source is None:
        raise InputError("Give the ids of the documents to remove, or --source.")
    began, docs = time.perf_counter(), common.open()
    _summarise(docs, Report(removed=docs.remove(ids, source=source)), began, common.json)


def _refuse_new_settings(docs: Collection, typed: dict[str, Any], training: dict[str, Any]) -> None:
    """The command that made a collection can be run again, but an update cannot retrain."""
    manifest = docs.store.manifest()
    current = {
        **asdict(docs.space.settings),
        "split": manifest.split,
        "train_sample": manifest.train_sample,
    }
    changed = [name for name, value in typed.items() if value != current[name]]
    for name, value in training.items():
        if value is None:
            continue
        if manifest.origin != ("background" if name == "background" else "supplied"):
            changed.append(name)
        else:
            say(f"The space is kept: only `eigentext rebuild` reads {_flag(name)} again.")
    if changed:
        raise InputError(
            f"{docs.path} has its space already, so {_flag(changed[0])} cannot change here. "
            "Leave it out, and use it with `eigentext rebuild`."
        )


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _summarise(docs: Collection, report: Report, began: float, as_json: bool) -> None:
    for note in report.notes:
        say(note)
    documents, terms, dims = len(docs), len(docs.space.model.terms), docs.space.dims
    seconds = round(time.perf_counter() - began, 2)
    if as_json:
        totals = {"documents": documents, "terms": terms, "dims": dims, "seconds": seconds}
        show_json([{"path": docs.path, **totals, **vars(report)}])
        return
    counts = {name: getattr(report, name) for name in ("added", "replaced", "unchanged", "removed")}
    counts |= {"skipped": len(report.problems), "with no usable words": len(report.wordless)}
    if changes := ", ".join(f"{count:,} {name}" for name, count in counts.items() if count):
        print(f"{changes}.")
    sizes = plural(documents, "document"), plural(terms, "term"), plural(dims, "dimension")
    print(f"{docs.path.name}: {', '.join(sizes)}, {seconds:.1f} s.")
