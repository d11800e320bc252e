"""A named hierarchy of clusters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from eigentext import progress
from eigentext.collection.collection import Collection
from eigentext.core import options as option_tools
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.parallel import ordered_map, use_threads
from eigentext.errors import InputError, plural, warn
from eigentext.linalg.topk import top_k
from eigentext.organize.kmeans import MOST_AUTO, centred, partition
from eigentext.organize.naming import name_of, telling_terms
from eigentext.organize.saving import Fields
from eigentext.organize.selection import select
from eigentext.search.filters import Where

UNCLUSTERED = -1
_RESTARTS = 6
_MOST_CHILDREN = 8
_FEWEST_TO_SPLIT = 40
_TYPICAL = 12  # documents that a cluster's name is drawn from
_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class ClusterOptions:
    """How to cluster.

    Attributes:
        depth: How many levels the hierarchy has at most.
        min_similarity: Leave a document unclustered if its cosine with every cluster is lower.
    """

    depth: int = 2
    min_similarity: float = 0.1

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
class Clustering:
    """The top-level clusters, largest first, and the documents that fit none.

    Attributes:
        labels: For each id, its top-level cluster's number, which counts from 1, or -1 if none.
    """

    clusters: list[Cluster]
    unclustered: list[str]
    labels: dict[str, int] = field(repr=False)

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


class _Node(NamedTuple):
    rows: Array
    coherence: float
    contrast: Vectors
    children: list["_Node"]

    def walk(self) -> Iterator["_Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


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
    vectors = unit_length(index.document_vectors(keys))
    rows = np.flatnonzero(vectors.any(axis=1))
    if n_clusters is not None:
        option_tools.check_count("n_clusters", n_clusters)
        if n_clusters > len(names):
            count = plural(len(names), "document")
            raise InputError(f"{count} cannot make {n_clusters:,} clusters. Ask for fewer.")
    with use_threads(), progress.stage("Clustering"):
        tops = _split(vectors, rows, n_clusters, chosen, level=1) if len(rows) else []
        nodes = [node for top in tops for node in top.walk()]
        typical = [[names[row] for row in node.rows[:_TYPICAL]] for node in nodes]
        terms = iter(telling_terms(docs, typical, [node.contrast for node in nodes]))
    if n_clusters is not None and len(tops) < n_clusters:
        warn(f"The documents differ too little for more than {plural(len(tops), 'cluster')}.")

    def described(nodes: list[_Node], prefix: str) -> Iterator[Cluster]:
        for number, node in enumerate(nodes, 1):
            own, members = next(terms), [names[row] for row in node.rows.tolist()]
            children = list(described(node.children, f"{prefix}{number}."))
            yield Cluster(f"{prefix}{number}", own, node.coherence, members, children)

    clusters = list(described(tops, ""))
    labels = dict.fromkeys(names, UNCLUSTERED)
    for number, top in enumerate(clusters, 1):
        labels.update(dict.fromkeys(top.ids, number))
    return Clustering(clusters, [id for id in names if labels[id] == UNCLUSTERED], labels)


def _split(
    vectors: Vectors, rows: Array, k: int | None, options: ClusterOptions, level: int
) -> list[_Node]:
    is_top, own = level == 1, vectors if len(rows) == len(vectors) else vectors[rows]
    most = MOST_AUTO if is_top else min(_MOST_CHILDREN, len(rows) // 10)
    found = partition(centred(own, 0.75), k, _RESTARTS if is_top else 1, most)
    if len(found.sums) == 1 and not is_top:
        return []
    whole = own.mean(axis=0) * (len(found.sums) > 1)
    order = np.argsort(found.labels, kind="stable")
    parts = np.split(rows[order], np.bincount(found.labels).cumsum()[:-1])
    nodes = ordered_map(partial(_node, vectors, whole, options, level), parts)
    return sorted((node for node in nodes if len(node.rows)), key=lambda node: -len(node.rows))


def _node(
    vectors: Vectors, parent: Vectors, options: ClusterOptions, level: int, rows: Array
) -> _Node:
    members = vectors[rows]
    centre = members.mean(axis=0)
    cosines = members @ unit_length(centre)
    kept = np.count_nonzero(cosines >= options.min_similarity) if level == 1 else len(rows)
    order = top_k(cosines, int(kept))
    rows, children = rows[order], []
    if level < options.depth and len(rows) >= _FEWEST_TO_SPLIT:
        children = _split(vectors, rows, None, options, level + 1)
    return _Node(rows, float(cosines[order].sum() / max(kept, 1)), centre - parent, children)
