"""Reading writing as teachers have it: a spreadsheet, a folder or archive of files, or one file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, TypeGuard

from eigentext.core.excerpts import excerpt
from eigentext.core.files import StrPath
from eigentext.errors import InputError, some_of, warn
from eigentext.grading.options import SheetOptions
from eigentext.grading.texts import named
from eigentext.readers import spreadsheets
from eigentext.readers.compression import suffix_of
from eigentext.readers.names import ID_NAMES, TEXT_NAMES, plain_name
from eigentext.readers.options import ReadOptions
from eigentext.readers.report import ReadReport
from eigentext.readers.sources import read_source
from eigentext.readers.tables import Table, TableSource, read_table

SheetSource = TableSource | Table
WorkSource = SheetSource | Mapping[str, str]

_MORE_IDS = ("pupil", "learner", "candidate", "file", "filename", "email", "email_address", "title")
IDS = (
    *ID_NAMES,
    "essay_id",
    "student_id",
    "student",
    "name",
    "student_name",
    "full_name",
    *_MORE_IDS,
)
TEXTS = ("text", "essay", "answer", "student_answer", "response", "summary", "writing", *TEXT_NAMES)
MARKS = ("score", "mark", "grade", "points", "total", "rating", "scores", "marks", "grades")
QUESTIONS = ("question", "question_id", "prompt", "prompt_id", "essay_set", "assignment")

_TABLES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", *spreadsheets.SUFFIXES)
_TOTALS = ("total", "totals", "sum", "average", "mean", "classaverage", "pointspossible")
_MARK_HEADING = re.compile(
    r"(?:(?:final|total|overall|essay|my|teacher)[ _])?(?:score|mark|grade)s?"
    r"[ _]?(?:\(.*\)|\[.*\]|(?:/|out of) ?\d+|%)?",
    re.IGNORECASE,
)
_LONG = 20  # characters; a column whose cells are longer on average is prose


@dataclass(frozen=True, slots=True)
class Piece:
    """One student's text. `row` is its place in the table, if it came from one."""

    id: str
    text: str
    question: str = ""
    row: int = 0


@dataclass
class Work:
    """Texts in the order given.

    Attributes:
        unread: Why each of the files that gave no text did not, by id.
        notes: The choices that were made for the user.
    """

    pieces: list[Piece]
    table: Table | None = None
    unread: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def by_question(self) -> dict[str, dict[str, str]]:
        groups: dict[str, dict[str, str]] = {}
        for piece in self.pieces:
            groups.setdefault(piece.question, {})[piece.id] = piece.text
        return groups

    @property
    def texts(self) -> dict[str, str]:
        """By id, with the question added if one id has several texts."""
        uses = Counter(piece.id for piece in self.pieces)
        return {
            piece.id if uses[piece.id] == 1 else f"{piece.id} ({piece.question})": piece.text
            for piece in self.pieces
        }


def read_work(source: WorkSource, options: SheetOptions | None = None) -> Work:
    """A row of a table is a text. So is a file, whose id is its name without the ending."""
    if isinstance(source, Mapping):
        work = Work([Piece(id, text) for id, text in zip(*named(source), strict=True)])
    elif isinstance(source, str | PathLike) and not is_table(source):
        work = _of_files(source)
    else:
        work = _of_table(as_table(source, [*TEXTS, *IDS, *MARKS]), options or SheetOptions())
    if not work.pieces:
        name = source if isinstance(source, str | PathLike) else "the input"
        raise InputError(f"There are no texts in {name}.")
    return work


def as_table(source: SheetSource, names: Iterable[str], headerless: Sequence[str] = ()) -> Table:
    if isinstance(source, Table):
        return source
    return read_table(source, names=names, headerless=headerless)


def is_table(path: StrPath) -> bool:
    name = Path(path).name.lower()
    for packed in (".gz", ".bz2", ".xz"):
        name = name.removesuffix(packed)
    return name == "-" or (suffix_of(name) in _TABLES and not Path(path).is_dir())


def is_sheet(source: WorkSource) -> TypeGuard[SheetSource]:
    return (
        is_table(source) if isinstance(source, str | PathLike) else not isinstance(source, Mapping)
    )


def names_of(table: Table, options: SheetOptions, taken: Sequence[str] = ()) -> list[str]:
    """What each row is called, or "". Failing a usual column, a first one not `taken` may do."""
    if column := table.find(*IDS, asked=options.id_field):
        return table.texts(column)
    first = table.find("first_name", "given_name", "forename")
    if first and (last := table.find("last_name", "surname", "family_name")):
        pairs = zip(table.texts(first), table.texts(last), strict=True)
        return [" ".join(pair).strip() for pair in pairs]
    cells = table.texts(table.columns[0]) if table.columns[0] not in taken else []
    return cells if len(set(cells)) == len(table) else [""] * len(table)


