"""The commands that show what a collection is about."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, DeviceFlag, Flags, Threads, keywords
from eigentext.cli.keeping import KEEP, Keep, WhereFlag, check_table_file, write_rows
from eigentext.cli.output import show_json, show_table
from eigentext.core.parallel import use_threads
from eigentext.core.resources import use_resources
from eigentext.errors import InputError
from eigentext.organize import clustering, dimensions
from eigentext.organize.selection import titles


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class ClusterFlags(Flags, clustering.ClusterOptions):
    pass


@Parameter(name="*", negative=())
@dataclass(frozen=True, kw_only=True)
class ConceptFlags(Flags, dimensions.ConceptOptions):
    pass


def cluster(
    *,
    n_clusters: Annotated[int | None, Parameter(name=["-n", "--n-clusters"])] = None,
    where: WhereFlag = (),
    options: ClusterFlags | None = None,
    keep: Keep = KEEP,
    device: DeviceFlag = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Group the documents into a named hierarchy of clusters.

    Args:
        n_clusters: How many top-level clusters. By default the documents decide.
    """
    docs = common.open()
    keep.check(docs)
    with use_resources(device=device), use_threads(threads):
        found = clustering.cluster(docs, n_clusters, where=where, **keywords(options))
    names = titles(docs, [c.ids[0] for c in found.walk()])
    keep.keep(docs, found.fields, found.rows)
    nodes = list(found.walk())
    if found.unclustered:
        rest = clustering.Cluster(str(clustering.UNCLUSTERED), [], 0.0, found.unclustered, [])
        nodes.append(rest)
    if common.json:
        attributes = "path", "name", "size", "terms", "coherence", "typical", "ids"
        show_json({name: getattr(node, name) for name in attributes} for node in nodes)
        return
    rows = [[c.path, c.size, c.name, names.get(c.ids[0]) if c.terms else ""] for c in nodes]
    if rows:
        show_table(rows, ["cluster", "documents", "name", "most typical"])


def concepts(
    *,
    n: Annotated[int | None, Parameter(name="-n")] = None,
    where: WhereFlag = (),
    options: ConceptFlags | None = None,
    timeline: Annotated[Path | None, Parameter(group="Results")] = None,
    keep: Keep = KEEP,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Show the space's dimensions by their terms and documents, and over time.

    Args:
        n: How many dimensions. The default is 10.
        timeline: With --over, write a row for each period to this table, or draw an .html chart.
    """
    docs, given = common.open(), keywords(options)
    if timeline and not given.get("over"):
        raise InputError("A timeline needs dates. Name their field with --over.")
    keep.check(docs)
    check_table_file(docs, timeline, keep.output)
    with use_threads(threads):
        found = dimensions.concepts(docs, n, where=where, **given)
    keep.keep(docs, found.fields, found.rows)
    if timeline and timeline.suffix.lower() in (".html", ".htm"):
        found.save_chart(timeline)
    elif timeline:
        write_rows(timeline, found.timeline_rows())
    if common.json:
        return show_json(found)
    rows = []
    for concept in found:
        rows.append(
            [concept.number, f"{concept.share:.1%}", concept.terms, _titles(concept.documents)]
        )
        if concept.opposite_terms:
            rows.append(
                ["", "against", concept.opposite_terms, _titles(concept.opposite_documents)]
            )
    show_table(rows, ["concept", "share", "terms", "documents"])
    if found.periods:
        print()
        series = [[p, n, *(c.timeline[p] for c in found)] for p, n in found.periods.items()]
        show_table(series, ["period", "documents", *(str(c.number) for c in found)])
    return None


def _titles(documents: list[dimensions.Typical]) -> str:
    return " | ".join(document.title for document in documents)
