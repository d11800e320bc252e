"""Commands that describe, verify and copy a collection."""

from pathlib import Path

from eigentext.cli.common import COMMON, Common, Flag, SavedSpace, Threads
from eigentext.cli.output import say, show, show_json, show_table
from eigentext.core.files import refuse_existing
from eigentext.errors import plural
from eigentext.space.interchange.formats import Format, Part

_ORIGINS = {
    "own": "trained on these documents",
    "background": "trained on these documents and background text",
    "supplied": "supplied",
}


def info(*, common: Common = COMMON) -> None:
    """Describe a collection: its size, space, drift and unreadable files."""
    about = common.open().info()
    if common.json:
        return show_json([about])
    settings, drift = about.settings, about.drift
    drifted = "none: no document is new to the space"
    if drift.new_documents:
        drifted = (
            f"{plural(drift.new_documents, 'document')} ({drift.new_share:.0%}) new to the space; "
            f"it lacks {drift.unknown_since:.1%} of their words, "
            f"against {drift.unknown_before:.1%} before"
        )
    return show_table(
        [
            ["Collection", about.path],
            ["Documents", f"{about.documents:,} in {plural(about.passages, 'passage')}"],
            ["Terms", f"{about.terms:,}"],
            ["Dimensions", about.dims],
            ["Space", f"{settings.method}, {_ORIGINS[about.origin]}; error {about.error:.1e}"],
            ["Language", "ready-made tokens" if settings.tokens else settings.language],
            ["Weighting", f"{settings.local_weight} x {settings.global_weight}"],
            ["Drift", drifted + (". Run `eigentext rebuild`." if about.needs_rebuild else "")],
            ["On disk", f"{about.bytes / 1e6:,.1f} MB in {plural(about.segments, 'segment')}"],
            *(["Not read", problem] for problem in about.problems),
        ]
    )


def compact(*, threads: Threads = None, common: Common = COMMON) -> None:
    """Erase removed documents, and the words only they had, from every file."""
    docs = common.open()
    docs.compact(threads=threads)
    size = docs.store.folder.size()
    _done(common, f"Compacted to {size / 1e6:,.1f} MB.", bytes=size)


def check(*, common: Common = COMMON) -> int:
    """Verify every checksum and name any damaged file."""
    damage = common.open().check()
    show(damage, ["file", "reason", "remedy"], common.json)
    say(f"Damage found in {plural(len(damage), 'file')}." if damage else "No damage found.")
    return 1 if damage else 0


def backup(folder: Path, /, *, common: Common = COMMON) -> None:
    """Copy a collection, even while it is in use.

    Args:
        folder: A new folder for the copy.
    """
    common.open().backup(folder)
    _done(common, f"Backed up to {folder}.", path=folder)


def export(
    file: Path,
    /,
    *,
    what: Part | None = None,
    format: Format | None = None,
    space: SavedSpace = None,
    overwrite: Flag = False,
    common: Common = COMMON,
) -> None:
    """Write out the documents with their fields and user data, or vectors or counts.

    Args:
        file: Where they go. User data goes beside the documents, in NAME.saved.jsonl.
        what: The default is what the format suits: documents, term-vectors or counts.
        format: sv is Semantic Vectors. The names .vec, .npz, .mtx and .csv imply a format.
        overwrite: Replace existing files.
    """
    from eigentext.collection import exporting

    source = common.space(space) if space else common.open()
    files = exporting.export(source, file, what, format, overwrite)
    _done(common, f"Wrote {' and '.join(map(str, files))}.", files=files)


def save_space(file: Path, /, *, overwrite: Flag = False, common: Common = COMMON) -> None:
    """Save the space, without the documents, for use with `index --space`.

    Args:
        file: Where it goes.
        overwrite: Replace an existing file.
    """
    refuse_existing([file], overwrite)
    docs = common.open()
    docs.store.folder.refuse_inside(file)
    docs.space.save(file)
    _done(common, f"Wrote {file}.", path=file)


def _done(common: Common, message: str, **record: object) -> None:
    if common.json:
        show_json([record])
    else:
        print(message)
