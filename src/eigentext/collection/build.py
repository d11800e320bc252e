"""Making a new collection."""

from dataclasses import asdict
from typing import Any

from eigentext.collection.indexing import count_passages
from eigentext.collection.intake import FIRST_KEY, Intake
from eigentext.collection.learning import Learning, refuse_to_store
from eigentext.collection.options import BuildOptions, UpdateOptions
from eigentext.collection.report import Report
from eigentext.core.files import StrPath
from eigentext.core.options import pick, reject_unknown
from eigentext.errors import InputError, some_of
from eigentext.readers.options import ReadOptions
from eigentext.readers.sources import Source
from eigentext.space.settings import Settings
from eigentext.space.space import Space
from eigentext.store.catalogue import Catalogue
from eigentext.store.database import Database
from eigentext.store.folder import Folder
from eigentext.store.manifest import Manifest


def build(
    path: StrPath,
    source: Source,
    space: Space | StrPath | None,
    train_on: Source | None,
    background: Source | None,
    keywords: dict[str, Any],
) -> Report:
    reject_unknown(keywords, Settings, BuildOptions, ReadOptions, UpdateOptions)
    learning = Learning(space, train_on, background, keywords)
    options, folder = pick(UpdateOptions, {**keywords, "prune": False}), Folder(path)
    with folder.creating():
        database = Database.create_draft(folder.draft_catalogue)
        try:
            intake = Intake(database, FIRST_KEY, source, learning.reading, options)
            refuse_to_store(background, intake.roots)
            counted = count_passages(intake, learning.analysis, learning.options.split)
            if intake.next_key == FIRST_KEY:
                raise _nothing_found(intake)
            space, weighted = learning.learn(counted)
            space_name, *segments = counted.write_with_space(folder.arrays, space, weighted)
            manifest = Manifest(
                space=space_name,
                segments=tuple(segments),
                next_key=intake.next_key,
                trained_below=intake.next_key,
                origin=learning.origin,
                settings=asdict(space.settings),
                **asdict(learning.options),
            )
            with database.transaction(write=True) as connection:
                intake.commit(Catalogue(connection), counted.wordless_keys())
                Catalogue(connection).commit_to(manifest)
            database.publish()
        finally:
            database.close()
    return intake.report


def _nothing_found(intake: Intake) -> InputError:
    where = some_of([str(root) for root in intake.roots]) or "the source"
    problems = [str(problem) for problem in intake.report.problems]
    return InputError(
        f"No documents found in {where}."
        + (f" Could not read {some_of(problems, 3)}" if problems else "")
    )
