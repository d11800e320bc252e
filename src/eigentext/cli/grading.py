"""Commands that assess students' writing."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, keywords
from eigentext.cli.sheets import (
    KNOWLEDGE,
    Knowledge,
    Output,
    Sentences,
    SheetFlags,
    deliver,
)
from eigentext.core.files import check_output
from eigentext.errors import InputError
from eigentext.grading import sheets
from eigentext.grading.reading import TARGET
from eigentext.store.folder import Folder

Count = Annotated[int, Parameter(name="-n")]


def grade(
    essays: Path,
    /,
    marks: Path | None = None,
    *,
    sources: Path | None = None,
    levels: str = "",
    output: Output = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Grade essays from those that you have graded.

    Args:
        essays: A folder of essays, or a spreadsheet with the columns id, text and score.
        marks: A mark sheet with the columns id and score. An id is an essay's file name.
        sources: Texts that must not be copied, such as the set reading: a file or folder.
        levels: Marks that are names, lowest first: "fail,pass,merit".
    """
    check_output(output, essays, marks, sources)
    names = [level.strip() for level in levels.split(",") if level.strip()]
    sheet = sheets.grade_sheet(
        knowledge.chosen(common), essays, marks, sources=sources, levels=names, **keywords(columns)
    )
    deliver(sheet, output, common)


def grade_first(
    essays: Path,
    /,
    marks: Path | None = None,
    *,
    n: Count = 20,
    output: Output = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Suggest which essays to grade yourself.

    Args:
        essays: A folder of essays, or a spreadsheet with the columns id and text.
        marks: A mark sheet of those that are graded already.
        n: How many to suggest.
    """
    if output and output.exists():
        raise InputError(f"{output} exists, and may have your marks in it. Write to another file.")
    sheet = sheets.grade_first_sheet(
        knowledge.chosen(common), essays, marks, n, **keywords(columns)
    )
    deliver(sheet, output, common)


def check_answers(
    answers: Path,
    /,
    rubric: Path,
    *,
    output: Output = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Check short answers against expected points and misconceptions, and give hints.

    Args:
        answers: A spreadsheet with the columns id, question and answer, or a column per question.
        rubric: A spreadsheet with the columns question, expected, kind and hint.
    """
    check_output(output, answers, rubric)
    sheet = sheets.answer_sheet(knowledge.chosen(common), answers, rubric, **keywords(columns))
    deliver(sheet, output, common)


def check_summaries(
    summaries: Path,
    /,
    source: Path,
    *,
    sentences: Sentences = False,
    output: Output = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Say what summaries cover, and which sentences are redundant, irrelevant or copied.

    Args:
        summaries: A file, a folder, or a spreadsheet with the columns id and text.
        source: The text that they summarise, or a folder or spreadsheet of its sections.
    """
    check_output(output, summaries, source)
    sheet = sheets.summary_sheet(
        knowledge.chosen(common), summaries, source, sentences=sentences, **keywords(columns)
    )
    deliver(sheet, output, common)


def trace_sources(
    essays: Path,
    /,
    sources: Path,
    *,
    sentences: Sentences = False,
    output: Output = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Say which sentences draw on which source, and which are copied without citation.

    Args:
        essays: A file, a folder, or a spreadsheet with the columns id and text.
        sources: The sources, likewise. Name each as students would cite it.
    """
    check_output(output, essays, sources)
    sheet = sheets.source_sheet(
        knowledge.chosen(common), essays, sources, sentences=sentences, **keywords(columns)
    )
    deliver(sheet, output, common)


def read_next(
    writings: Path,
    /,
    library: Path | None = None,
    *,
    n: Count = 5,
    target: float = TARGET,
    output: Output = None,
    columns: SheetFlags | None = None,
    knowledge: Knowledge = KNOWLEDGE,
    common: Common = COMMON,
) -> None:
    """Rank texts that are neither too close to nor too far from what each learner wrote.

    Args:
        writings: A file, a folder, or a spreadsheet with the columns id and text.
        library: The texts to choose from, likewise. The default is the collection.
        n: How many texts for each learner.
        target: The cosine to aim for. Raise it for easier reading.
    """
    check_output(output, writings, library)
    if library and Folder(library).holds_collection():
        common, library = Common(collection=library, json=common.json), None
    offered = library or common.open()
    sheet = sheets.reading_sheet(
        knowledge.chosen(common), writings, offered, n, target=target, **keywords(columns)
    )
    deliver(sheet, output, common)
