"""Comparisons with a table or folder going in and a sheet coming out."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from eigentext.core.options import given, pick, reject_unknown
from eigentext.errors import InputError, plural
from eigentext.grading.coherence import coherence
from eigentext.grading.comparing import Comparison, Matrix
from eigentext.grading.evidence import Background, space_for
from eigentext.grading.options import CompareOptions, SheetOptions
from eigentext.grading.predication import Predication
from eigentext.grading.results import ResultSheet, row_of, with_unread
from eigentext.grading.synonyms import SynonymItem, choose_synonyms
from eigentext.grading.work import SheetSource, WorkSource, as_table, is_sheet, read_work
from eigentext.readers.cells import as_text
from eigentext.readers.names import plain_name
from eigentext.space.space import Space

_SIDES = ("word", "text", "doc", "document", "sentence", "term", "id")
_FIRST = ("first", *(side + end for side in _SIDES for end in "1a"), "a", "left")
_SECOND = ("second", *(side + end for side in _SIDES for end in "2b"), "b", "right")
_WORD = ("word", "stem", "target", "question", "item")
_CHOICE = re.compile(r"(?:choice|option|alternative)(?:s|\d+|[a-z])|[a-h]")


def read_pairs(source: SheetSource) -> list[tuple[str, str]]:
    """Two columns with usual names, such as word1 and word2, or else the first two."""
    table = as_table(source, [*_FIRST, *_SECOND], ["first", "second"])
    columns = [table.find(*_FIRST), table.find(*_SECOND)]
    names = [*filter(None, columns)] if all(columns) else table.columns[:2]
    if len(names) < 2 or not table.rows:
        raise InputError(f"{table.name} needs two columns, with a word or text in each.")
    first, second = (table.texts(name, required=True) for name in names)
    return list(zip(first, second, strict=True))


def read_items(source: WorkSource, **options: Any) -> dict[str, str] | list[str]:
    """Things to compare: texts by id, or the lines of a single file, such as a list of words."""
    if is_sheet(source):
        source = as_table(source, ["word", "words", "term", "terms"], ["word"])
        if len(source.columns) == 1:
            return [text for text in source.texts(source.columns[0]) if text]
    texts = read_work(source, pick(SheetOptions, options)).texts
    if len(texts) > 1 or isinstance(source, Mapping) or is_sheet(source):
        return texts
    return [line.strip() for text in texts.values() for line in text.splitlines() if line.strip()]


def comparison_sheet(comparisons: Iterable[Comparison]) -> ResultSheet:
    rows = [row_of(one, "first", "second", "score", "unknown", "reason") for one in comparisons]
    return ResultSheet(rows, ["score", "first", "second", "reason"])


def matrix_sheet(matrix: Matrix) -> ResultSheet:
    rows = list(matrix)
    return ResultSheet(rows, list(rows[0]))


def predication_sheet(found: Predication) -> ResultSheet:
    features = ", ".join(feature.term for feature in found.features) or "none of its neighbours"
    columns = ["term", "score", "plain", "reason"]
    note = f"Said of “{found.argument}”, “{found.predicate}” brings {features}."
    return ResultSheet([asdict(mark) for mark in found.landmarks], columns, [note])


def coherence_sheet(
    space: Space | Background, texts: WorkSource, *, sentences: bool = False, **options: Any
) -> ResultSheet:
    """The keywords are those of `SheetOptions` and `CompareOptions`."""
    reject_unknown(options, SheetOptions, CompareOptions)
    work, rows = read_work(texts, pick(SheetOptions, options)), []
    space = space_for(space, work.texts.values())
    for one in coherence(space, work.texts, **given(options, CompareOptions)):
        if sentences:
            names = ("number", "text", "score", "reason")
            rows += [row_of(link, *names, id=one.id) for link in one.sentences]
        else:
            rows.append(row_of(one, "id", "score", "reason"))
    brief = ["id", *["number"] * sentences, "score", "reason"]
    return ResultSheet(with_unread(rows, work.unread), brief, work.notes)


def synonym_sheet(space: Space, test: SheetSource, **options: Any) -> ResultSheet:
    """Take a test. The keywords are those of `CompareOptions`."""
    choices = choose_synonyms(space, read_synonym_test(test), **options)
    columns = ["word", "choice", "score", "answer", "correct", "reason"]
    keyed = [choice for choice in choices if choice.answer]
    right, blank = sum(bool(c.correct) for c in keyed), sum(not c.choice for c in choices)
    notes = [f"{right} of {len(keyed)} right ({right / len(keyed):.0%})."] if keyed else []
    notes += [f"{plural(blank, 'item')} left blank for want of known words."] * bool(blank)
    return ResultSheet([row_of(choice, *columns) for choice in choices], columns, notes)


def read_synonym_test(source: SheetSource) -> list[SynonymItem]:
    """A row has a word, its choices in one cell or several, and perhaps the answer."""
    table = as_table(source, [*_WORD, "choices", "answer"])
    word, key = table.column(*_WORD), table.find("answer", "correct", "key", "correct_answer")
    columns = [name for name in table.columns if _CHOICE.fullmatch(plain_name(name))]
    columns.sort(key=lambda name: (len(plain_name(name)), plain_name(name)))
    columns = columns or [table.column("choices")]
    answers = table.texts(key) if key else [""] * len(table)
    items = []
    for row, (stem, answer) in enumerate(
        zip(table.texts(word, required=True), answers, strict=True)
    ):
        cells = [table.rows[row].get(column) for column in columns]
        if len(cells) == 1:
            cell = cells[0]
            cells = cell if isinstance(cell, list) else re.split("[;,|]", as_text(cell))
        choices = [as_text(cell).strip() for cell in cells]
        # The answer is a choice, or else its letter or number.
        labels = {chr(97 + place): choice for place, choice in enumerate(choices)}
        labels |= {str(place): choice for place, choice in enumerate(choices, 1)}
        labels |= {choice.casefold(): choice for choice in choices}
        if answer and not labels.get(answer.casefold()):
            table.fail(row, f"the answer {answer!r} is not one of the choices.")
        if len(choices := list(filter(None, choices))) < 2:
            table.fail(row, f"{stem!r} needs two or more choices.")
        items.append(SynonymItem(stem, choices, labels.get(answer.casefold(), "")))
    if not items:
        raise InputError(f"{table.name} has no items.")
    return items
