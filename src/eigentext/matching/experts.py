"""Ranking people, departments or companies by the documents that bear their names.

Half of a score is the query's likeness to all that someone wrote, which favours specialists. The
other half is its likeness to their best few documents, so that a large body is not left out.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array, reciprocal
from eigentext.core.options import check_count
from eigentext.core.records import Records
from eigentext.linalg.topk import top_k
from eigentext.matching.holders import Holders, holders_of
from eigentext.search.clues import global_weight, rarity
from eigentext.search.options import Mode, SearchOptions
from eigentext.search.plan import Plan
from eigentext.search.query import Query
from eigentext.search.results import Context, Hit, Hits
from eigentext.search.scan import rough_cosines
from eigentext.space.space import ROUNDING
from eigentext.space.weighting import local_weights
from eigentext.store.catalogue import Catalogue
from eigentext.store.fields import column
from eigentext.store.index import Index
from eigentext.text.analysis import Text

# The concept's part in the likeness to all of someone's work, and to one document.
_BALANCES = {"hybrid": (0.2, 0.05), "concept": (1.0, 1.0), "keyword": (0.0, 0.0)}
_BROAD = 8  # words tell the subject, so beside them this share of the dimensions tells the field
_FEWEST_DIMS = 16


@dataclass(frozen=True)
class Expert:
    """One value of the field, such as an author.

    Attributes:
        score: From 0 to 1.
        documents: How many documents count for them.
        evidence: The best of those for the query.
    """

    name: str
    score: float
    documents: int
    evidence: list[Hit]


class Experts(Records[Expert]):
    """Experts, best first.

    Attributes:
        hits: The documents behind them. It also tells which words of the query are unknown.
    """

    def __init__(self, found: Iterable[Expert], hits: Hits) -> None:
        super().__init__(found)
        self.hits = hits


def experts(
    docs: Collection,
    query: Text | Query,
    by: str,
    n: int = 10,
    *,
    evidence: int = 3,
    mode: Mode = "hybrid",
    where: Any = None,
) -> Experts:
    """The n values of the field `by` whose documents suit a query best.

    Args:
        evidence: How many documents to give for each.
        where: Count only the documents that meet these conditions, as in a search.
    """
    SearchOptions(n=n, mode=mode)
    check_count("evidence", evidence, least=0)
    with docs.store.snapshot() as (catalogue, index):
        plan = Plan.of_query(catalogue, index, query if isinstance(query, Query) else Query(query))
        dims = index.space.dims
        broad = min(max(dims // _BROAD, _FEWEST_DIMS), dims) if mode == "hybrid" else dims
        allowed = _allowed(catalogue, plan, where)
        holders = holders_of(index, column(catalogue, index, by), broad, allowed)
        for_all, for_one = _BALANCES[mode]
        keyword = term_cosines(plan) if mode != "concept" else np.zeros(len(index))
        concept = _concept_cosines(plan, dims) if for_one else np.zeros(len(index))
        field = _concept_cosines(plan, broad) if broad < dims else concept
        whole = (1 - for_all) * holders.sums(keyword) * reciprocal(holders.term_norms)
        whole += for_all * (holders.sums(field) * reciprocal(holders.norms)).clip(0)
        keyword *= 1 - for_one
        by_row = keyword + for_one * concept.clip(0)
        scores = (whole.clip(0, 1) + _best_documents(holders, by_row)) / 2
        best = [owner for owner in top_k(scores, n).tolist() if scores[owner] > ROUNDING]
        backed = best if evidence else best[:1]  # so that `hits` is empty only if none is found
        rows = [_evidence(index, holders, owner, by_row)[: evidence or 1] for owner in backed]
        headings = catalogue.headings([index.keys.item(row) for own in rows for row in own])
    context = Context(docs.store, plan, dims)

    def hit(row: int) -> Hit:
        id, title = headings[index.keys.item(row)]
        score, part = by_row.item(row), keyword.item(row)
        return Hit(id, score, title, max(score - part, 0), part, (context, row))

    hits = [[*map(hit, own)] for own in rows]
    sizes = np.bincount(holders.owners[holders.documents])
    return Experts(
        (
            Expert(holders.names[owner], scores.item(owner), sizes.item(owner), own[:evidence])
            for owner, own in zip(best, chain(hits, repeat([])), strict=False)
        ),
        Hits((hit for own in hits for hit in own), context, keyword_only=mode == "keyword"),
    )


def term_cosines(plan: Plan) -> Array:
    """Each passage's cosine with the query, over their weighted terms."""
    index, squares = plan.index, 0.0
    cosines = np.zeros(len(index))
    # A passage with no word that the space knows has no stored length.
    scales = np.where(index.scales > 0, index.scales, reciprocal(np.sqrt(index.lengths)))
    for clue in plan.clues:
        rows, counts = clue.postings
        if len(rows) and clue.weight:
            idf = rarity(len(rows), index.live_passages)
            asked = idf * np.log1p(clue.weight / idf)
            own = local_weights(index.space.settings.local_weight, counts) * scales[rows]
            cosines[rows] += asked * own * global_weight(index, clue.postings)
            squares += asked**2
    if (matches := plan.matches()) is not None:
        cosines *= matches
    return np.minimum(cosines / (np.sqrt(squares) or 1), 1)


def _concept_cosines(plan: Plan, dims: int) -> Array:
    concept = plan.concept(np.ones(dims, np.float32))
    return concept.nearness(rough_cosines(plan.index, concept.directions).T)


def _allowed(catalogue: Catalogue, plan: Plan, where: Any) -> Array | None:
    """A mask of the passages that count, or None if all do."""
    masks = [] if (rejected := plan.rejected()) is None else [~rejected]
    if plan.examples:
        masks.append(~np.isin(plan.index.keys, plan.examples))
    if where:
        from eigentext.search.filters import parse_where, passing

        masks += [passing(catalogue, plan.index, condition) for condition in parse_where(where)]
    return np.logical_and.reduce(masks) if masks else None


def _best_documents(holders: Holders, by_row: Array) -> Array:
    """Each owner's documents, weighted by 1 / rank squared. The weights add up to less than 1."""
    scores = np.maximum.reduceat(by_row[holders.rows], holders.documents)
    owners = holders.owners[holders.documents]
    ranks = np.arange(1, len(owners) + 1) - owners.searchsorted(owners)
    falling = scores[np.argsort(2 * owners - scores)]
    return np.bincount(owners, falling * (6 / np.pi**2) / ranks**2, len(holders.names))


def _evidence(index: Index, holders: Holders, owner: int, by_row: Array) -> list[int]:
    """The best passage of each of an owner's documents, best first."""
    rows = holders.rows[slice(*holders.owners.searchsorted([owner, owner + 1]))]
    rows = rows[np.argsort(-by_row[rows], kind="stable")]
    rows = rows[np.sort(np.unique(index.keys[rows], return_index=True)[1])]
    found: list[int] = rows[by_row[rows] > ROUNDING].tolist() or rows[:1].tolist()
    return found
