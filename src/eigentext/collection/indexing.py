"""From stored documents to a segment. Builds, updates, merges and rebuilds all go this way."""

from array import array
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from eigentext.core.batches import batches_by_size
from eigentext.core.parallel import meanwhile
from eigentext.document import LONGEST_REPEATED_TITLE, Document, indexed_text
from eigentext.prepare.field_terms import FieldTerms
from eigentext.prepare.passages import Split, passage_spans
from eigentext.prepare.titles import with_titles_twice
from eigentext.space.settings import Settings
from eigentext.space.space import Space
from eigentext.space.weighting import Weighted
from eigentext.store.folder import new_file_name
from eigentext.store.index import Index
from eigentext.store.rows import to_row
from eigentext.store.segment import Passages, write_segment
from eigentext.store.store import Store
from eigentext.text.counting import Counts, count_terms

KeyedText = tuple[int, str, str, str]  # key, title, text, and the fields as JSON
_PAGE_CHARACTERS = 4_000_000


class Counted(NamedTuple):
    """Passages, with a row of counts and a title for each."""

    passages: Passages
    counts: Counts
    titles: list[str]

    def wordless_keys(self) -> list[int]:
        keys = self.passages.keys
        wordless: list[int] = np.setdiff1d(keys, keys[self.counts.matrix.row_sums() > 0]).tolist()
        return wordless

    def write(
        self, folder: Path, space: Space, weighted: Weighted | None = None
    ) -> tuple[str, ...]:
        """Write the segment and return its name, or nothing if there are no passages."""
        if not len(self.passages.keys):
            return ()
        name = new_file_name("segment")
        weighted = weighted or space.weigh(self.counts)
        write_segment(folder / name, self.passages, self._keywords(space), weighted, space)
        return (name,)

    def in_memory(self, space: Space) -> Index:
        """An index for trials and for merging results, where nothing is to be stored."""
        return Index.in_memory(
            space, self.passages, self._keywords(space), space.weigh(self.counts)
        )

    def write_with_space(self, folder: Path, space: Space, weighted: Weighted | None) -> list[str]:
        """Write the space and the segment, and return their names in that order."""
        name = new_file_name("space")
        with meanwhile(partial(space.save, folder / name)):
            return [name, *self.write(folder, space, weighted)]

    def _keywords(self, space: Space) -> Counts:
        return with_titles_twice(self.counts.for_keywords(), self.titles, space.settings)


def count_passages(documents: Iterable[KeyedText], analysis: Settings, split: str) -> Counted:
    places, field_terms = array("q"), FieldTerms(analysis.field_terms)
    titles: list[str] = []

    def passage_texts(document: KeyedText) -> Iterator[str]:
        key, title, text, fields = document
        spans = passage_spans(text, cast(Split, split), analysis)
        if analysis.field_terms:
            field_terms.add(fields, len(spans))
        titles.extend([title[:LONGEST_REPEATED_TITLE]] * len(spans))
        for start, end in spans:
            places.extend((key, start, end))
            yield indexed_text(title, text, start, end)

    if analysis.wants_units:
        from eigentext.prepare.units import count_with_units

        counts = count_with_units(map(list, map(passage_texts, documents)), analysis)
    else:
        counts = count_terms(chain.from_iterable(map(passage_texts, documents)), analysis)
    if analysis.field_terms:
        counts = field_terms.joined_to(counts)
    keys, starts, ends = np.array(places, np.int64).reshape(-1, 3).T
    passages = Passages(keys, starts.astype(np.uint32), ends.astype(np.uint32))
    return Counted(passages, counts, titles)


def keyed(documents: Iterable[Document]) -> Iterator[KeyedText]:
    """Documents that are not to be stored, numbered from 0."""
    for key, document in enumerate(documents):
        row = to_row(key, document)
        yield key, row.title, row.text, row.fields


def stored_texts(store: Store, start: int, stop: int) -> Iterator[KeyedText]:
    """Documents with keys in a range, read in short transactions that hold nobody up."""
    while True:
        with store.reading() as catalogue:
            rows = catalogue.texts(start, stop)
            page = next(
                batches_by_size(rows, lambda row: len(row[2]) + 100, _PAGE_CHARACTERS), None
            )
            rows.close()
        if page is None:
            return
        yield from page
        start = page[-1][0] + 1
