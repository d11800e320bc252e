"""The commands that label documents from examples."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flags, Threads, keywords
from eigentext.cli.keeping import KEEP, Keep, WhereFlag
from eigentext.cli.output import say, show
from eigentext.core.parallel import use_threads
from eigentext.core.records import to_plain
from eigentext.errors import plural
from eigentext.organize import categories
from eigentext.organize.categorizer import CategoryOptions
from eigentext.organize.selection import titles

ExamplesArgument = Annotated[
    str,
    Parameter(
        help="A table with a column label and a column id or text, or the name of a field that "
        "some documents have. The label none marks an example of none of the categories."
    ),
]


@Parameter(name="*", negative=())
@dataclass(frozen=True, kw_only=True)
class CategoryFlags(Flags, CategoryOptions):
    pass


def categorize(
    examples: ExamplesArgument,
    /,
    *,
    where: WhereFlag = (),
    options: CategoryFlags | None = None,
    keep: Keep = KEEP,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Label the documents from examples, with a confidence and the nearest examples."""
    docs = common.open()
    keep.check(docs, Path(examples))
    with use_threads(threads):
        found = categories.categorize(docs, examples, where=where, **keywords(options))
    kept = keep.keep(docs, found.fields, found.rows)
    if common.json:
        show(found, (), as_json=True)
    elif kept:
        counts = found.counts().items()
        totals = [{"documents": n, "label": "(none)" if k is None else k} for k, n in counts]
        show(totals, ["documents", "label"], as_json=False)
    else:
        names = titles(docs, [d.id for d in found])
        rows = [{**row, "title": names.get(row["id"])} for row in found.rows()]
        show(rows, ["id", "label", "confidence", "examples", "title"], as_json=False)
    if found.dropped:
        say(f"Left out {plural(len(found.dropped), 'example')}. `mislabelled` lists them.")


def mislabelled(
    examples: ExamplesArgument,
    /,
    *,
    keep: Keep = KEEP,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """List the examples whose labels the other examples contradict."""
    docs = common.open()
    keep.check(docs, Path(examples))
    with use_threads(threads):
        suspects = categories.mislabelled(docs, examples)
    names = titles(docs, [suspect.id for suspect in suspects])
    rows = [{**to_plain(suspect), "title": names.get(suspect.id)} for suspect in suspects]
    columns = ["id", "labels", "suggested", "confidence", "title"]
    kept = keep.keep(docs, suspects.fields, lambda: rows, columns)
    if common.json or not kept:
        show(rows, columns, common.json)
    if not suspects:
        say("No example looks mislabelled.")
