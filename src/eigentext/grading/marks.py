"""The teacher's marks, and which essay each belongs to."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from difflib import get_close_matches

from eigentext.errors import InputError, plural, some_of, warn
from eigentext.grading.options import SheetOptions
from eigentext.grading.scale import Mark
from eigentext.grading.work import (
    IDS,
    MARKS,
    SheetSource,
    Work,
    as_table,
    marks_column,
    names_of,
    questions_of,
)
from eigentext.readers.numbers import number_readings
from eigentext.readers.tables import Table
from eigentext.text.folding import fold

Marks = dict[tuple[str, str], Mark]  # by question and id

_NO_MARK = frozenset(["", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "tbd"])
_ABSENT = frozenset(["absent", "abs", "missing", "excused", "not submitted"])
_OUT_OF = re.compile(r"(.+?) ?(?:/|out of) ?(\d+)")
_ENDING = re.compile(r"\.(?:docx?|txt|pdf|odt|rtf|md|html?)$", re.IGNORECASE)


def read_marks(work: Work, sheet: SheetSource | None, options: SheetOptions) -> Marks:
    """The marks on a mark sheet, or else those beside the texts. What does not match is named."""
    if sheet is None:
        if work.table is None or not marks_column(work.table, options):
            return {}
        cells = _cells(work.table, options)
        return {(p.question, p.id): m for p in work.pieces if (m := cells[p.row]) is not None}
    table = as_table(sheet, [*IDS, *MARKS], ["id", "score"])
    cells = _cells(table, options)
    names = names_of(table, options, [_needed_column(table, options)])
    if not any(names):
        names = table.texts(table.column("id", "student", "file", flag="--id-field"))
    ids = list(dict.fromkeys([*(piece.id for piece in work.pieces), *work.unread]))
    matches = match_names(list(dict.fromkeys(filter(None, names))), ids)
    questions: dict[str, list[str]] = {}
    for piece in work.pieces:
        questions.setdefault(piece.id, []).append(piece.question)
    marks: Marks = {}
    for row, (name, mark, asked) in enumerate(
        zip(names, cells, questions_of(table, options), strict=True)
    ):
        if mark is None or not (own := questions.get(matches.get(name, ""))):
            continue
        if len(own) > 1 and asked not in own:
            table.fail(row, f"{name!r} has several essays. Say which in a column 'question'.")
        if marks.setdefault((asked if len(own) > 1 else own[0], matches[name]), mark) != mark:
            table.fail(row, f"{name!r} has another mark further up. Remove one.")
    _name_strays(table, names, cells, matches, ids)
    if loose := [f"{name} = {id}" for name, id in matches.items() if _parts(name) != _parts(id)]:
        work.notes.append(f"Matched by part of the name: {some_of(loose)}.")
    return marks


def match_names(names: Sequence[str], ids: Sequence[str], in_part: bool = True) -> dict[str, str]:
    """Pair the names on a sheet with those of files, where only one pairing is possible.

    >>> match_names(["Two, Pupil", "7", "Pupil"], ["pupil_two", "essay-007", "pupil a", "pupil b"])
    {'Two, Pupil': 'pupil_two', '7': 'essay-007'}
    """
    matches: dict[str, str] = {}
    keys: list[Callable[[str], Hashable]] = [str, _words, _parts, _joined]
    for key in keys:
        theirs, ours = _unique(names, key), _unique(ids, key)
        matches |= {name: ours[found] for found, name in theirs.items() if found in ours}
        taken = set(matches.values())
        names, ids = [n for n in names if n not in matches], [i for i in ids if i not in taken]
    holders: dict[str, set[str]] = {}
    for id in ids if in_part else ():
        for word in _words(id):
            holders.setdefault(word, set()).add(id)
    within = {
        name: set.intersection(*(holders.get(word, set()) for word in _words(name) or [""]))
        for name in names
    }
    claims = Counter(id for found in within.values() for id in found)
    return matches | {
        name: min(found)
        for name, found in within.items()
        if len(found) == 1 and claims[min(found)] == 1
    }


def _words(name: str) -> tuple[str, ...]:
    """A spreadsheet drops the zeros of 007, and a file's name drops accents and punctuation."""
    words = re.findall(r"\d+|[^\W\d_]+", fold([_ENDING.sub("", name)])[0])
    return tuple(word.lstrip("0") or "0" for word in words)


