"""Where a collection's space comes from: its documents, other texts, or a file."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from eigentext.collection.indexing import Counted, count_passages, keyed
from eigentext.collection.options import BuildOptions
from eigentext.core.files import StrPath
from eigentext.core.options import given, pick
from eigentext.core.resources import in_private
from eigentext.document import indexed_text
from eigentext.errors import InputError, plural, warn
from eigentext.prepare.field_terms import check_all_found
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import ReadReport
from eigentext.readers.sources import Source, read_source
from eigentext.space.background import train_with_background, without_open_documents
from eigentext.space.settings import Settings
from eigentext.space.space import Space
from eigentext.space.training import train_model
from eigentext.space.weighting import Weighted
from eigentext.store.folder import Folder
from eigentext.store.manifest import Origin
from eigentext.store.store import Store
from eigentext.text.counting import Counts, count_terms


def refuse_to_store(background: Source | None, roots: Source) -> None:
    """Indexing a folder stores all that is in it, a background included."""
    hidden = _paths(background)
    indexed = set(_paths(roots)) if hidden else set()
    for path in hidden:
        if root := next((each for each in (path, *path.parents) if each in indexed), None):
            raise InputError(
                f"The background is part of {root}, which is being indexed, so it would be "
                "stored. Move it elsewhere, or index only the open files."
            )


def _paths(source: Source | None) -> list[Path]:
    items = source if isinstance(source, list | tuple | set) else [source]
    named = (item for item in items if isinstance(item, str | os.PathLike))
    return [Path(os.path.realpath(os.path.expanduser(item))) for item in named]  # noqa: PTH111


class Learning:
    """A plan for getting the space. `earlier` holds the values that `keywords` default to."""

    def __init__(
        self,
        space: Space | StrPath | None,
        train_on: Source | None,
        background: Source | None,
        keywords: dict[str, Any],
        earlier: dict[str, Any] | None = None,
    ) -> None:
        values = {**(earlier or {}), **keywords}
        if space is not None:
            others = {"train_on": train_on, "background": background}
            others |= {"train_sample": keywords.get("train_sample"), **given(keywords, Settings)}
            if unusable := [name for name, value in others.items() if value is not None]:
                raise InputError(
                    f"A ready space is not trained again, so {unusable[0]} cannot be set."
                )
            values["train_sample"] = None
        if train_on is not None and background is not None:
            raise InputError("Use train_on or background, not both.")
        self.space, self.train_on, self.background = space, train_on, background
        self.settings = pick(Settings, values)
        self.options = pick(BuildOptions, values)
        self.reading = pick(ReadOptions, values)

    @property
    def origin(self) -> Origin:
        if self.space is not None or self.train_on is not None:
            return "supplied"
        return "own" if self.background is None else "background"

    @property
    def analysis(self) -> Settings:
        """What the collection's documents are to be counted with."""
        return self._supplied.settings if self._supplied else self.settings

    def learn(self, counted: Counted) -> tuple[Space, Weighted | None]:
        """The space and, where training has made them already, the passages' weighted rows."""
        if self._supplied:
            return self._supplied, None
        counts = self._sample(counted)
        if self.background is not None:
            # Units are learned from the open documents alone, since their tables are stored.
            analysis = self.settings.with_units(counts.marked.units if counts.marked else None)
            with in_private():
                hidden = count_terms(self._background_texts(self.background), analysis)
                hidden = without_open_documents(hidden, counted.counts, counted.passages.keys)
                return Space(train_with_background(counts, hidden, self.settings)), None
        model, weighted = train_model(counts, self.settings)
        return Space(model), weighted if counts is counted.counts else None

    @cached_property
    def _supplied(self) -> Space | None:
        if isinstance(self.space, Space):
            return self.space
        if self.space is not None:
            is_collection = Folder(self.space).holds_collection()
            return Store(self.space).index().space if is_collection else Space.load(self.space)
        if self.train_on is None:
            return None
        report = ReadReport(self.reading.strict)
        texts = keyed(read_source(self.train_on, self.reading, report))
        counted = count_passages(texts, self.settings, self.options.split)
        for problem in report.problems:
            warn(f"Skipped {problem}")
        return Space(train_model(self._sample(counted), self.settings)[0])

    def _sample(self, counted: Counted) -> Counts:
        check_all_found(self.settings.field_terms, counted.counts)
        size = self.options.train_sample
        if size is None or size >= len(keys := np.unique(counted.passages.keys)):
            return counted.counts
        chosen = np.random.default_rng(self.settings.seed).choice(keys, size, replace=False)
        return counted.counts.select_rows(np.isin(counted.passages.keys, chosen))

    def _background_texts(self, source: Source) -> Iterator[str]:
        """Whole documents. Messages about them could quote names or text, so only count those."""
        report = ReadReport()
        try:
            for document in read_source(source, self.reading, report):
                yield indexed_text(document.title, document.text)
        except InputError:
            raise InputError(
                "The background source is missing or cannot be read. Strings are taken as paths, "
                f'and texts go in records such as {{"text": text}}. {_HOW}'
            ) from None
        if report.problems:
            message = (
                f"Could not read {plural(len(report.problems), 'item')} of the background. {_HOW}"
            )
            if self.reading.strict:
                raise InputError(message)
            warn(message)


_HOW = "To see details, which may be sensitive, pass it to eigentext.read in Python."
