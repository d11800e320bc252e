"""Ordering relevant hits by how much they would add to what a user has seen or written."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from eigentext.alerts.history import History
from eigentext.alerts.profile import Folded, passages_of
from eigentext.alerts.users import DEFAULT_USER
from eigentext.collection.collection import Collection
from eigentext.core import options as option_tools
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.parallel import use_threads
from eigentext.core.sparse import Shard
from eigentext.document import indexed_text
from eigentext.errors import InputError
from eigentext.linalg.overlap import add_overlaps
from eigentext.search.options import SearchOptions
from eigentext.search.query import Query
from eigentext.search.results import Hit, Hits
from eigentext.space.space import Space
from eigentext.text.analysis import Text

MOST_HITS = 1000
_POOL = 200  # hits that are ordered together. It is fixed, so the order is the same on every page.
_NEAREST = 3  # documents of the history whose words are compared, for each hit
_REPEAT_WORTH = 0.05  # so that a repeat still comes before a hit that is beside the point
_FAMILIAR = 0.3  # texts on one subject share this much without repeating each other


@dataclass
class NovelHit(Hit):
    """
    Attributes:
        novelty: From 0 for a repeat to 1 for a text unlike the history and the hits above it.
        resembles: The id of the history's entry, or of the hit above, that it repeats most.
    """

    novelty: float = 1.0
    resembles: str | None = None


def novel_search(
    docs: Collection, query: Text | Query, n: int = 10, *, user: str = DEFAULT_USER, **options: Any
) -> Hits:
    """`Collection.search`, with what is new to the user first. Each hit is a `NovelHit`."""
    chosen = option_tools.parse(SearchOptions, {"n": n, **options})
    if chosen.n is None or (stop := chosen.offset + chosen.n) > MOST_HITS:
        raise InputError(f"A search by novelty gives at most {MOST_HITS:,} hits. Ask for fewer.")
    history = History(docs, user)
    seen = set(history.ids())
    # What was seen must not use up the pool, or a keen reader would be shown nothing else.
    depth = -(-stop // _POOL) * _POOL
    hits = docs.search(query, **options | {"n": depth + len(seen), "offset": 0})
    pool = [hit for hit in hits if hit.id not in seen][:depth]
    ordered = _by_novelty(docs, pool, history, stop) if pool else []
    ordered += [_novel(hit, 0.0, hit.id) for hit in hits if hit.id in seen][: stop - len(ordered)]
    hits[:] = ordered[chosen.offset :]
    return hits


def _by_novelty(docs: Collection, pool: list[Hit], history: History, count: int) -> list[NovelHit]:
    """Greedily, as in maximal marginal relevance: each hit counts as read for those below it."""
    passages, nearest = _passages_and_nearest(docs, pool, history.ids())
    known = history.texts(nearest)
    owners, known_passages = passages_of(known.values())
    ids = [*known, *(hit.id for hit in pool)]
    owners = np.r_[owners, len(known) + np.arange(len(pool))]
    with use_threads():
        shares = repeated_shares(docs.space, known_passages + passages, len(pool))
    first = len(known_passages)
    sources = shares[:, :first].argmax(axis=1) if first else np.zeros(len(pool), int)
    repeated = shares[:, :first].max(axis=1, initial=0)
    relevance = np.array([hit.score for hit in pool])
    waiting, ordered = np.ones(len(pool), bool), []
    for place in range(min(count, len(pool))):
        novelty = ((1 - repeated) / (1 - _FAMILIAR)).clip(0, 1)
        worth = np.where(waiting, relevance * np.maximum(novelty, _REPEAT_WORTH), -1)
        best = int(worth[: (place // _POOL + 1) * _POOL].argmax())
        source = ids[owners[sources[best]]] if novelty[best] < 1 else None
        ordered.append(_novel(pool[best], round(float(novelty[best]), 4), source))
        waiting[best] = False
        sources[shares[:, first + best] > repeated] = first + best
        repeated = np.maximum(repeated, shares[:, first + best])
    return ordered


def repeated_shares(space: Space, texts: list[str], last: int) -> Vectors:
    """For each of the last texts (a row), the share of its weighted terms that each text has.

    Unlike a cosine it has a direction: a story repeats its headline, but adds much to it.
    """
    matrix = Folded.of(space, texts).matrix
    postings = matrix.by_column()
    postings = postings._replace(values=np.ones_like(postings.values))
    own = matrix.select_rows(np.arange(len(texts)) >= len(texts) - last)
    shares = np.zeros((last, len(texts)), np.float32)
    for shard, first in zip(own.shards, own.first_rows.tolist(), strict=False):
        squares = Shard(shard.offsets, shard.columns, shard.values**2)
        add_overlaps(squares, postings, shares[first : first + shard.height])
    return shares


def _passages_and_nearest(
    docs: Collection, pool: list[Hit], seen: list[str]
) -> tuple[list[str], list[str]]:
    """Each hit's best passage, and those of the seen documents that are nearest in the space."""
    with docs.store.snapshot() as (catalogue, index):
        versions = catalogue.versions([*(hit.id for hit in pool), *seen])
        keys = sorted(versions[hit.id].key for hit in pool if hit.id in versions)
        stored = dict(zip(keys, catalogue.texts_of(keys), strict=True))
    passages = [
        indexed_text(*stored[versions[hit.id].key], *hit.passage) if hit.id in versions else ""
        for hit in pool
    ]
    seen_ids = {versions[id].key: id for id in seen if id in versions}
    if len(seen_ids) <= len(pool):
        return passages, list(seen_ids.values())
    rows: Array = np.flatnonzero(np.isin(index.keys, list(seen_ids)))
    cosines = index.space.encode(passages) @ unit_length(index.vectors(rows)).T
    nearest = np.unique(index.keys[rows[np.argpartition(cosines, -_NEAREST)[:, -_NEAREST:]]])
    return passages, [seen_ids[key] for key in nearest.tolist()]


def _novel(hit: Hit, novelty: float, resembles: str | None) -> NovelHit:
    own = {field.name: getattr(hit, field.name) for field in fields(hit)}
    return NovelHit(**own, place=(hit._context, hit._row), novelty=novelty, resembles=resembles)
