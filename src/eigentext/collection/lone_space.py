"""A space with no collection, trained on documents that are read and split as a build would."""

from collections.abc import Sequence
from typing import Any

from eigentext.collection.indexing import count_passages, keyed
from eigentext.collection.learning import Learning
from eigentext.core.options import given
from eigentext.errors import InputError, warn
from eigentext.readers.report import ReadReport
from eigentext.readers.sources import Source, read_source
from eigentext.space.settings import Settings
from eigentext.space.space import Space
from eigentext.space.updating import merge_spaces, updated


def train_space(
    source: Source | None, earlier: Sequence[Space], keywords: dict[str, Any]
) -> tuple[Space, list[str]]:
    """What the `earlier` spaces know and `source` teaches, and notes on how that was read."""
    unusable = [*given(keywords, Settings), *keywords.keys() & {"train_sample"}]
    if earlier and unusable:
        raise InputError(f"An updated space keeps its settings, so {unusable[0]} cannot be set.")
    if source is None:
        return merge_spaces(earlier), []
    start = merge_spaces(earlier) if earlier else None
    learning = Learning(None, None, None, keywords)
    report = ReadReport(learning.reading.strict)
    documents = keyed(read_source(source, learning.reading, report))
    counted = count_passages(documents, (start or learning).settings, learning.options.split)
    for problem in report.problems:
        warn(f"Skipped {problem}")
    space = Space(updated(start.model, counted.counts)) if start else learning.learn(counted)[0]
    return space, report.notes
