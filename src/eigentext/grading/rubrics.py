"""Reading what the teacher expects of short answers from a table."""

from collections.abc import Mapping
from typing import Any

from eigentext.errors import InputError
from eigentext.grading.answers import Point, Rubric
from eigentext.grading.work import QUESTIONS, SheetSource, as_table
from eigentext.readers.cells import as_text
from eigentext.readers.names import plain_name
from eigentext.readers.tables import Table

_MODELS = ("reference_answer", "model_answer", "good_answer", "correct_answer", "expected_answer")
_EXPECTED = ("expected", "reference", "references", *_MODELS, "answer", "text", "point")
_GOOD = ("", "good", "expected", "point", "right", "correct", "reference", "answer")
_BAD = ("misconception", "bad", "wrong", "incorrect", "error", "mistake")


def read_rubrics(source: SheetSource) -> dict[str, Rubric]:
    """A rubric for each question, or under "" if the table names none.

    A row is a point, or a misconception if its `kind` says so. Rows with the same `point` label,
    and the items of a list, are wordings of which any will do.
    """
    table = as_table(source, [*_EXPECTED, *QUESTIONS, "kind", "hint", "misconception"])
    expected = table.column(*_EXPECTED)

    def cells(*names: str) -> list[str]:
        column = table.find(*(name for name in names if table.find(name) != expected))
        return table.texts(column) if column else [""] * len(table)

    kinds, hints = cells("kind", "type"), cells("hint", "feedback", "hints")
    labels, errors = cells("point", "label"), cells("misconception", "misconceptions")
    wordings = cells("question_text", "text", "question")
    # A table of questions, each with its id, as against a table of points.
    keys = cells(*QUESTIONS[1:], "id") if table.find("question_id", "references") else []
    keys = keys if any(keys) else cells(*QUESTIONS)
    found: dict[str, dict[tuple[bool, Any], Point]] = {}
    asked: dict[str, str] = {}
    key = ""
    for row, record in enumerate(table.rows):
        key = keys[row] or key  # people write the question on its first row only
        if len(wordings[row].split()) > 2:
            asked.setdefault(key, wordings[row])
        given = [(_is_misconception(table, row, kinds[row]), _listed(record, expected))]
        for is_bad, texts in [*given, (True, [errors[row]] if errors[row] else [])]:
            if texts:
                points, label = found.setdefault(key, {}), (is_bad, labels[row] or row)
                earlier = points.get(label, Point([]))
                points[label] = Point([*earlier.wordings, *texts], earlier.hint or hints[row])
    if not found:
        raise InputError(f"{table.name} has no expected answers.")
    return {
        key: Rubric(
            [point for (is_bad, _), point in points.items() if not is_bad],
            [point for (is_bad, _), point in points.items() if is_bad],
            asked.get(key, ""),
        )
        for key, points in found.items()
    }


def _is_misconception(table: Table, row: int, kind: str) -> bool:
    if plain_name(kind) not in (*_GOOD, *_BAD):
        table.fail(row, f"the kind {kind!r} is neither 'good' nor 'misconception'.")
    return plain_name(kind) in _BAD


def _listed(record: Mapping[str, Any], column: str) -> list[str]:
    cell = record.get(column)
    texts = (as_text(item).strip() for item in (cell if isinstance(cell, list) else [cell]))
    return list(filter(None, texts))
