"""Matching people with subjects."""

from dataclasses import dataclass
from typing import Annotated, Any

from eigentext.explore.entities import NearEntity
from eigentext.matching.conference import AssignOptions, assign_reviewers
from eigentext.matching.experts import experts as rank_experts
from eigentext.matching.plan import Plan
from eigentext.service.desk import Desk
from eigentext.service.inputs import Few, Name, Options, Quotes, Some, Strings, Upload
from eigentext.service.naming import entities
from eigentext.service.results import Page, whole
from eigentext.service.searching import Found, found, query_of, search, terms
from eigentext.service.task import task
from eigentext.space.space import Neighbor

Assigning = Annotated[
    dict[str, Any],
    Options(AssignOptions, "per_paper", "max_load", "min_load", "method", "bid_weight", "drop"),
]


@dataclass(frozen=True)
class Expert:
    """A person, department or company. `documents` counts all that bear the name."""

    name: str
    score: float
    documents: int
    evidence: list[Found]


@dataclass(frozen=True)
class Prospects:
    """
    Attributes:
        companies: The values of the field `by`, if one was given.
        named: Without `by`, the organisations that the documents name, if entities were found.
    """

    concepts: list[Neighbor]
    companies: list[Expert]
    named: list[NearEntity]
    by_concept: list[Found]
    by_keyword: list[Found]
    unknown_terms: list[str]


@task("GET", "/experts")
def experts(
    desk: Desk,
    *,
    by: Name,
    q: str = "",
    plain: bool = False,
    like: Strings = (),
    n: Some = 10,
    evidence: Quotes = 3,
    where: Few = (),
) -> Page[Expert]:
    """Rank people, departments or companies by the documents that bear their names.

    Args:
        by: The field that holds the names, such as authors.
    """
    ranked = rank_experts(
        desk.docs, query_of(q, plain, like), by, n, evidence=evidence, where=where
    )
    return whole([Expert(e.name, e.score, e.documents, [*map(found, e.evidence)]) for e in ranked])


@task("GET", "/technology")
def technology(
    desk: Desk, *, q: str = "", like: Strings = (), by: Name | None = None, n: Some = 8
) -> Prospects:
    """Match a technology with related concepts, companies, and documents by concept and keyword.

    Args:
        q: Its description, as plain text.
        by: The field that says which company each document is from.
    """
    asked: dict[str, Any] = {"q": q, "plain": True, "like": like}
    near = terms(desk, **asked, n=2 * n)
    hits = [search(desk, **asked, options={"n": n, "mode": m}).hits for m in ("concept", "keyword")]
    companies, named = [], []
    if by:
        companies = experts(desk, **asked, by=by, n=n, evidence=1).items
    elif near.terms and desk.docs.space.settings.entities:
        named = entities(desk, **asked, kind="organization", n=n, evidence=1).items
    return Prospects(near.terms, companies, named, hits[0], hits[1], near.unknown_terms)


@task("POST", "/assignments", "Assigning reviewers", slow=True, rows=lambda plan: plan.reviews)
def assign(
    desk: Desk,
    *,
    papers: Upload,
    reviewers: Upload,
    bids: Upload | None = None,
    conflicts: Upload | None = None,
    previous: Upload | None = None,
    options: Assigning,
) -> Plan:
    """Assign reviewers to papers. The space is learned from the two tables.

    Args:
        papers: A table with a row for each paper: id, title, abstract, authors.
        reviewers: A table with one or more rows for each reviewer, with their texts.
        bids: Paper, reviewer and bid.
        conflicts: Papers and reviewers that must not be paired.
        previous: An earlier assignment, to change as little as possible.
    """
    given = {"bids": bids, "conflicts": conflicts, "previous": previous}
    tables: dict[str, Any] = {name: table.path for name, table in given.items() if table}
    return assign_reviewers(papers.path, reviewers.path, **tables, **options)
