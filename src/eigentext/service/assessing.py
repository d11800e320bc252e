"""Comparing texts and assessing students' writing. All but comparing work with no collection."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from eigentext.errors import InputError, some_of, warn
from eigentext.grading import sheets
from eigentext.grading.comparing import Comparison, compare_pairs
from eigentext.grading.evidence import Background, space_for
from eigentext.grading.options import CompareOptions, SheetOptions
from eigentext.grading.results import ResultSheet, with_unread
from eigentext.grading.summaries import SummaryFeedback, check_summaries, sections_of
from eigentext.grading.work import is_table, without_endings
from eigentext.service.desk import Desk
from eigentext.service.inputs import Count, Name, Options, Upload
from eigentext.service.results import Page, whole
from eigentext.service.task import task
from eigentext.service.uploads import Uploaded
from eigentext.space.space import Space

Comparing = Annotated[dict[str, Any], Options(CompareOptions, "dims", "geometry")]
Columns = Annotated[
    dict[str, Any],
    Options(SheetOptions, "id_field", "text_field", "score_field", "question_field"),
]
Prose = Annotated[str, Field(min_length=1, max_length=200_000)]


@dataclass(frozen=True)
class Learning:
    """
    Attributes:
        use_collection: Judge meaning by the collection's space, if there is one and no textbook.
            Otherwise a space is learned from the work and the textbook.
        language: The language of a space that is learned here.
    """

    use_collection: bool = True
    language: Name = "english"


Knowing = Annotated[dict[str, Any], Options(Learning, "use_collection", "language")]


def _rows(sheet: ResultSheet) -> Any:
    return sheet.rows


@task("POST", "/compare")
def compare(
    desk: Desk,
    *,
    texts: Annotated[list[str], Field(min_length=2, max_length=26)],
    options: Comparing,
) -> Page[Comparison]:
    """Compare words or texts, each with every other. They are called A, B, C and so on."""
    named = {chr(ord("A") + place): text for place, text in enumerate(texts)}
    return whole(compare_pairs(desk.docs.space, combinations(named, 2), texts=named, **options))


@task("POST", "/summary-feedback")
def summary_feedback(
    desk: Desk, *, source: Prose, summary: Prose, knowing: Knowing
) -> SummaryFeedback:
    """Say what a summary covers, and which sentences are redundant, irrelevant or copied."""
    known = _knowledge(desk, None, knowing)
    language = (known if isinstance(known, Background) else known.settings).language
    sections = sections_of(source, language)
    return check_summaries(space_for(known, [summary, *sections.values()]), [summary], sections)[0]


@task("POST", "/grades", "Grading", slow=True, rows=_rows)
def grade(
    desk: Desk,
    *,
    essays: list[Upload],
    marks: Upload | None = None,
    sources: Upload | None = None,
    textbook: Upload | None = None,
    levels: str = "",
    knowing: Knowing,
    columns: Columns,
) -> ResultSheet:
    """Grade essays from those that you have graded.

    Args:
        marks: A mark sheet with the columns id and score. An id is an essay's file name.
        sources: A text that must not be copied, such as the set reading.
        levels: Marks that are names, lowest first: "fail,pass,merit".
    """
    return _assessed(
        essays,
        lambda work: sheets.grade_sheet(
            _knowledge(desk, textbook, knowing),
            work,
            marks.path if marks else None,
            sources=_work([sources])[0] if sources else None,
            levels=[level.strip() for level in levels.split(",") if level.strip()],
            **columns,
        ),
    )


@task("POST", "/grades/first", "Choosing essays", slow=True, rows=_rows)
def grade_first(
    desk: Desk,
    *,
    essays: list[Upload],
    marks: Upload | None = None,
    textbook: Upload | None = None,
    n: Count = 20,
    knowing: Knowing,
    columns: Columns,
) -> ResultSheet:
    """Suggest which essays to grade yourself. The result's table is a mark sheet to fill in."""
    known = _knowledge(desk, textbook, knowing)
    return _assessed(
        essays,
        lambda work: sheets.grade_first_sheet(
            known, work, marks.path if marks else None, n, **columns
        ),
    )


@task("POST", "/answers", "Checking answers", slow=True, rows=_rows)
def check_answers(
    desk: Desk,
    *,
    answers: Upload,
    rubric: Upload,
    textbook: Upload | None = None,
    knowing: Knowing,
    columns: Columns,
) -> ResultSheet:
    """Check short answers against expected points and misconceptions, and give hints.

    Args:
        answers: A table with the columns id, question and answer, or a column per question.
        rubric: A table with the columns question, expected, kind and hint.
    """
    known = _knowledge(desk, textbook, knowing)
    return sheets.answer_sheet(known, answers.path, rubric.path, **columns)


def _knowledge(desk: Desk, textbook: Upload | None, given: dict[str, Any]) -> Space | Background:
    chosen = Learning(**given)
    if chosen.use_collection and not textbook and desk.home.is_built:
        return desk.docs.space
    return Background(textbook.path if textbook else None, chosen.language)


def _assessed(files: Sequence[Upload], assess: Callable[[Any], ResultSheet]) -> ResultSheet:
    work, unread = _work(files)
    sheet = assess(work)
    return replace(sheet, rows=with_unread(sheet.rows, unread))


def _work(files: Sequence[Upload]) -> tuple[Path | dict[str, str], dict[str, str]]:
    """One table or archive, or else each file's text by its name; and why others gave none."""
    if len(files) == 1 and (is_table(files[0].path) or files[0].path.suffix.lower() == ".zip"):
        return files[0].path, {}
    if tables := [file.name for file in files if is_table(file.path)]:
        raise InputError(f"Give one table, or else a file for each student: {some_of(tables)}.")
    uploaded = Uploaded(files)
    texts = {document.id: document.text for document in uploaded}
    unread = {p.source: p.reason for p in uploaded.problems if p.source not in texts}
    if unread:
        warn(f"Cannot read {some_of([f'{name} ({why})' for name, why in unread.items()])}.")
    ids = without_endings([*texts, *unread])
    return {ids[k]: text for k, text in texts.items()}, {ids[k]: why for k, why in unread.items()}
