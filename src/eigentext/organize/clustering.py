"""A named hierarchy of clusters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core import options as option_tools
from eigentext.core.arrays import Array
from eigentext.core.parallel import ordered_map, use_threads
from eigentext.core.records import Tabular
from eigentext.errors import InputError, plural, warn
from eigentext.linalg.kmeans import centred, natural_number, partition, sample_rows
from eigentext.linalg.topk import top_k
from eigentext.organize.features import Features, stored_features
from eigentext.organize.naming import name_of, telling_terms, term_shares
from eigentext.organize.saving import Fields
from eigentext.organize.selection import select
from eigentext.search.filters import Where
from eigentext.space.space import Space

UNCLUSTERED = -1
_RESTARTS = 6
_MOST_TOPS = 30
_MOST_CHILDREN = 8
_FEWEST_TO_SPLIT = 40
_MOST_CLUSTERS = 2000
_NAMING_SAMPLE = 5000
_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class ClusterOptions:
    """How to cluster.

    Attributes:
        depth: How many levels the hierarchy has at most.
        min_similarity: Leave a document unclustered if its cosine with its cluster is lower.
    """

    depth: int = 2
    min_similarity: float = 0.05

    def __post_init__(self) -> None:
        option_tools.check_count("depth", self.depth)
        if self.min_similarity != 0:
            option_tools.check_share("min_similarity", self.min_similarity)


@dataclass(frozen=True)
class Cluster:
    """Documents on one subject.

    Attributes:
        path: Its place in the hierarchy. Cluster "2.1" is the largest part of cluster "2".
        terms: The words that set it apart from its parent, most telling first.
        ids: Its documents, most typical first.
        coherence: Their mean cosine with its centre.
    """

    COMPUTED = ("name", "size", "typical")

    path: str
    terms: list[str]
    coherence: float
    ids: list[str] = field(repr=False)
    children: list["Cluster"] = field(repr=False)

    @property
    def name(self) -> str:
        return name_of(self.terms) or "(unclustered)"

    @property
    def size(self) -> int:
        return len(self.ids)

    @property
    def typical(self) -> list[str]:
        return self.ids[:_SHOWN]

    def walk(self) -> Iterator["Cluster"]:
        """This cluster, then all below it."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Clustering(Tabular):
    """The top-level clusters, largest first, and the documents that fit none.

    Attributes:
        labels: For each id, its top-level cluster's number, which counts from 1, or -1 if none.
    """

    clusters: list[Cluster]
    unclustered: list[str]
    labels: dict[str, int] = field(repr=False)

    def __iter__(self) -> Iterator[Cluster]:
        return iter(self.clusters)

    def walk(self) -> Iterator[Cluster]:
        """Every cluster at every level, each before its parts."""
        for top in self.clusters:
            yield from top.walk()

    def fields(self, name: str = "cluster") -> Fields:
        """For `save_fields`: the top-level number and name, and the paths at every level."""
        paths: dict[str, list[str]] = {}
        for node in self.walk():
            for id in node.ids:
                paths.setdefault(id, []).append(node.path)
        names = {id: top.name for top in self.clusters for id in top.ids}
        return {name: self.labels, f"{name}_name": names, f"{name}_path": paths}

    def rows(self) -> Iterator[dict[str, Any]]:
        """A flat row for each document, cluster by cluster, most typical first."""
        deepest = {id: node for node in self.walk() for id in node.ids}
        for number, top in enumerate(self.clusters, 1):
            for id in top.ids:
                part = {"path": deepest[id].path, "path_name": deepest[id].name}
                yield {"id": id, "cluster": number, "name": top.name, **part}
        for id in self.unclustered:
            yield {"id": id, "cluster": UNCLUSTERED, "name": None, "path": None, "path_name": None}


