"""One query over several collections and other systems' results, merged on one scale.

Scores from different spaces cannot be compared. So each source only nominates documents, and the
nominees are indexed together in one space and ranked there.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.collection.indexing import count_passages, keyed
from eigentext.core import options as option_tools
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.document import Document, indexed_text
from eigentext.errors import InputError, warn
from eigentext.readers.sources import Source, read
from eigentext.search.clues import Bag, bags_of, rarity
from eigentext.search.constants import Constants
from eigentext.search.explanation import Reader
from eigentext.search.options import SearchOptions
from eigentext.search.plan import Plan
from eigentext.search.query import Query
from eigentext.search.ranking import Ranking
from eigentext.space.space import Space
from eigentext.store.fields import NoFieldError
from eigentext.store.folder import Folder
from eigentext.store.index import Index
from eigentext.text.counting import count_terms

_FEWEST_NOMINEES = 50


@dataclass(frozen=True)
class FederatedHit:
    """A document, and the name of the source that it came from."""

    source: str
    id: str
    score: float
    title: str
    snippet: str


def federated_search(
    sources: Iterable[Collection | Source] | Mapping[str, Collection | Source],
    query: str | Query,
    n: int = 10,
    *,
    space: Space | None = None,
    **options: Any,
) -> Records[FederatedHit]:
    """The n best documents of several sources.

    Args:
        sources: Collections or their paths, and lists or files of results from other systems, each
            with its text. A mapping gives them names.
        query: Operators and `where` choose what collections nominate. All are ranked by its words.
        space: Where to compare them. The default is the collection's space that knows most of their
            words or, with no collection, one trained on the results.
        options: `mode`, `where`, `dims` and `balance`.
    """
    asked = option_tools.parse(SearchOptions, {"n": n, **options})
    query = query if isinstance(query, Query) else Query(query)
    if asked.group_by or asked.collapse or asked.facets or query.like or query.unlike:
        raise InputError(
            "A search of several sources takes no groups, facets or example documents."
        )
    nominating = {**options, "offset": 0, "n": max(3 * (asked.offset + n), _FEWEST_NOMINEES)}
    nominees: list[tuple[str, Document]] = []
    collections: list[Collection] = []
    lacking: list[NoFieldError] = []
    for name, source in _named(sources):
        if not isinstance(source, Collection):
            nominees += [(name, document) for document in read(source)]
        elif not any(source.path.samefile(other.path) for other in collections):
            collections.append(source)
            try:
                found = source.search(query, **nominating)
            except NoFieldError as error:
                lacking.append(error)
                continue
            nominees += [(name, _passage(source[hit.id], *hit.passage)) for hit in found]
    if lacking and len(lacking) == len(collections):
        raise lacking[0]
    for lack in lacking:
        warn(f"One collection was left out. {lack}")
    if not nominees:
        return Records()
    with use_threads():
        texts = [indexed_text(document.title, document.text) for _, document in nominees]
        space = space or _widest([docs.space for docs in collections], texts)
        documents = keyed(document for _, document in nominees)
        pooled = count_passages(documents, space.settings, "auto").in_memory(space)
    bag = next(bags_of(pooled, count_terms([query.wanted_text], space.settings)))
    plan = Plan.of_bag(
        pooled, _weighted_over(bag, pooled, [docs.store.index() for docs in collections])
    )
    dims = space.usable_dims(asked.dims)
    concept = None if asked.mode == "keyword" else plan.concept(np.ones(dims, np.float32))
    constants = Constants() if asked.balance is None else Constants(balance=asked.balance)
    best = Ranking(plan, asked.mode, concept, constants).best(asked.offset + n, pooled.keys.take)
    reader, hits = Reader(plan, dims), []
    for row, score in zip(
        best.rows[asked.offset :], best.scores[asked.offset :].tolist(), strict=True
    ):
        name, document = nominees[pooled.keys[row]]
        snippet = reader.excerpt(document.text, pooled.starts[row], pooled.ends[row]).text
        hits.append(FederatedHit(name, document.id, score, document.title, snippet))
    return Records(hits)


def _named(sources: Any) -> Iterable[tuple[str, Collection | Source]]:
    is_named = isinstance(sources, Mapping)
    for name, source in sources.items() if is_named else enumerate(sources, 1):
        is_path = isinstance(source, str | Path)
        own_name = source if is_path else source.path if isinstance(source, Collection) else name
        is_stored = is_path and Folder(source).holds_collection()
        yield str(name if is_named else own_name), Collection.open(source) if is_stored else source


def _passage(document: Document, start: int, end: int) -> Document:
    return Document(document.id, document.title, document.text[start:end])


def _widest(spaces: list[Space], texts: list[str]) -> Space:
    def known_words(space: Space) -> float:
        counts = count_terms(texts, space.settings)
        occurrences = counts.matrix.column_sums()
        return float(
            occurrences[space.model.terms.find_all(counts.terms) >= 0].sum()
            / max(occurrences.sum(), 1)
        )

    return max(spaces, key=known_words) if spaces else Space.train(texts)


def _weighted_over(bag: Bag, pooled: Index, indexes: list[Index]) -> Bag:
    """Nominees were picked for the query's words, so rarity is judged in the whole collections."""
    everywhere = [pooled, *indexes]
    passages = sum(index.live_passages for index in everywhere)
    clues = []
    for clue in bag.clues:
        own_terms = (index.space.settings.terms_of([clue.word])[0] for index in indexes)
        frequency = len(clue.postings.rows) + sum(
            len(index.postings(term).rows) for index, term in zip(indexes, own_terms, strict=True)
        )
        repeats = clue.weight / rarity(len(clue.postings.rows), pooled.live_passages)
        clues.append(clue._replace(weight=repeats * rarity(frequency, passages)))
    return bag._replace(clues=clues)
