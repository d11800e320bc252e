"""Tables with a paper and a reviewer in each row, and openreview-matcher's files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from eigentext.core.options import did_you_mean
from eigentext.errors import InputError, plural, some_of, warn
from eigentext.matching.identities import as_typed, name_words
from eigentext.matching.parties import (
    MAX_LOADS,
    MIN_LOADS,
    PAPER_IDS,
    REVIEWER_IDS,
    Party,
    whole_numbers,
)
from eigentext.readers.decoding import decode
from eigentext.readers.json_records import parse_json
from eigentext.readers.names import plain_name
from eigentext.readers.tables import Table, TableSource, read_table

_REVIEWER_COLUMNS = (*REVIEWER_IDS, "email", "reviewer_email", "name", "reviewer_name")
_VALUES = ("score", "bid", "constraint", "preference", "value", "affinity")
CONFLICTING_BID = -100.0  # and below, as in HotCRP
_BIDS = {
    **dict.fromkeys(["veryhigh", "eager", "yes", "want"], 1.0),
    **dict.fromkeys(["high", "willing", "maybe"], 0.5),
    **dict.fromkeys(["neutral", "inapinch", "nobid", "notentered", ""], 0.0),
    "low": -0.5,
    **dict.fromkeys(["verylow", "notwilling", "no"], -1.0),
    **dict.fromkeys(["conflict", "coi"], CONFLICTING_BID),
}


class Roll:
    """Finds parties by id, or else by a title, name or address that only one of them has."""

    def __init__(self, noun: str, parties: Sequence[Party]) -> None:
        self.noun, self.parties = noun, parties
        self._places: dict[str, int | None] = {}
        self._people: dict[str, int | None] = {}
        for place, party in enumerate(parties):
            for alias in {party.label, *(party.emails if noun == "reviewer" else ())} - {""}:
                key = as_typed(alias)
                self._places[key] = place if self._places.get(key, place) == place else None
            for key in map(_person, party.names if noun == "reviewer" else ()):
                self._people[key] = place if self._people.get(key, place) == place else None
        self._people.pop("", None)
        self._places |= {as_typed(party.id): place for place, party in enumerate(parties)}
        self._places |= {party.id: place for place, party in enumerate(parties)}

    def find(self, name: str) -> int | None:
        if (key := name) in self._places or (key := as_typed(name)) in self._places:
            return self._places[key]
        return self._people.get(_person(name))

    def complaint(self, name: str) -> str:
        if as_typed(name) in self._places or _person(name) in self._people:
            return f"more than one {self.noun} is called {name!r}. Use the id."
        hint = did_you_mean(name, [alias for p in self.parties for alias in (p.id, p.label)])
        return f"there is no {self.noun} {name!r}.{hint if hint.startswith(' Did') else ''}"


def _person(name: str) -> str:
    """The same for "Dr. Zoë Lee" and "Lee, Zoe". Empty for an address, a number or one word."""
    words = () if re.search(r"[\d@]", name) else name_words(name)
    return " ".join(words) if len(words) > 1 else ""


class PairTable:
    """With a header, or without one in the order paper, reviewer, value."""

    def __init__(self, source: TableSource) -> None:
        self.table = read_table(
            _assignment_rows(source) or source,
            names=(*PAPER_IDS, *_REVIEWER_COLUMNS, *_VALUES),
            headerless=("paper", "reviewer", "value"),
        )
        if self._is_grid():
            raise InputError(
                f"{self.table.name} needs a row for each pair, with the columns paper and "
                "reviewer. A grid of papers by reviewers is not read."
            )
        self.papers = self._names(*PAPER_IDS, "id", "title")
        self.reviewers = self._names(*_REVIEWER_COLUMNS)

    def _is_grid(self) -> bool:
        table = self.table
        if len(table.columns) < 3 or not table.rows:
            return False
        has_empty_corner = table.columns[0] == "paper" and "paper" not in table.rows[0]
        return has_empty_corner or not table.find(*_REVIEWER_COLUMNS)

    def _names(self, *usual: str) -> list[str]:
        return self.table.texts(self.table.column(*usual), required=True) if self.table.rows else []

    def numbers(self) -> list[float]:
        return self.table.numbers(self.table.column(*_VALUES)) if self.table.rows else []

    def constraints(self, default: float | None) -> list[float]:
        """-1 for a conflict, 1 for a forced pair, 0 for neither."""
        column = self.table.find("constraint", "value")
        try:
            values = self.numbers() if default is None else self.table.numbers(column or "")
        except InputError:
            if default is None:
                raise
            return [default] * len(self.table)  # a plain list, perhaps with reasons
        for index, value in enumerate(values):
            if value not in (-1, 0, 1):
                self.table.fail(index, f"a constraint is -1, 0 or 1, not {value:g}.")
            if default is not None and value == -default:
                self.table.fail(
                    index,
                    f"{value:g} means the opposite in a file of constraints. Give it as "
                    "--constraints, or remove its third column.",
                )
        return values

    def bids(self) -> list[float]:
        """From -1 to 1, or `CONFLICTING_BID`. Numbers are scaled by the largest."""
        if (column := self.table.find(*_VALUES)) is None:
            return [1.0] * len(self.table)
        cells = self.table.texts(column)
        if any(character.isalpha() for cell in cells for character in cell):
            words = [plain_name(cell.lstrip("0123456789 -")) for cell in cells]  # "5 - Eager"
            for index, word in enumerate(words):
                if word not in _BIDS or (cells[index] and not word):
                    self.table.fail(
                        index,
                        f"{cells[index]!r} is not a bid. Use numbers throughout, or very high, "
                        "high, neutral, low, very low and conflict.",
                    )
            return [_BIDS[word] for word in words]
        numbers = [max(n or 0, CONFLICTING_BID) for n in self.table.optional_numbers(column)]
        largest = max((abs(n) for n in numbers if n > CONFLICTING_BID), default=0) or 1
        return [n / largest if n > CONFLICTING_BID else n for n in numbers]

    def located(
        self, papers: Roll, reviewers: Roll, unknown: Literal["fail", "warn", "skip"]
    ) -> Iterator[tuple[int, int, int]]:
        """Each row's index, and those of its paper and reviewer."""
        skipped = []
        for index, names in enumerate(zip(self.papers, self.reviewers, strict=True)):
            paper, reviewer = papers.find(names[0]), reviewers.find(names[1])
            if paper is not None and reviewer is not None:
                yield index, paper, reviewer
                continue
            roll, name = (papers, names[0]) if paper is None else (reviewers, names[1])
            if unknown == "fail":
                self.table.fail(index, roll.complaint(name))
            skipped.append(f"{roll.noun} {name}")
        if skipped and unknown == "warn":
            warn(
                f"Ignored {plural(len(skipped), 'row')} of {self.table.name}, since the tables "
                f"have no {some_of(list(dict.fromkeys(skipped)))}."
            )


