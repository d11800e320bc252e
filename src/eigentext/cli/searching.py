"""Commands that find documents."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, DeviceFlag, Flag, Flags, User, keywords
from eigentext.cli.keeping import check_table_file, write_rows
from eigentext.cli.output import say, show, show_json, show_table
from eigentext.cli.queries import QUERY, QueryFlags, QueryWords, say_what_is_unknown
from eigentext.core.records import cell_text, to_plain
from eigentext.core.resources import use_resources
from eigentext.errors import InputError, plural
from eigentext.search.options import SearchOptions
from eigentext.search.query import Query
from eigentext.search.results import Hit, Hits

_MOST_SNIPPETS = 200  # a longer list is for a program or a spreadsheet, and should come quickly


@Parameter(name="*", group="Ranking")
@dataclass(frozen=True, kw_only=True)
class SearchFlags(Flags, SearchOptions):
    n: Annotated[int, Parameter(name="-n")] = 10
    where: tuple[str, ...] = ()
    facets: Annotated[tuple[str, ...], Parameter(name="--facet")] = ()
    exact: Flag = False


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class OutputFlags:
    """
    Attributes:
        explain: Show why each document was found.
        all: Give every match, not only the first n.
        count: Print only how many documents match, in keyword mode.
        output: Write the hits, with their fields, to this CSV file.
    """

    explain: Flag = False
    all: Flag = False
    count: Flag = False
    output: Annotated[Path | None, Parameter(alias="-o")] = None


_OUTPUT = OutputFlags()


def search(
    *words: QueryWords,
    asking: QueryFlags = QUERY,
    queries: Annotated[Path | None, Parameter(group="Query")] = None,
    also: Annotated[tuple[Path, ...], Parameter(group="Query")] = (),
    novel: Annotated[Flag, Parameter(group="Ranking")] = False,
    user: Annotated[User | None, Parameter(group="Ranking")] = None,
    options: SearchFlags | None = None,
    device: DeviceFlag = None,
    showing: OutputFlags = _OUTPUT,
    common: Common = COMMON,
) -> None:
    """Find documents by meaning and by keyword.

    Args:
        words: Words, "a phrase", wild*, field:value, a NEAR/5 b; AND, OR, NOT and brackets.
        queries: Run each query in this file.
        also: Search this collection, or rank this file of another system's results, as well.
        novel: Put first the hits that add most to what is in your history.
        user: Whose history that is.
    """
    if novel and (queries or also or showing.all or showing.count):
        raise InputError("--novel does not go with --queries, --also, --all or --count.")
    if showing.output:
        check_table_file(common.open(), showing.output, queries, asking.file, *also)
    with use_resources(device=device):
        if queries is not None:
            return _search_each(queries, keywords(options), showing, common)
        query = asking.query(words)
        if not also:
            reader = {"user": user} if novel and user else {}
            return _search(query, keywords(options) | reader, showing, common, novel)
        from eigentext.collection.federation import federated_search

        if showing.explain or showing.all or showing.count:
            raise InputError(
                "--explain, --all and --count work on one collection, so not with --also."
            )
        hits = federated_search([common.open(), *also], query, **keywords(options))
        return _emit(to_plain(hits), ["score", "source", "id", "title", "snippet"], showing, common)


def similar(
    *ids: Annotated[str, Parameter(name="ID", help="The id of a stored document.")],
    options: SearchFlags | None = None,
    showing: OutputFlags = _OUTPUT,
    common: Common = COMMON,
) -> None:
    """Find documents like one or more stored ones."""
    if not ids:
        raise InputError("Give the id of a document.")
    if showing.output:
        check_table_file(common.open(), showing.output)
    _search(Query(like=ids), keywords(options), showing, common)


def _search(
    query: Query, options: dict[str, Any], showing: OutputFlags, common: Common, novel: bool = False
) -> None:
    docs = common.open()
    if showing.count and options.setdefault("mode", "keyword") != "keyword":
        raise InputError(
            "--count needs --mode keyword: in the other modes every document matches a little."
        )
    if novel:
        from eigentext.alerts.novelty import novel_search

        hits = novel_search(docs, query, **options)
    else:
        hits = docs.search(query, **options | ({"n": None} if showing.all else {}))
    say_what_is_unknown(hits, query)
    if showing.count:
        show([{"count": hits.total}], ["count"], common.json)
    elif showing.explain and not (common.json or showing.output):
        for hit in hits:
            _explain(hit)
    else:
        records = [_record(hit, len(hits) <= _MOST_SNIPPETS, showing.explain) for hit in hits]
        if showing.output:
            records = [record | docs[record["id"]].fields | record for record in records]
        _emit(
            records,
            ["score", "novelty", "id", "title", "group", "page", "snippet"],
            showing,
            common,
        )
        if hits.total and hits.total > len(hits) and not options.keys() & {"group_by", "collapse"}:
            say(f"{plural(hits.total, 'document')} match. --all gives them all.")
    _show_facets(hits, common.json)


def _search_each(file: Path, options: dict[str, Any], showing: OutputFlags, common: Common) -> None:
    from eigentext.readers.judged import read_queries

    if showing.count:
        raise InputError("--count takes one query, so not --queries.")
    queries = read_queries(file)
    results = common.open().search_many(
        queries.values(), **options | ({"n": None} if showing.all else {})
    )
    records = [
        {"query": name, "rank": rank, **_record(hit, False, showing.explain)}
        for name, hits in zip(queries, results, strict=True)
        for rank, hit in enumerate(hits, options.get("offset", 0) + 1)
    ]
    _emit(records, ["query", "rank", "score", "id", "title"], showing, common)


def _record(hit: Hit, with_snippet: bool, explained: bool) -> dict[str, Any]:
    names = ["id", "score", "title", "concept", "keyword"]
    names += ["group", "group_size"] * (hit.group is not None) + ["explanation"] * explained
    names += ["novelty", "resembles"] * hasattr(hit, "novelty")
    return {
        name: to_plain(getattr(hit, name))
        for name in [*names, *(Hit.COMPUTED if with_snippet else ())]
    }


def _emit(
    records: list[dict[str, Any]], columns: list[str], showing: OutputFlags, common: Common
) -> None:
    if showing.output:
        write_rows(showing.output, records, noun="hit")
    elif common.json:
        show_json(records)
    elif records:
        filled = [name for name in columns if any(record.get(name) for record in records)]
        show_table([[record.get(name) for name in filled] for record in records], filled)


def _explain(hit: Hit) -> None:
    why = hit.explanation
    print(f"{hit.score:.3f}  {cell_text(hit.id)}  {cell_text(hit.title)}")
    lines = {
        "share": f"{why.concept_share:.0%} concept, {why.keyword_share:.0%} keyword",
        "matched": why.matched,
        "near": [f"{word.term} {word.score:.2f}" for word in why.near],
    }
    passages = [
        (f"page {near.page}" if near.page else "passage", f"{near.score:.2f} {near.snippet}")
        for near in why.passages
    ]
    for name, value in [*lines.items(), *passages]:
        if value:
            print(f"  {name:<9}{cell_text(value)}")
    print()


def _show_facets(hits: Hits, as_json: bool) -> None:
    for field, counts in hits.facets.items():
        if as_json:
            show_json(
                {"facet": field, "value": value, "count": count} for value, count in counts.items()
            )
        else:
            commonest = [f"{value} ({count:,})" for value, count in list(counts.items())[:20]]
            print(f"\n{cell_text(field)}: {cell_text(commonest)}")
