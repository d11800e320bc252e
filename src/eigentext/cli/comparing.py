"""Commands that compare words and texts."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag, Flags, keywords
from eigentext.cli.output import say, show_table
from eigentext.cli.sheets import (
    KNOWLEDGE,
    Knowledge,
    Output,
    Sentences,
    SheetFlags,
    deliver,
)
from eigentext.core.excerpts import excerpt
from eigentext.core.files import check_output
from eigentext.document import indexed_text
from eigentext.errors import InputError, some_of
from eigentext.grading import comparing
from eigentext.grading import comparison_sheets as sheets
from eigentext.grading.options import CompareOptions
from eigentext.grading.predication import predication as predicate_of
from eigentext.grading.work import read_work
from eigentext.store.folder import Folder


@Parameter(name="*", group="Measure", negative=())
@dataclass(frozen=True, kw_only=True)
class CompareFlags(Flags, CompareOptions):
    pass


def compare(
    *items: Annotated[str, Parameter(name="TEXT")],
    pairs: Path | None = None,
    texts: Path | None = None,
    matrix: Flag = False,
    heat_map: Path | None = None,
    output: Output = None,
    measure: CompareFlags | None = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Say how alike words, texts, files or stored documents are.

    Args:
        items: Words, texts, files or ids. The first is compared with each of the others.
        pairs: A spreadsheet with a pair of words, texts or ids in each row.
        texts: More to compare: a folder, a spreadsheet, or a file with one on each line.
        matrix: Compare all with all. --texts alone does so too.
        heat_map: Draw the matrix in this .html file.
    """
    check_output(output, pairs, texts, *(Path(item) for item in items if _is_file(item)))
    if pairs and (items or matrix or heat_map):
        raise InputError("--pairs goes with neither other texts, --matrix nor --heat-map.")
    if not (pairs or texts or len(items) > 1):
        raise InputError("Give two or more words or texts, or --pairs or --texts.")
    listed = sheets.read_items(texts, **keywords(columns)) if texts else {}
    more = listed if isinstance(listed, dict) else _by_label(listed, {})
    files = {item: "\n".join(read_work(item).texts.values()) for item in items if _is_file(item)}
    work = files | listed if isinstance(listed, dict) else files
    space, options = knowledge.ready(common, work.values()), keywords(measure)
    if pairs:
        found = sheets.read_pairs(pairs)
        by_id = _stored({item for pair in found for item in pair}, common) | more
        comparisons = comparing.compare_pairs(space, found, texts=by_id, **options)
        return deliver(sheets.comparison_sheet(comparisons), output, common)
    named = _by_label(items, files | _stored(items, common) | more)
    if items and not (matrix or heat_map):
        name = next(iter(named))
        text, others = named.pop(name), named | {id: t for id, t in more.items() if id != name}
        comparisons = comparing.compare_to(space, text, others, name=name, **options)
        return deliver(sheets.comparison_sheet(comparisons), output, common)
    scores = comparing.similarity_matrix(space, named | more, **options)
    if heat_map:
        comparing.heat_map(scores, heat_map)
        say(f"Wrote {heat_map}.")
    if output or common.json:
        return deliver(sheets.matrix_sheet(scores), output, common)
    rows = [[id, *row] for id, row in zip(scores.rows, scores.scores.tolist(), strict=True)]
    return None if heat_map else show_table(rows, ["", *scores.columns])


def coherence(
    texts: Path,
    /,
    *,
    sentences: Sentences = False,
    output: Output = None,
    measure: CompareFlags | None = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Measure how well each sentence follows from the one before.

    Args:
        texts: A file, a folder, or a spreadsheet with the columns id and text.
    """
    check_output(output, texts)
    options = keywords(measure, columns)
    sheet = sheets.coherence_sheet(knowledge.chosen(common), texts, sentences=sentences, **options)
    deliver(sheet, output, common)


def synonym_test(
    test: Path,
    /,
    *,
    output: Output = None,
    measure: CompareFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Have the space take a multiple-choice synonym test.

    Args:
        test: A spreadsheet with the columns word, choices (or A, B, C, D) and perhaps answer.
    """
    check_output(output, test)
    sheet = sheets.synonym_sheet(knowledge.ready(common), test, **keywords(measure))
    deliver(sheet, output, common)


def predication(
    argument: str,
    predicate: str = "",
    /,
    *,
    landmark: tuple[str, ...] = (),
    neighbors: int = 500,
    features: int = 5,
    n: Annotated[int, Parameter(name="-n")] = 10,
    output: Output = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Show what a word means when it is said of something: "my lawyer is a shark".

    Args:
        argument: What is spoken of. Or a sentence, whose last word is then the predicate.
        predicate: What is said of it.
        landmark: A word to measure the result against. Repeat it for more.
        neighbors: How many of the predicate's neighbours to choose from.
        features: How many of them to keep.
        n: How many of the nearest terms to list, if no landmark is given.
    """
    counts = {"neighbors": neighbors, "features": features, "n": n}
    found = predicate_of(knowledge.ready(common), argument, predicate, landmarks=landmark, **counts)
    deliver(sheets.predication_sheet(found), output, common)


def _is_file(item: str) -> bool:
    """A bare word is a word, even if a file has that name."""
    return len(item) < 250 and bool(Path(item).suffix or "/" in item) and Path(item).is_file()


def _stored(ids: Iterable[str], common: Common) -> dict[str, str]:
    if not Folder(common.collection).holds_collection():
        return {}
    docs = common.open()
    found = {id: indexed_text(docs[id].title, docs[id].text) for id in ids if id in docs}
    if words := sorted(id for id in found if id.isalpha()):
        say(f"Taken as the ids of documents, not as words: {some_of(words)}.")
    return found


def _by_label(items: Iterable[str], by_id: dict[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for number, item in enumerate(items, 1):
        label = item if item in by_id else excerpt(item)
        found[f"{label} ({number})" if label in found else label] = by_id.get(item, item)
    return found