def ids_of(
    table: Table, options: SheetOptions, taken: Sequence[str], questions: Sequence[str] = ()
) -> list[str]:
    """`names_of`, with a number for a row that has none. No two may share a question."""
    names = names_of(table, options, taken)
    spare = table.places if any(names) else map(str, range(1, len(table) + 1))
    ids, seen = [name or other for name, other in zip(names, spare, strict=True)], dict[Any, int]()
    for row, key in enumerate(zip_longest(ids, questions)):
        if (first := seen.setdefault(key, row)) != row:
            table.fail(
                row,
                f"{key[0]!r} is also on {table.places[first]}. Remove one, or name a column that "
                "tells the rows apart with --id-field or --question-field.",
            )
    return ids


def marks_column(table: Table, options: SheetOptions) -> str | None:
    """A usual name, or else the one heading such as "Mark (out of 12)" or "Final score /20"."""
    if column := table.find(*MARKS, asked=options.score_field):
        return column
    fitting = [name for name in table.columns if _MARK_HEADING.fullmatch(name.strip())]
    return fitting[0] if len(fitting) == 1 else None


def questions_of(table: Table, options: SheetOptions) -> list[str]:
    column = table.find(*QUESTIONS, asked=options.question_field)
    questions = table.texts(column) if column else [""] * len(table)
    if column and any(questions) and not all(questions):
        table.texts(column, required=True)
    return questions


def _of_table(table: Table, options: SheetOptions) -> Work:
    if not table.rows:
        raise InputError(f"There are no texts in {table.name}.")
    column, notes = table.find(*TEXTS, asked=options.text_field), []
    if column is None:
        column = _only_prose(table, options)
        notes.append(f"Took the texts from the column {excerpt(column)!r}.")
    others = [marks_column(table, options), table.find(*QUESTIONS)]
    questions = questions_of(table, options)
    ids = ids_of(table, options, [column, *filter(None, others)], questions)
    pieces = list(map(Piece, ids, table.texts(column), questions, range(len(table))))
    if not any(piece.text for piece in pieces):
        raise InputError(f"The column {column!r} of {table.name} is empty.")
    extras = [piece for piece in pieces if not piece.text and _is_nobody(piece, table)]
    if extras:
        places = [table.places[piece.row] for piece in extras]
        notes.append(f"Passed over {some_of(places)}, which is nobody's work.")
        left_out = set(extras)
        pieces = [piece for piece in pieces if piece not in left_out]
    return Work(pieces, table, notes=notes)


def _is_nobody(piece: Piece, table: Table) -> bool:
    """Whether a row without a text is a total or a stray mark, and not a student's blank."""
    has_no_name = piece.id == table.places[piece.row] or not any(map(str.isalnum, piece.id))
    return has_no_name or plain_name(piece.id) in _TOTALS


def _only_prose(table: Table, options: SheetOptions) -> str:
    """A form names each column after its question, so the writing is known by its length."""
    asked = table.find(*QUESTIONS, asked=options.question_field)
    sizes = {name: sum(map(len, table.texts(name))) for name in table.columns if name != asked}
    ranked = [*sorted(sizes.values(), reverse=True), 0, 0]
    is_alone = len(sizes) == 1 and not table.find(*IDS)
    if is_alone or ranked[0] > max(_LONG * len(table), 3 * ranked[1]):
        return max(sizes, key=sizes.__getitem__)
    return table.column(*TEXTS, flag="--text-field")


def _of_files(path: StrPath) -> Work:
    report, root = ReadReport(), Path(path).expanduser().resolve()
    documents = list(read_source(path, ReadOptions(), report))
    tables = {document.source for document in documents if is_table(document.source)}
    found = {_below(doc.id): doc.text for doc in documents if doc.source not in tables}
    unread = {}
    for problem in report.problems:
        file = Path(problem.source)
        name = file.relative_to(root).as_posix() if root in file.parents else file.name
        if not is_table(name) and name not in found:
            unread[problem.place or name] = problem.reason
    if unread:
        listed = some_of([f"{name} ({reason})" for name, reason in unread.items()])
        if not found:
            raise InputError(f"Cannot read {listed}.")
        warn(f"Cannot read {listed}.")
    ids = without_endings([*found, *unread])
    notes = [f"Passed over the table {Path(table).name}." for table in sorted(tables)]
    pieces = [Piece(ids[name], text) for name, text in found.items()]
    return Work(pieces, None, {ids[name]: why for name, why in unread.items()}, notes)


def _below(id: str) -> str:
    return id.partition("/")[2] or id


def without_endings(names: list[str]) -> dict[str, str]:
    stems = {name: name.removesuffix(PurePosixPath(name).suffix) for name in names}
    uses = Counter(stems.values())
    return {name: stem if uses[stem] == 1 else name for name, stem in stems.items()}
