"""A collection as a whole: its map, its clusters, and its concepts over time."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from eigentext.errors import InputError
from eigentext.organize import dimensions
from eigentext.organize.clustering import Cluster, ClusterOptions, cluster
from eigentext.organize.layout import DocumentMap, document_map
from eigentext.organize.saving import save_fields
from eigentext.organize.selection import titles
from eigentext.service.desk import Desk
from eigentext.service.inputs import Count, Name, Options, Some
from eigentext.service.results import Changed, Page, whole
from eigentext.service.searching import query_of
from eigentext.service.task import task

Clusters = Annotated[int, Field(ge=1, le=200)] | None
Clustering = Annotated[dict[str, Any], Options(ClusterOptions, "min_similarity")]
Timing = Annotated[dict[str, Any], Options(dimensions.ConceptOptions, "over", "period", "raw")]


@dataclass(frozen=True)
class Group:
    """A cluster. "2.1" is the largest part of "2", and `ids` has the most typical first."""

    path: str
    name: str
    terms: list[str]
    size: int
    coherence: float
    ids: list[str]


@dataclass(frozen=True)
class Hierarchy:
    """Every cluster, each before its parts."""

    clusters: list[Group]
    unclustered: list[str]

    def rows(self) -> list[dict[str, Any]]:
        deepest = {id: group for group in self.clusters for id in group.ids}
        rows = [{"id": id, "cluster": own.path, "name": own.name} for id, own in deepest.items()]
        return rows + [{"id": id} for id in self.unclustered]


@dataclass(frozen=True)
class Point:
    """A document on the map. `cluster` is its top-level cluster's number, or -1."""

    id: str
    title: str
    x: float
    y: float
    cluster: int


@dataclass(frozen=True)
class Region:
    """Where a cluster's points are thickest."""

    path: str
    name: str
    x: float
    y: float
    points: int


@dataclass(frozen=True)
class DrawnMap:
    """All or a sample of `total` documents, at coordinates from 0 to 1."""

    points: list[Point]
    regions: list[Region]
    total: int
    _map: DocumentMap = field(repr=False)
    _space: str = field(repr=False)


@dataclass(frozen=True)
class PlacedHit:
    id: str
    title: str
    score: float
    x: float
    y: float


@dataclass(frozen=True)
class Timelines:
    """`periods` says how many documents each period has."""

    concepts: list[dimensions.Concept]
    periods: dict[str, int]
    _rows: list[dict[str, Any]] = field(repr=False)

    def rows(self) -> list[dict[str, Any]]:
        return self._rows


@task("POST", "/clusters", "Finding clusters", slow=True, shared=True, rows=Hierarchy.rows)
def clusters(desk: Desk, *, n_clusters: Clusters = None, options: Clustering) -> Hierarchy:
    """Group the documents by subject, in two levels."""
    found = cluster(desk.docs, n_clusters, **options)
    groups = [Group(c.path, c.name, c.terms, c.size, c.coherence, c.ids) for c in found.walk()]
    return Hierarchy(groups, found.unclustered)


@task("POST", "/clusters/field", "Saving the clusters", role="editor", slow=True)
def save_clusters(
    desk: Desk, *, save: Name = "cluster", n_clusters: Clusters = None, options: Clustering
) -> Changed:
    """Save each document's cluster as a field, which searches can then filter on.

    Args:
        save: The new field's name. An earlier result of that name is replaced.
    """
    found = cluster(desk.docs, n_clusters, **options)
    save_fields(desk.docs, found.fields(save))
    return Changed(len(found.labels))


@task("POST", "/map", "Drawing the map", slow=True, shared=True, rows=lambda drawn: drawn.points)
def draw_map(desk: Desk, *, n: Annotated[int, Field(ge=1, le=20_000)] = 5000) -> DrawnMap:
    """Lay the documents out on a map, each near those most like it.

    Args:
        n: The most documents to draw. A larger collection is sampled.
    """
    space = desk.docs.store.manifest().space
    drawn, found = document_map(desk.docs, n), cluster(desk.docs)
    places = dict(zip(drawn.ids, _rounded(np.column_stack([drawn.x, drawn.y])), strict=True))
    named = titles(desk.docs, places)
    return DrawnMap(
        [
            Point(id, named.get(id, "")[:200], x, y, found.labels.get(id, -1))
            for id, (x, y) in places.items()
        ],
        [region for own in found.walk() if (region := _region(own, places))],
        drawn.total,
        drawn,
        space,
    )


@task("GET", "/map/hits")
def map_hits(
    desk: Desk, *, job: Name, q: str, plain: bool = False, n: Count = 100
) -> Page[PlacedHit]:
    """Place the hits of a search on a map, those outside its sample too.

    Args:
        job: The id of the job that drew the map.
    """
    drawn = desk.result_of(job)
    if not isinstance(drawn, DrawnMap):
        raise InputError("That job has not drawn a map.")
    if drawn._space != desk.docs.store.manifest().space:
        raise InputError("The collection has been rebuilt since. Draw the map again.")
    hits = desk.docs.search(query_of(q, plain), n)
    ids, vectors = desk.docs.vectors([hit.id for hit in hits])
    places = dict(zip(ids, _rounded(drawn._map.place(vectors)), strict=True))
    places |= {point.id: [point.x, point.y] for point in drawn.points}
    named = titles(desk.docs, ids)
    return whole([PlacedHit(h.id, named.get(h.id, ""), h.score, *places[h.id]) for h in hits])


@task("POST", "/concepts", "Finding concepts", slow=True, shared=True, rows=Timelines.rows)
def concepts(desk: Desk, *, n: Some | None = None, options: Timing) -> Timelines:
    """Find the main concepts, and follow each over time."""
    found = dimensions.concepts(desk.docs, n, **options)
    return Timelines(found.concepts, found.periods, list(found.timeline_rows()))


def _rounded(places: Any) -> list[list[float]]:
    rows: list[list[float]] = np.round(places.astype(float), 4).tolist()
    return rows


def _region(own: Cluster, places: dict[str, list[float]]) -> Region | None:
    """A mean could fall between a cluster's islands, so a point of its own is taken."""
    points = np.array([places[id] for id in own.ids if id in places])
    if not len(points):
        return None
    distances = np.linalg.norm(points[:300, None] - points[:300], axis=2)
    x, y = points[np.sqrt(distances).sum(axis=1).argmin()].tolist()
    return Region(own.path, own.name, x, y, len(points))
