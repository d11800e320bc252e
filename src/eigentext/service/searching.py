"""Finding documents and terms."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from eigentext.alerts.novelty import MOST_HITS, novel_search
from eigentext.document import Document
from eigentext.errors import InputError
from eigentext.search.explanation import Explanation, Highlight
from eigentext.search.options import SearchOptions
from eigentext.search.query import Query
from eigentext.search.results import Hit
from eigentext.service.desk import Desk
from eigentext.service.inputs import MOST_RESULTS, MOST_ROWS, Count, Few, Options, Strings
from eigentext.service.results import Download, spreadsheet, stored
from eigentext.service.task import task
from eigentext.space.space import Neighbor

_RANKING = ("mode", "dims", "balance", "where", "group_by", "collapse", "discount_quotes")
Ranking = Annotated[dict[str, Any], Options(SearchOptions, *_RANKING)]
PagedRanking = Annotated[dict[str, Any], Options(SearchOptions, "n", "offset", "facets", *_RANKING)]
_MOST_FACET_VALUES = 50


@dataclass(frozen=True)
class Found:
    """A hit. `highlights` count from the start of `snippet`. `novelty` comes with order=new."""

    id: str
    score: float
    title: str
    snippet: str
    highlights: list[Highlight]
    page: int | None
    passage: tuple[int, int]
    concept: float
    keyword: float
    group: Any
    group_size: int
    fields: dict[str, Any]
    novelty: float | None
    explanation: Explanation | None


_COPIED = Found.__dataclass_fields__.keys() - {"fields", "novelty", "explanation"}


@dataclass(frozen=True)
class FacetValue:
    value: Any
    count: int


@dataclass(frozen=True)
class Results:
    """
    Attributes:
        total: In keyword mode, how many documents match in all.
        suggestions: For each unknown word that looks misspelt, the word that it may stand for.
    """

    hits: list[Found]
    total: int | None
    next_offset: int | None
    known_terms: list[str]
    unknown_terms: list[str]
    suggestions: dict[str, str]
    facets: dict[str, list[FacetValue]]


@dataclass(frozen=True)
class NearTerms:
    terms: list[Neighbor]
    unknown_terms: list[str]


def query_of(q: str, plain: bool = False, like: Strings = (), unlike: Strings = ()) -> Query:
    if not (q.strip() or like):
        raise InputError("Give something to search for: words, or documents to be like.")
    return (Query if plain else Query.parse)(q, like=like, unlike=unlike)


@task("GET", "/search")
def search(
    desk: Desk,
    *,
    q: str = "",
    plain: bool = False,
    like: Strings = (),
    unlike: Strings = (),
    order: Literal["score", "new"] = "score",
    fields: Few = (),
    explain: bool = False,
    options: PagedRanking,
) -> Results:
    """Find documents by meaning and by keyword.

    Args:
        order: new puts first what adds most to the documents that you have opened.
        fields: Give each hit's values of these fields.
        explain: Say why each document was found.
    """
    asked = SearchOptions(**options)
    n = asked.n or 0
    query = query_of(q, plain, like, unlike)
    # One more than was asked for shows whether there is another page.
    if order == "new":
        more = asked.offset + n < MOST_HITS
        hits = novel_search(desk.docs, query, user=desk.who, **options | {"n": n + more})
    else:
        hits = desk.docs.search(query, **options | {"n": n + 1})
    documents = stored(desk.docs, [hit.id for hit in hits[:n] if fields])
    return Results(
        hits=[found(hit, documents.get(hit.id), fields, explain) for hit in hits[:n]],
        total=hits.total,
        next_offset=asked.offset + n if len(hits) > n else None,
        known_terms=hits.known_terms,
        unknown_terms=hits.unknown_terms,
        suggestions=hits.suggestions if hits.unknown_terms else {},
        facets={
            name: [FacetValue(*pair) for pair in list(counts.items())[:_MOST_FACET_VALUES]]
            for name, counts in hits.facets.items()
        },
    )


@task("GET", "/similar")
def similar(desk: Desk, *, id: str, options: PagedRanking) -> Results:
    """Find the documents most like a stored one."""
    return search(desk, like=(id,), options=options)


@task("GET", "/search/export")
def export_hits(
    desk: Desk,
    *,
    q: str = "",
    plain: bool = False,
    like: Strings = (),
    unlike: Strings = (),
    n: Annotated[int, Field(ge=1, le=MOST_ROWS)] | None = None,
    options: Ranking,
) -> Download:
    """Download the hits of a search, with their fields, as CSV.

    Args:
        n: How many. The default is every match in keyword mode, and otherwise the best 1,000.
    """
    docs, is_strict = desk.docs, options.get("mode") == "keyword"
    most = n or (MOST_ROWS if is_strict else MOST_RESULTS)
    hits = docs.search(query_of(q, plain, like, unlike), most, **options)
    if not n and len(hits) == MOST_ROWS < (hits.total or 0):
        raise InputError(f"{hits.total:,} documents match, and an export holds {MOST_ROWS:,}.")
    records = []
    for hit in hits:
        record = {"id": hit.id, "score": round(hit.score, 4), "title": hit.title}
        if len(hits) <= MOST_RESULTS:
            record["snippet"] = hit.snippet
        for document in stored(docs, [hit.id]).values():
            records.append(record | document.fields | record)
    return spreadsheet("hits", records, () if records else ("id", "score", "title"))


@task("GET", "/terms")
def terms(
    desk: Desk,
    *,
    q: str = "",
    plain: bool = False,
    like: Strings = (),
    unlike: Strings = (),
    n: Count = 10,
    field: str | None = None,
) -> NearTerms:
    """List the terms nearest a word, a text or stored documents.

    Args:
        field: List the nearest values of this field, such as suppliers or authors.
    """
    near = desk.docs.terms(query_of(q, plain, like, unlike), n, field=field)
    return NearTerms(list(near), near.unknown_terms)


def found(
    hit: Hit, document: Document | None = None, fields: Few = (), explain: bool = False
) -> Found:
    values = document.fields if document else {}
    return Found(
        **{name: getattr(hit, name) for name in _COPIED},
        fields={name: values[name] for name in fields if name in values},
        novelty=getattr(hit, "novelty", None),
        explanation=hit.explanation if explain else None,
    )