def cluster(
    docs: Collection,
    n_clusters: int | None = None,
    *,
    ids: Iterable[str] | None = None,
    where: Where | None = None,
    **options: Any,
) -> Clustering:
    """Group documents by subject. The other keywords are those of `ClusterOptions`.

    Args:
        n_clusters: How many top-level clusters. By default the documents decide.
        ids: Cluster only these documents.
        where: Cluster only those that meet these conditions.
    """
    chosen = option_tools.parse(ClusterOptions, options)
    with docs.store.snapshot() as (catalogue, index):
        names, keys = select(catalogue, index, ids, where)
    if n_clusters is not None:
        option_tools.check_count("n_clusters", n_clusters)
        if n_clusters > len(names):
            count = plural(len(names), "document")
            raise InputError(f"{count} cannot make {n_clusters:,} clusters. Ask for fewer.")
        if n_clusters > _MOST_CLUSTERS:
            raise InputError(f"The most clusters at one level is {_MOST_CLUSTERS:,}.")
    with use_threads(), progress.stage("Clustering"):
        clusters = _Tree(index.space, names, stored_features(index, keys), chosen).tops(n_clusters)
    if n_clusters is not None and len(clusters) < n_clusters:
        warn(f"The documents differ too little for more than {plural(len(clusters), 'cluster')}.")
    labels = dict.fromkeys(names, UNCLUSTERED)
    for number, top in enumerate(clusters, 1):
        labels.update(dict.fromkeys(top.ids, number))
    return Clustering(clusters, [id for id in names if labels[id] == UNCLUSTERED], labels)


class _Tree:
    def __init__(
        self, space: Space, ids: list[str], features: Features, options: ClusterOptions
    ) -> None:
        self._space, self._ids, self._options = space, ids, options
        self._terms, self._vectors = features.terms, features.subjects()

    def tops(self, k: int | None) -> list[Cluster]:
        rows = np.flatnonzero(self._vectors.any(axis=1))
        if not len(rows):
            return []
        own = self._vectors if len(rows) == len(self._vectors) else self._vectors[rows]
        own = centred(own)
        restarts = _RESTARTS if (k or 0) <= 100 else 1  # the luck of many clusters evens out
        labels = partition(own, k or natural_number(own, _MOST_TOPS), restarts)
        if k is None and (shared := np.bincount(labels)[labels] > 1).any():
            rows, labels = rows[shared], labels[shared]
        return self._clusters(rows, labels, "", self._options.min_similarity)

    def _parts(self, rows: Array, path: str) -> list[Cluster]:
        if path.count(".") + 1 >= self._options.depth or len(rows) < _FEWEST_TO_SPLIT:
            return []
        own = centred(self._vectors[rows])
        labels = partition(own, natural_number(own, min(_MOST_CHILDREN, len(rows) // 10)), 1)
        return self._clusters(rows, labels, f"{path}.", 0) if labels.any() else []

    def _clusters(self, rows: Array, labels: Array, prefix: str, floor: float) -> list[Cluster]:
        groups = np.split(
            rows[np.argsort(labels, kind="stable")], np.bincount(labels).cumsum()[:-1]
        )
        ranked = [found for found in ordered_map(partial(self._ranked, floor), groups) if found]
        ranked.sort(key=lambda found: -len(found[0]))
        whole = self._shares(rows)

        def described(place: int) -> Cluster:
            (members, coherence), path = ranked[place], f"{prefix}{place + 1}"
            inside, part = self._shares(members), len(members) / len(rows)
            outside = np.maximum(whole - part * inside, 0) / max(1 - part, 0.01)
            terms = telling_terms(self._space, inside, outside)
            ids = [self._ids[row] for row in members.tolist()]
            return Cluster(path, terms, coherence, ids, self._parts(members, path))

        return list(ordered_map(described, range(len(ranked))))

    def _ranked(self, floor: float, rows: Array) -> tuple[Array, float] | None:
        """The rows that are near enough their centre, nearest first, and their mean cosine."""
        members = self._vectors[rows]
        total = members.sum(axis=0)
        products, square = members @ total, float(total @ total)
        cosines = np.minimum(products / max(square, 1e-9) ** 0.5, 1)
        order = top_k(cosines, len(rows))
        if floor and len(rows) > 2:  # a document is judged against the others, without itself
            with_others = (products - 1) / np.sqrt(np.maximum(square - 2 * products + 1, 1e-9))
            order = order[with_others[order] >= floor]
        return (rows[order], float(cosines[order].mean())) if len(order) else None

    def _shares(self, rows: Array) -> Array:
        return term_shares(self._terms, rows[sample_rows(len(rows), _NAMING_SAMPLE)])
