"""Entities, the links between them, their spellings, and the senses of words."""

from dataclasses import replace

from eigentext.explore import variants as names
from eigentext.explore.entities import NearEntity, nearest_entities
from eigentext.explore.graphs import Graph, entity_graph
from eigentext.explore.senses import Sense, word_senses
from eigentext.service.desk import Desk
from eigentext.service.inputs import Name, Quotes, Some, Strings
from eigentext.service.results import Changed, Download, Page, whole
from eigentext.service.searching import query_of
from eigentext.service.task import task


@task("GET", "/entities")
def entities(
    desk: Desk,
    *,
    q: str = "",
    plain: bool = False,
    like: Strings = (),
    unlike: Strings = (),
    n: Some = 10,
    kind: Name | None = None,
    evidence: Quotes = 2,
) -> Page[NearEntity]:
    """List the people, organisations and places nearest a topic, a name or stored documents.

    With none of those, the ones that most documents mention are listed.
    """
    query = query_of(q, plain, like, unlike) if q.strip() or like or unlike else None
    return whole(nearest_entities(desk.docs, query, n, kind=kind, evidence=evidence))


@task("GET", "/graph")
def graph(
    desk: Desk, *, q: str, plain: bool = False, n: Some = 15, kind: Name | None = None
) -> Graph:
    """Get the entities around a name or a topic, and the links between them, with evidence."""
    return entity_graph(desk.docs, query_of(q, plain), n, kind=kind, links=2)


@task("GET", "/graph/export")
def export_graph(
    desk: Desk, *, q: str, plain: bool = False, n: Some = 15, kind: Name | None = None
) -> Download:
    """Download that graph as GraphML."""
    text = graph(desk, q=q, plain=plain, n=n, kind=kind).to_graphml()
    return Download("entities.graphml", "application/xml", text.encode())


@task("GET", "/variants")
def variants(desk: Desk, *, name: Name, n: Some = 10) -> Page[names.Variant]:
    """List the other ways in which the documents write a name."""
    return whole(names.name_variants(desk.docs, name, n))


@task("POST", "/aliases", role="editor")
def confirm_alias(desk: Desk, *, name: Name, alias: Name) -> Page[str]:
    """Confirm that two names are one, so that a search for either finds both."""
    return whole(names.confirm_aliases(desk.docs, name, alias))


@task("DELETE", "/aliases", role="editor")
def forget_alias(desk: Desk, *, name: Name) -> Changed:
    """Take a name out of its group of aliases."""
    names.forget_alias(desk.docs, name)
    return Changed(1)


@task("GET", "/senses")
def senses(desk: Desk, *, word: Name, occurrences: bool = False) -> Page[Sense]:
    """List the senses of a word, each with the query that chooses it.

    Args:
        occurrences: List every use of each sense too.
    """
    found = word_senses(desk.docs, word)
    return whole(found if occurrences else [replace(sense, occurrences=[]) for sense in found])
