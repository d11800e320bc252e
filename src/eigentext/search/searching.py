"""Searching a collection, one query at a time or many together."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice, starmap
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.parallel import ordered_map, use_threads
from eigentext.errors import InputError
from eigentext.search import quoting
from eigentext.search.aliases import with_aliases
from eigentext.search.clues import bags_of
from eigentext.search.concept import Concept
from eigentext.search.constants import Constants
from eigentext.search.mail import mail_among
from eigentext.search.options import SearchOptions
from eigentext.search.plan import Plan
from eigentext.search.query import Query, Words
from eigentext.search.ranking import Ranked, Ranking
from eigentext.search.results import Context, Hit, Hits
from eigentext.search.scan import is_indexed_for, rough_cosines
from eigentext.store.catalogue import Catalogue
from eigentext.store.fields import column
from eigentext.store.index import Index
from eigentext.store.store import Store
from eigentext.text.analysis import Text
from eigentext.text.counting import count_terms

DEFAULTS_KIND = "search"  # the user data in which `tune` leaves its choice of balance
FACET_DEPTH = 100  # documents counted where there is no sharp edge between matches and the rest
_BATCH_COSINES = 6_400_000


def search(store: Store, query: Text | Query, options: SearchOptions) -> Hits:
    with store.snapshot() as (catalogue, index):
        searcher = _Searcher(store, catalogue, index, options)
        plan = Plan.of_query(catalogue, index, _as_query(query), options.mode == "keyword")
        return searcher.hits(plan, searcher.concept(plan))


def search_many(
    store: Store, queries: Iterable[Text | Query], options: SearchOptions
) -> list[Hits]:
    """Queries share each pass over the vectors, which is most of what one query costs."""
    if isinstance(queries, str):
        raise InputError("Expected several queries but got one string. Put it in a list.")
    listed = list(map(_as_query, queries))
    results: list[Hits] = []
    with (
        store.snapshot() as (catalogue, index),
        progress.stage("Searching", len(listed)) as advance,
    ):
        searcher = _Searcher(store, catalogue, index, options)
        plans = plans_of(catalogue, index, listed, options.mode == "keyword")
        size = min(max(_BATCH_COSINES // max(len(index), 1), 16), 256)

        def batches() -> Iterator[tuple[list[Plan], list[Concept | None]]]:
            while batch := list(islice(plans, size)):
                yield batch, [searcher.concept(plan) for plan in batch]

        def with_passes(batch: tuple[list[Plan], list[Concept | None]]) -> list[tuple[Any, ...]]:
            return list(zip(*batch, first_passes(index, batch[1], options.exact), strict=True))

        # Other threads multiply for the next batches while this one ranks.
        with use_threads() if len(listed) > size else nullcontext():
            for scanned in ordered_map(with_passes, batches()):
                results += starmap(searcher.hits, scanned)
                advance(len(scanned))
    return results


def plans_of(
    catalogue: Catalogue, index: Index, queries: list[Query], strict: bool
) -> Iterator[Plan]:
    """Plain queries are analysed together."""
    is_plain = [isinstance(q.expression, Words) and not (q.like or q.unlike) for q in queries]
    texts = [query.text for query, plain in zip(queries, is_plain, strict=True) if plain]
    bags = bags_of(index, count_terms(texts, index.space.settings))
    for query, plain in zip(queries, is_plain, strict=True):
        if plain:
            yield Plan.of_bag(index, with_aliases(catalogue, index, query.text, next(bags)))
        else:
            yield Plan.of_query(catalogue, index, query, strict)


def first_passes(
    index: Index, concepts: Sequence[Concept | None], exact: bool = True
) -> list[Array | None]:
    """The rough cosines of each concept that needs them, from one matrix product."""
    wanted = {
        place: concept.directions
        for place, concept in enumerate(concepts)
        if concept is not None and (exact or not is_indexed_for(index, concept.directions))
    }
    passes = {}
    if directions := list(wanted.values()):
        cosines = rough_cosines(index, np.concatenate(directions))
        bounds = np.cumsum([len(rows) for rows in directions])[:-1]
        passes = dict(zip(wanted, np.split(cosines, bounds), strict=True))
    return [passes.get(place) for place in range(len(concepts))]


def _as_query(query: Text | Query) -> Query:
    return query if isinstance(query, Query) else Query(query)


class _Searcher:
    """The options of a search, applied to one state of a collection."""

    def __init__(
        self, store: Store, catalogue: Catalogue, index: Index, options: SearchOptions
    ) -> None:
        self._store, self._catalogue, self._index, self._options = store, catalogue, index, options
        self._scales = np.ones(index.space.usable_dims(options.dims), np.float32)
        balance = options.balance
        if balance is None:
            balance = catalogue.saved_value(DEFAULTS_KIND, "balance")
        self._constants = Constants() if balance is None else Constants(balance=float(balance))
        self._groups = column(catalogue, index, options.group_by) if options.group_by else None
        self._allowed: Array | None = None
        if options.where:
            from eigentext.search.filters import parse_where, passing

            masks = [
                passing(catalogue, index, condition) for condition in parse_where(options.where)
            ]
            self._allowed = np.logical_and.reduce(masks)

    def concept(self, plan: Plan) -> Concept | None:
        return None if self._options.mode == "keyword" else plan.concept(self._scales)

    def hits(self, plan: Plan, concept: Concept | None, cosines: Array | None = None) -> Hits:
        index, options = self._index, self._options
        ranking = Ranking(
            plan, options.mode, concept, self._constants, self._allowed, cosines, options.exact
        )
        best = self._best(plan, ranking, options.offset + (options.n or len(index) + 1))
        rows, scores, keyword = (part.tolist() for part in best.take(slice(options.offset, None)))
        keys = index.keys[rows].tolist()
        headings = self._catalogue.headings(keys)
        context = Context(self._store, plan, len(self._scales))
        hits = Hits(
            (
                Hit(
                    headings[key][0],
                    score,
                    headings[key][1],
                    max(score - part, 0.0),
                    part,
                    (context, row),
                )
                for key, row, score, part in zip(keys, rows, scores, keyword, strict=True)
            ),
            context,
            keyword_only=concept is None,
        )
        if concept is None or options.facets or self._groups:
            self._count(hits, keys, ranking, is_strict=concept is None)
        return hits

    def _best(self, plan: Plan, ranking: Ranking, count: int) -> Ranked:
        catalogue, index, options = self._catalogue, self._index, self._options
        if options.collapse:
            from eigentext.search.collapsing import conversation_groups, duplicate_groups

            self._groups = (
                conversation_groups(catalogue, index)
                if options.collapse == "conversations"
                else duplicate_groups(catalogue, index, ranking, count, FACET_DEPTH)
            )
        best = ranking.best(count, self._label_of)
        shown = index.keys[best.rows[: quoting.DEPTH]].tolist()
        if not (options.discount_quotes and mail_among(catalogue, shown)):
            return best
        keys = index.keys[ranking.best(quoting.DEPTH, index.keys.take).rows].tolist()
        return ranking.best(count, self._label_of, quoting.quoting_factors(catalogue, plan, keys))

    def _label_of(self, rows: Array) -> Array:
        """One hit is given for each label: a document, or a group of them."""
        keys: Array = self._index.keys[rows]
        if self._groups is None:
            return keys
        codes = self._groups.first_codes[keys]
        return np.where(codes < 0, -keys, codes)

    def _count(self, hits: Hits, keys: list[int], ranking: Ranking, is_strict: bool) -> None:
        index = self._index
        if is_strict:
            matches = ranking.matching_keys()
            hits.total = len(matches)
        else:
            matches = index.keys[ranking.best(FACET_DEPTH, index.keys.take).rows]
        for name in self._options.facets:
            hits.facets[name] = column(self._catalogue, index, name).counts(matches)
        if groups := self._groups:
            sizes = np.bincount(groups.first_codes[matches] + 1, minlength=len(groups.values) + 1)
            for hit, code in zip(hits, groups.first_codes[keys].tolist(), strict=True):
                if code >= 0:
                    hit.group, hit.group_size = groups.values[code], max(int(sizes[code + 1]), 1)
