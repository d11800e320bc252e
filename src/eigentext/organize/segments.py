"""The topical segments of stored documents."""

import itertools
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core.arrays import offsets_of
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.document import PAGE_BREAK
from eigentext.linalg.topk import top_k
from eigentext.organize.selection import select
from eigentext.prepare.topics import paragraph_marks, segment
from eigentext.search.filters import Where
from eigentext.space.space import Space
from eigentext.space.weighting import idf
from eigentext.text.counting import count_terms
from eigentext.text.sentences import sentence_spans
from eigentext.text.units import without_parts

_TERMS = 5


@dataclass(frozen=True)
class TopicSegment:
    """The part `start:end` of a document's text, and the words that tell it from the others."""

    id: str
    number: int
    start: int
    end: int
    page: int | None
    terms: list[str]
    text: str


class TopicSegments(Records[TopicSegment]):
    def rows(self) -> list[dict[str, Any]]:
        return list(map(asdict, self))

    def fields(self, name: str = "segments") -> dict[str, dict[str, Any]]:
        """For `save_fields`: how many segments each document has, and the terms of them all."""
        terms: dict[str, dict[str, None]] = {}
        for part in self:
            terms.setdefault(part.id, {}).update(dict.fromkeys(part.terms))
        counts = {part.id: part.number for part in self}
        return {name: counts, f"{name}_terms": {id: list(own) for id, own in terms.items()}}


def topic_segments(
    docs: Collection,
    ids: str | Iterable[str] | None = None,
    n_segments: int | None = None,
    *,
    where: Where | None = None,
) -> TopicSegments:
    """Cut each of some documents, or of all, where its topic changes."""
    found = TopicSegments()
    with use_threads(), docs.store.snapshot() as (catalogue, index):
        names, keys = select(catalogue, index, ids, where)
        with progress.stage("Segmenting", len(names)) as advance:
            for id, (_, text) in zip(names, catalogue.texts_of(keys.tolist()), strict=True):
                found += segments_of(index.space, id, text, n_segments)
                advance(1)
    return found


def segments_of(
    space: Space, id: str, text: str, n_segments: int | None = None
) -> list[TopicSegment]:
    spans = sentence_spans(text, space.settings.language)
    if not spans:
        return []
    wanted = n_segments and min(n_segments, len(spans))
    sentences, marks = [text[start:end] for start, end in spans], paragraph_marks(text, spans)
    bounds = offsets_of(segment(space, sentences, wanted, new_paragraphs=marks))
    parts = [(spans[a][0], spans[b - 1][1]) for a, b in itertools.pairwise(bounds)]
    texts = [text[start:end] for start, end in parts]
    pages = pages_at(text, [start for start, _ in parts])
    described = zip(parts, pages, distinctive_words(space, texts), texts, strict=True)
    return [
        TopicSegment(id, number, *span, page, terms, own)
        for number, (span, page, terms, own) in enumerate(described, 1)
    ]


def pages_at(text: str, places: list[int]) -> list[int | None]:
    """The page of each place, if the text has pages."""
    if PAGE_BREAK not in text:
        return [None] * len(places)
    ends = np.cumsum([len(page) + 1 for page in text.split(PAGE_BREAK)])
    pages: list[int | None] = (ends.searchsorted(places, side="right") + 1).tolist()
    return pages


def distinctive_words(space: Space, texts: list[str], only_new: bool = False) -> list[list[str]]:
    """For each text, the words that weigh most in it and are rare in the others.

    With `only_new`, a word is given only for the first text that has it.
    """
    counts = count_terms(texts, space.settings)
    rows, words = space.rows_of(counts.terms), list(counts.words)
    weights = np.where(rows < 0, np.median(space.model.weights), space.model.weights[rows])
    weights *= [(len(word) > 2 and word[0].isalpha()) or not word.isascii() for word in words]
    spread = counts.matrix.column_sizes()
    weights *= np.log1p(spread) if only_new else idf(spread, len(texts))
    found = []
    for shard in counts.matrix.shards:
        for row in range(shard.height):
            _, columns, values = shard.rows(row, row + 1)
            scores = weights[columns] * values**0.75
            best = [words[columns[at]] for at in top_k(scores, 2 * _TERMS) if scores[at] > 0]
            found.append(without_parts(best)[:_TERMS])
            if only_new:
                weights[columns] = 0
    return found
