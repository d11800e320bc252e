"""The entities around a query or a name, and the links between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any
from xml.etree import ElementTree

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import unit_length
from eigentext.core.options import check_count
from eigentext.core.records import Tabular, to_plain
from eigentext.errors import InputError
from eigentext.explore.discovery import Bridges
from eigentext.explore.entities import Focus, evidence_of
from eigentext.explore.evidence import Evidence, evidence_among
from eigentext.explore.lexicon import Term, documents_in, entity_kinds
from eigentext.linalg.topk import top_k
from eigentext.search.query import Query
from eigentext.text.units import kind_of

MOST_NODES = 300
_LATENT = 0.5  # the cosine from which two entities that never meet are linked
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Node:
    """The first node is the query. Its kind is "query" unless it names an entity."""

    id: int
    name: str
    kind: str
    similarity: float
    documents: int


@dataclass(frozen=True)
class Link:
    """
    Attributes:
        passages: How many mention both. If none does, `bridges` are terms that both occur with.
        evidence: Some of those passages, or else passages on each of the two.
    """

    source: int
    target: int
    similarity: float
    passages: int
    bridges: list[str]
    evidence: list[Evidence]


@dataclass(frozen=True)
class Graph(Tabular):
    nodes: list[Node]
    links: list[Link]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """The links, between names."""
        names = {node.id: node.name for node in self.nodes}
        for link in self.links:
            yield to_plain(link) | {"source": names[link.source], "target": names[link.target]}

    def to_graphml(self) -> str:
        """The graph for Gephi, yEd, Cytoscape or NetworkX."""
        root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
        for name, (owner, kind) in _GRAPHML_KEYS.items():
            key = {"id": name, "for": owner, "attr.name": name, "attr.type": kind}
            ElementTree.SubElement(root, "key", key)
        graph = ElementTree.SubElement(root, "graph", edgedefault="undirected")

        def add(tag: str, attributes: dict[str, str], **values: object) -> None:
            element = ElementTree.SubElement(graph, tag, attributes)
            for name, value in values.items():
                data = ElementTree.SubElement(element, "data", key=name)
                data.text = _NOT_XML.sub(" ", str(value))

        for node in self.nodes:
            values = {"similarity": node.similarity, "documents": node.documents}
            add("node", {"id": f"n{node.id}"}, label=node.name, kind=node.kind, **values)
        for link in self.links:
            add(
                "edge",
                {"source": f"n{link.source}", "target": f"n{link.target}"},
                weight=link.similarity,
                passages=link.passages,
                bridges=", ".join(link.bridges),
                evidence="\n".join(f"{quote.id}: {quote.snippet}" for quote in link.evidence),
            )
        ElementTree.indent(root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


_GRAPHML_KEYS = {
    "label": ("node", "string"),
    "kind": ("node", "string"),
    "similarity": ("node", "double"),
    "documents": ("node", "int"),
    "weight": ("edge", "double"),
    "passages": ("edge", "int"),
    "bridges": ("edge", "string"),
    "evidence": ("edge", "string"),
}


def entity_graph(
    docs: Collection,
    query: str | Query,
    n: int = 15,
    *,
    kind: str | None = None,
    links: int = 3,
    evidence: int = 2,
) -> Graph:
    """The n entities nearest a query, each linked to it and to its `links` closest others."""
    check_count("n", n)
    check_count("links", links, least=0)
    check_count("evidence", evidence, least=0)
    if n > MOST_NODES:
        raise InputError(f"A graph can have {MOST_NODES} entities, not {n}.")
    with docs.store.snapshot() as (catalogue, index):
        kinds = entity_kinds(index, kind)
        focus, bridges = Focus.of(catalogue, index, query), Bridges(catalogue, index)
        terms, own = focus.entities(index, kinds, n), index.postings(focus.entity or "").rows
        centre_kind = kind_of(focus.entity) if focus.entity else "query"
        nodes = [Node(0, focus.text, centre_kind, 1.0, documents_in(index, own))]
        found = []
        for id, term in enumerate(terms, 1):
            documents = documents_in(index, term.rows)
            nodes.append(Node(id, term.name, term.kind, term.similarity, documents))
            shared = len(np.intersect1d(own, term.rows))
            is_latent = len(own) and not shared
            between = bridges.between(own, term.rows, focus.text, term.name) if is_latent else []
            quotes = evidence_of(catalogue, index, focus, term, evidence)
            found.append(Link(0, id, term.similarity, shared, between, quotes))
        for first, second in _closest_pairs(terms, links):
            one, other = terms[first], terms[second]
            both = np.intersect1d(one.rows, other.rows)
            toward = unit_length((one.vector + other.vector) / index.space.term_scales)
            names, between = [one.name, other.name], []
            quotes = evidence_among(catalogue, index, both, toward, names, evidence)
            if not len(both):
                between = bridges.between(one.rows, other.rows, *names)
                for term in (one, other)[:evidence]:
                    quotes += evidence_among(catalogue, index, term.rows, toward, [term.name], 1)
            similarity = min(float(one.vector @ other.vector), 1.0)
            found.append(Link(first + 1, second + 1, similarity, len(both), between, quotes))
    return Graph(nodes, found)


def _closest_pairs(terms: list[Term], links: int) -> list[tuple[int, int]]:
    """Entities that meet come before those that are only near."""
    strengths, passages = np.zeros((len(terms), len(terms))), [set(t.rows.tolist()) for t in terms]
    for first, second in combinations(range(len(terms)), 2):
        cosine = terms[first].vector @ terms[second].vector
        shared = len(passages[first] & passages[second])
        overlap = shared / np.sqrt(len(passages[first]) * len(passages[second]))
        strength = 1 + overlap + max(cosine, 0) if shared else cosine * (cosine >= _LATENT)
        strengths[first, second] = strengths[second, first] = strength
    pairs = {
        (min(first, second), max(first, second))
        for first, row in enumerate(strengths)
        for second in top_k(row, links).tolist()
        if row[second] > 0
    }
    return sorted(pairs)