def _parts(name: str) -> tuple[str, ...]:
    """Names come in either order, but 1.2 is not 2.1."""
    return tuple(sorted(_words(name), key=lambda word: "" if word.isdigit() else word))


def _joined(name: str) -> str:
    return "".join(f"{word}." if word.isdigit() else word for word in _words(name))


def _unique(names: Sequence[str], key: Callable[[str], Hashable]) -> dict[Hashable, str]:
    keys = list(map(key, names))
    uses = Counter(keys)
    return {found: n for found, n in zip(keys, names, strict=True) if found and uses[found] == 1}


def _needed_column(table: Table, options: SheetOptions) -> str:
    return marks_column(table, options) or table.column(*MARKS, flag="--score-field")


def _cells(table: Table, options: SheetOptions) -> list[Mark | None]:
    """Each row's mark, or None."""
    column = _needed_column(table, options)
    cells = ["" if cell.lower() in _NO_MARK else cell for cell in table.texts(column)]
    if away := [table.places[row] for row, cell in enumerate(cells) if cell.lower() in _ABSENT]:
        warn(f"Not learned from, being absent or excused: {table.name}, {some_of(away)}.")
        cells = ["" if cell.lower() in _ABSENT else cell for cell in cells]
    if author := table.find("graded_by"):  # a sheet of ours, given back
        is_ours = [name == "model" for name in table.texts(author)]
        cells = ["" if ours else cell for ours, cell in zip(is_ours, cells, strict=True)]
        if any(is_ours):
            warn("Marks graded_by 'model' are not learned from. Write 'teacher' beside your own.")
    fractions = [_OUT_OF.fullmatch(cell) for cell in cells]
    if len(totals := {match[2] for match in fractions if match}) > 1:
        raise InputError(f"{table.name} has marks out of {some_of(sorted(totals))}. Use one total.")
    cells = [match[1] if match else cell for match, cell in zip(fractions, cells, strict=True)]
    if 2 * sum(bool(number_readings(cell)) for cell in cells) <= sum(map(bool, cells)):
        return [cell or None for cell in cells]
    rows = [{column: cell} for cell in cells]
    return [*Table(table.name, [column], rows, table.places).optional_numbers(column)]


def _name_strays(
    table: Table,
    names: list[str],
    cells: list[Mark | None],
    matches: dict[str, str],
    ids: list[str],
) -> None:
    taken = set(matches.values())
    unlisted = [id for id in ids if id not in taken]
    strays = [
        name or table.places[row]
        for row, name in enumerate(names)
        if name not in matches and (name or cells[row] is not None)
    ]
    if strays and not matches:
        raise InputError(
            f"No name on {table.name} ({some_of(strays, 3)}) is that of an essay "
            f"({some_of(ids, 3)}). Name the right column with --id-field."
        )
    for place, name in enumerate(strays[:20]):
        if close := get_close_matches(name, unlisted, 1, 0.75):
            strays[place] = f"{name} (is it {close[0]}?)"
    if strays:
        warn(f"No essay for {plural(len(strays), 'row')} of {table.name}: {some_of(strays, 20)}.")
    # A sheet of only the graded essays leaves the rest out on purpose. A class list does not.
    is_class_list = None in cells and not table.find("value")  # grade-first writes that column
    if unlisted and (strays or is_class_list):
        warn(f"Not on {table.name}: {some_of(unlisted, 20)}.")