def apply_loads(source: TableSource, reviewers: Roll) -> None:
    usual = (*_REVIEWER_COLUMNS, *MAX_LOADS, *MIN_LOADS)
    table: Table = read_table(source, names=usual, headerless=("reviewer", "max_load"))
    if not table.rows:
        return
    minimum = table.find(*MIN_LOADS)
    least = whole_numbers(table, minimum)
    most = whole_numbers(table, (table.find if minimum else table.column)(*MAX_LOADS, "n"))
    for index, name in enumerate(table.texts(table.column(*_REVIEWER_COLUMNS, "id"))):
        if (place := reviewers.find(name)) is None:
            table.fail(index, reviewers.complaint(name))
        party = reviewers.parties[place]
        party.least = party.least if least[index] is None else least[index]
        party.most = party.most if most[index] is None else most[index]


def _assignment_rows(source: TableSource) -> list[dict[str, Any]]:
    """The rows of openreview-matcher's output, if that is what `source` is."""
    path = Path(source).expanduser() if isinstance(source, str | PathLike) else None
    if path is None or path.suffix.lower() != ".json" or not path.is_file():
        return []
    try:
        value = parse_json(decode(path.read_bytes()))
        return [
            {"paper": paper, "reviewer": entry["user"]}
            for paper, entries in (value.items() if isinstance(value, Mapping) else ())
            for entry in entries
        ]
    except Exception:  # it is something else, and the table reader says what
        return []
