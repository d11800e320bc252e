"""Disclaimers, footers, licences and other blocks that recur across a collection."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.organize.selection import select
from eigentext.prepare.boilerplate import SHINGLE, find_blocks, widespread
from eigentext.prepare.duplicates import find_originals
from eigentext.prepare.wording import Wording, excerpt
from eigentext.search.filters import Where
from eigentext.search.mail import mailbox
from eigentext.space.repeats import fewest_for_boilerplate

MIN_WORDS = 15


@dataclass(frozen=True)
class Boilerplate:
    """A block of text, its length in words, and the documents that have most or all of it."""

    number: int
    text: str
    words: int
    ids: list[str]


class Boilerplates(Records[Boilerplate]):
    """Those that take up the most words in all come first."""

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"block": each.number, "documents": len(each.ids), "words": each.words}
            | {"text": each.text, "ids": each.ids}
            for each in self
        ]

    def fields(self, name: str = "boilerplate") -> dict[str, dict[str, Any]]:
        """For `save_fields`: the numbers of each document's blocks."""
        numbers: dict[str, list[int]] = {}
        for block in self:
            for id in block.ids:
                numbers.setdefault(id, []).append(block.number)
        return {name: numbers}


def boilerplate(
    docs: Collection,
    *,
    min_documents: int | None = None,
    min_words: int = MIN_WORDS,
    ids: Iterable[str] | None = None,
    where: Where | None = None,
) -> Boilerplates:
    """Find the blocks of `min_words` or more that recur, anywhere, in `min_documents` or more.

    Duplicates count as one document, and so do the messages of a conversation. The default for
    `min_documents` grows with their number, from 4 to 30.
    """
    check_count("min_words", min_words, least=SHINGLE)
    if min_documents is not None:
        check_count("min_documents", min_documents, least=2)
    with use_threads(), docs.store.snapshot() as (catalogue, index):
        names, keys = select(catalogue, index, ids, where)
        wording = Wording(text for _, text in catalogue.texts_of(keys.tolist()))
        firsts = mailbox(catalogue, index).first_keys
        conversations = np.array([firsts.get(key, key) for key in keys.tolist()], int)
        families = conversations[find_originals(wording).rows]
        least = min_documents or fewest_for_boilerplate(len(np.unique(families)))
        with progress.stage("Finding blocks"):
            blocks = find_blocks(
                widespread(wording, families, least, 4), families, least, min_words
            )
        found = Boilerplates()
        for number, (rows, example, start, stop) in enumerate(blocks, 1):
            ((_, text),) = catalogue.texts_of([int(keys[example])])
            holders = [names[row] for row in rows.tolist()]
            found.append(Boilerplate(number, excerpt(text, start, stop), stop - start, holders))
    return found
