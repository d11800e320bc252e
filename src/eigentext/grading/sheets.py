"""Assessing a class's work: a table or folder goes in, and a sheet comes out.

Each function takes a `Space`, or a `Background` to learn one from along with the work itself.
The other keywords are those of `SheetOptions`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from eigentext.collection.collection import Collection
from eigentext.core.options import parse
from eigentext.errors import InputError, plural, some_of, warn
from eigentext.grading.answers import Rubric, Tutor
from eigentext.grading.evidence import Background, check_evidence, space_for
from eigentext.grading.marks import match_names, read_marks
from eigentext.grading.options import SheetOptions
from eigentext.grading.reading import TARGET, read_next
from eigentext.grading.results import ResultSheet, Row, row_of, with_unread
from eigentext.grading.rubrics import read_rubrics
from eigentext.grading.scale import shown
from eigentext.grading.sources import trace_sources
from eigentext.grading.summaries import check_summaries, sections_of
from eigentext.grading.work import (
    IDS,
    QUESTIONS,
    TEXTS,
    Piece,
    SheetSource,
    Work,
    WorkSource,
    as_table,
    ids_of,
    is_sheet,
    read_work,
)
from eigentext.space.space import Space


def grade_sheet(
    space: Space | Background,
    essays: WorkSource,
    marks: SheetSource | None = None,
    *,
    sources: WorkSource | None = None,
    levels: Sequence[str] = (),
    **options: Any,
) -> ResultSheet:
    """Grade the essays that have no mark from those that have, each question on its own.

    A graded essay keeps the teacher's mark, and gets a second opinion from the others.
    """
    from eigentext.grading.grader import Grader

    chosen = parse(SheetOptions, options)
    work = read_work(essays, chosen)
    if not (given := read_marks(work, marks, chosen)):
        raise InputError(
            "No essay has a mark. Give a mark sheet with --marks, or fill in a column 'score' "
            "(--score-field names another). `eigentext grade-first` says which to grade."
        )
    originals = {} if sources is None else read_work(sources).texts
    space = space_for(space, [*work.texts.values(), *originals.values()])
    groups, found, notes = work.by_question(), dict[tuple[str, str], Row](), work.notes
    for question, texts in groups.items():
        graded = {id: text for id, text in texts.items() if (question, id) in given}
        if blank := [id for id, text in graded.items() if not text.strip()]:
            warn(f"Not learned from, having a mark but no text: {some_of(blank)}.")
        teacher = {id: given[question, id] for id, text in graded.items() if text.strip()}
        label = f"Question {question}: " if len(groups) > 1 else ""
        try:
            grader = Grader(space, sources=originals, levels=levels)
            grader.fit({id: texts[id] for id in teacher}, teacher)
        except InputError as error:
            raise InputError(f"{label}{error}") from None
        notes.append(f"{label}{grader.agreement}")
        opinions = grader.second_opinions()
        seen = {grade.id for grade in opinions}
        rest = {id: text for id, text in texts.items() if id not in seen}
        for grade in (*opinions, *grader.grade(rest)):
            mark = given.get((question, grade.id))
            found[question, grade.id] = {
                **row_of(grade, "id", "score", "flags", "unflagged"),
                "graded_by": "model",
                "nearest": [f"{near.id} ({shown(near.score)})" for near in grade.nearest],
                "reason": grade.reason,
            }
            if mark is not None:
                found[question, grade.id] |= {
                    "score": int(mark) if isinstance(mark, float) and mark % 1 == 0 else mark,
                    "graded_by": "teacher",
                    "reason": f"The other marks suggest {shown(grade.unflagged)}. {grade.reason}",
                }
    if flagged := [row["id"] for row in found.values() if row["flags"]]:
        notes.append(f"A person should read {plural(len(flagged), 'essay')}: {some_of(flagged)}.")
    return _in_order(work, found, ["id", "score", "graded_by", "flags", "reason"])


def grade_first_sheet(
    space: Space | Background,
    essays: WorkSource,
    marks: SheetSource | None = None,
    n: int = 20,
    **options: Any,
) -> ResultSheet:
    """The n ungraded essays on each question whose marks would tell most about the rest."""
    from eigentext.grading.choosing import grade_first

    chosen = parse(SheetOptions, options)
    work = read_work(essays, chosen)
    given, groups = read_marks(work, marks, chosen), work.by_question()
    space, rows = space_for(space, work.texts.values()), []
    for question, texts in groups.items():
        graded = [id for id in texts if (question, id) in given]
        for one in grade_first(space, texts, n, graded=graded):
            # The empty score makes this a mark sheet, ready to fill in.
            cells = {"id": one.id, **({"question": question} if question else {}), "score": None}
            rows.append(row_of(one, "reason", **cells, value=one.score))
    notes = [] if rows else ["Every essay has a mark already."]
    brief = ["id", *["question"] * (len(groups) > 1), "value", "reason"]
    return ResultSheet(rows, brief, work.notes + notes)


def answer_sheet(
    space: Space | Background,
    answers: WorkSource,
    rubric: SheetSource | Rubric | Mapping[str, Rubric],
    **options: Any,
) -> ResultSheet:
    """Check short answers. They come a row each, or a row for each student, as from a form."""
    if isinstance(rubric, Rubric):
        rubric = {"": rubric}
    rubrics = rubric if isinstance(rubric, Mapping) else read_rubrics(rubric)
    work = _read_answers(answers, list(rubrics), parse(SheetOptions, options))
    groups = work.by_question()
    keys = _rubric_keys(list(groups), list(rubrics))
    expected = [text for one in rubrics.values() for text in one.wordings]
    space = space_for(space, [*work.texts.values(), *expected])
    check_evidence(space, list(work.texts.values()))
    columns = ["id", "score", "verdict", "covered", "missing", "misconceptions", "hint", "reason"]
    found: dict[tuple[str, str], Row] = {}
    for question, texts in groups.items():
        if question in keys:
            for one in Tutor(space, rubrics[keys[question]]).check(texts):
                found[question, one.id] = row_of(one, *columns)
        else:
            blank = {**dict.fromkeys(columns), "reason": "The rubric lacks this question."}
            found |= {(question, id): {**blank, "id": id} for id in texts}
    return _in_order(work, found, ["id", "score", "verdict", "reason", "hint"])


def summary_sheet(
    space: Space | Background,
    summaries: WorkSource,
    source: WorkSource,
    *,
    sentences: bool = False,
    **options: Any,
) -> ResultSheet:
    """Feedback on summaries of `source`: one text, or a text for each of its sections."""
    work, parts = read_work(summaries, parse(SheetOptions, options)), read_work(source).texts
    if len(parts) == 1:
        language = (space if isinstance(space, Background) else space.settings).language
        parts = sections_of("".join(parts.values()), language)
    space, rows = space_for(space, [*work.texts.values(), *parts.values()]), []
    for one in check_summaries(space, work.texts, parts):
        if sentences:
            names = ("number", "text", "section", "score", "problem", "reason")
            rows += [row_of(own, *names, id=one.id) for own in one.sentences]
        else:
            cells = {f"section {own.section}": round(own.score, 4) for own in one.sections}
            rows.append({**row_of(one, "id", "score", "reason"), **cells})
    brief = ["id", *["number", "problem"] * sentences, "score", "reason"]
    return ResultSheet(with_unread(rows, work.unread), brief, work.notes)


def source_sheet(
    space: Space | Background,
    essays: WorkSource,
    sources: WorkSource,
    *,
    sentences: bool = False,
    **options: Any,
) -> ResultSheet:
    """What each essay, or each of its sentences, takes from the sources."""
    work, originals = read_work(essays, parse(SheetOptions, options)), read_work(sources).texts
    space, rows = space_for(space, [*work.texts.values(), *originals.values()]), []
    for one in trace_sources(space, work.texts, originals):
        if sentences:
            names = ("number", "text", "use", "source", "original", "score", "cited", "reason")
            rows += [row_of(own, *names, id=one.id) for own in one.sentences]
        else:
            rows.append(row_of(one, "id", "score", "sources", "uncited", "reason"))
    brief = ["id", *["number", "use"] * sentences, "score", "reason"]
    return ResultSheet(with_unread(rows, work.unread), brief, work.notes)


def reading_sheet(
    space: Space | Background,
    writings: WorkSource,
    library: WorkSource | Collection,
    n: int = 5,
    *,
    target: float = TARGET,
    **options: Any,
) -> ResultSheet:
    """For each learner, the n texts of the library that are best to read next."""
    work = read_work(writings, parse(SheetOptions, options))
    offered = library if isinstance(library, Collection) else read_work(library).texts
    texts = offered.values() if isinstance(offered, dict) else (one.text for one in offered)
    space = space_for(space, (text for part in (work.texts.values(), texts) for text in part))
    readings = read_next(space, work.texts, offered, n, target=target)
    rows = [row_of(one, "learner", "id", "score", "cosine", "zone", "reason") for one in readings]
    return ResultSheet(rows, ["learner", "id", "score", "zone", "reason"], work.notes)


def _in_order(work: Work, found: dict[tuple[str, str], Row], brief: list[str]) -> ResultSheet:
    """Rows in the order of the work, with their questions if there are several."""
    rows = [found[piece.question, piece.id] for piece in work.pieces]
    if len({piece.question for piece in work.pieces}) > 1:
        pairs = zip(work.pieces, rows, strict=True)
        rows = [{"id": piece.id, "question": piece.question, **row} for piece, row in pairs]
        brief = ["id", "question", *brief[1:]]
    return ResultSheet(with_unread(rows, work.unread), brief, work.notes)


def _read_answers(answers: WorkSource, questions: list[str], options: SheetOptions) -> Work:
    if not is_sheet(answers):
        return read_work(answers, options)
    table = as_table(answers, [*TEXTS, *IDS, *QUESTIONS, *filter(None, questions)])
    columns = [column for question in questions if question and (column := table.find(question))]
    if not columns or options.text_field or table.find(*QUESTIONS, asked=options.question_field):
        return read_work(table, options)
    ids = ids_of(table, options, columns)
    cells = {column: table.texts(column) for column in columns}
    pieces = [Piece(id, cells[c][row], c, row) for row, id in enumerate(ids) for c in columns]
    return Work(pieces, table)


def _rubric_keys(asked: list[str], keys: list[str]) -> dict[str, str]:
    if len(asked) == len(keys) == 1 and "" in (*asked, *keys):
        return {asked[0]: keys[0]}
    matches = match_names(asked, keys, in_part=False)
    if not matches:
        raise InputError(
            f"The answers are to {some_of(list(map(repr, asked)))} but the rubric is for "
            f"{some_of(list(map(repr, keys)))}. Give both a column 'question' that matches."
        )
    if lacking := [question for question in asked if question not in matches]:
        warn(f"The rubric lacks these questions, so they get no score: {some_of(lacking)}.")
    if unanswered := [key for key in keys if key not in matches.values()]:
        warn(f"Nobody answered these questions of the rubric: {some_of(unanswered)}.")
    return matches
