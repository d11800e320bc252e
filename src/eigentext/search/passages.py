"""The passages that hold a word or name, and their stored text."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from eigentext.core.arrays import Array
from eigentext.document import indexed_text
from eigentext.search.query import Phrase
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index, Postings
from eigentext.text.folding import fold
from eigentext.text.units import unit_term


class Passage(NamedTuple):
    """`body` is the document's text from `start` on, without the title."""

    id: str
    title: str
    start: int
    body: str

    @property
    def text(self) -> str:
        """As it was indexed."""
        return indexed_text(self.title, self.body)


def read_passages(catalogue: Catalogue, index: Index, rows: Array) -> list[Passage]:
    keys = index.keys[rows].tolist()
    distinct = sorted(set(keys))
    headings = catalogue.headings(distinct)
    spans: dict[int, list[tuple[int, int, int]]] = {key: [] for key in distinct}
    for place, (key, row) in enumerate(zip(keys, rows.tolist(), strict=True)):
        spans[key].append((place, int(index.starts[row]), int(index.ends[row])))
    found = {
        place: Passage(headings[key][0], title, start, text[start:end])
        for key, (title, text) in zip(distinct, catalogue.texts_of(distinct), strict=True)
        for place, start, end in spans[key]
    }
    return [found[place] for place in range(len(keys))]


def entity_term(index: Index, name: str, kind: str) -> str:
    starts, ends = index.space.settings.spans(name)
    words = fold([name[start:end] for start, end in zip(starts, ends, strict=True)])
    return unit_term(kind, " ".join(words))


def entity_named(index: Index, name: str) -> str | None:
    """The term of the collection's commonest entity of exactly this name, in any case."""
    units = index.space.model.units
    terms = [entity_term(index, name, kind) for kind in (units.kinds if units else ())]
    sizes = {term: len(index.postings(term).rows) for term in terms}
    return max(sizes, key=sizes.__getitem__) if any(sizes.values()) else None


def postings_of(catalogue: Catalogue, index: Index, name: str) -> Postings:
    """Where these words stand together, or a short form of the entity that they name does."""
    from eigentext.search.positions import matching_passages

    words = index.space.settings.words(name)
    if len(words) == 1:
        return index.postings(words[0].term)
    found = matching_passages(catalogue, index, Phrase(name.replace("*", " ").replace("?", " ")))
    entity = entity_named(index, name)
    return united([found, index.postings(entity)]) if entity else found


def united(groups: list[Postings]) -> Postings:
    """A passage that is in several keeps its highest count."""
    rows = reduce(np.union1d, [group.rows for group in groups])
    counts = np.zeros(len(rows), np.float32)
    for group in groups:
        places = rows.searchsorted(group.rows)
        counts[places] = np.maximum(counts[places], group.counts)
    return Postings(rows, counts)
