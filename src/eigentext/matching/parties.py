"""Papers and reviewers, from tables as conference systems and spreadsheets export them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from eigentext.errors import InputError, some_of
from eigentext.matching.identities import BRACKETED, EMAIL, as_typed, split_names
from eigentext.readers.cells import as_text
from eigentext.readers.names import plain_name
from eigentext.readers.tables import Table, TableSource, read_table

PAPER_IDS = ("paper", "paper_id", "submission", "submission_id", "submission_number", "pid")
REVIEWER_IDS = ("reviewer", "reviewer_id", "user", "person", "member", "referee")
MAX_LOADS = ("max_load", "max_papers", "maximum", "max", "load", "quota", "capacity")
MIN_LOADS = ("min_load", "min_papers", "minimum", "min")
_IDS = ("id", "_id", "#", "number", "no", "key")
_NAMES = ("name", "full_name", "reviewer_name", "reviewer")

# Patterns for plain column names, which may be numbered: "Author 2 e-mail", "abstract3".
_OWNER = "(?:paper|submission|publication|reviewer|contact|corresponding|primary|research)?"
_WORK = f"{_OWNER}(?:title|abstract|text|body|content|summary|description|keyword|keyphrase)s?"
_ABOUT = (
    f"{_OWNER}(?:interest|expertise|areasofexpertise|bio|biography|profile|topic|area|subjectarea"
    "|publication|paper)s?"
)
_AUTHORS = "(?:co)?authors?(?:names?)?|collaborators?"
_EMAILS = r"\w*(?:mails?|emailaddress(?:es)?)|authorids"
_DOMAINS = r"\w*domains?|domainconflicts"
_PLACES = r"\w*(?:affiliation|institution|organi[sz]ation|company|employer|university)s?"


@dataclass
class Party:
    """A paper or a reviewer. A paper's `names`, `emails` and `affiliations` are its authors'.

    Attributes:
        label: A paper's title, or a reviewer's name.
        least: A reviewer's own minimum load.
        most: A reviewer's own maximum load, or the reviews that a paper needs.
    """

    id: str
    label: str = ""
    texts: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    coauthors: list[str] = field(default_factory=list)
    emails: list[str] = field(default_factory=list)
    domains: list[str] = field(default_factory=list)
    affiliations: list[str] = field(default_factory=list)
    least: int | None = None
    most: int | None = None


def read_papers(source: TableSource, need_texts: bool) -> list[Party]:
    table = _filled(read_table(source, names=(*PAPER_IDS, "authors", "keywords")), "papers")
    title = table.find("title", "paper_title", "submission_title")
    own_id = table.find(*PAPER_IDS[1:], *_IDS, "paper")
    if not own_id and table.find("reviewer", "reviewer_id", "reviewer_name", "referee"):
        raise InputError(f"{table.name} lists reviewers. Give the table of papers first.")
    id_column = own_id or title or table.column("id")
    cells = _Cells(table)
    texts = cells.columns(_WORK) + cells.columns(_ABOUT, but=id_column)
    _require_texts(table, texts, need_texts)
    papers: dict[str, Party] = {}
    reviews = whole_numbers(table, table.find("reviews", "per_paper", "reviews_needed"))
    for index, id in enumerate(table.texts(id_column, required=True)):
        if id in papers:
            table.fail(index, f"the paper {id!r} comes twice. Give each paper one row.")
        row = table.rows[index]
        paper = papers[id] = Party(id, as_text(row.get(title or "")).strip(), most=reviews[index])
        paper.texts = ["\n".join(text for name in texts for text in _strings(row.get(name)))]
        cells.add_contacts(paper, row)
        for cell in cells.of(row, _AUTHORS):
            for author in _items(cell):
                _add_author(paper, author)
    return list(papers.values())


def read_reviewers(source: TableSource, need_texts: bool) -> list[Party]:
    """A reviewer may have many rows, such as one for each of their publications."""
    table = _filled(read_table(source, names=(*REVIEWER_IDS, *_NAMES, "email")), "reviewers")
    id_column = table.find(*REVIEWER_IDS, *_IDS, "email", *_NAMES)
    halves = (
        table.find("first_name", "given_name", "first"),
        table.find("last_name", "surname", "family_name", "last"),
    )
    name_columns = [name] if (name := table.find(*_NAMES)) else [*filter(None, halves)]
    names = [" ".join(parts).strip() for parts in zip(*map(table.texts, name_columns), strict=True)]
    if id_column is None and names and all(names):
        ids = names
    else:
        ids = table.texts(id_column or table.column("reviewer", "name", "email"), required=True)
    cells = _Cells(table)
    works, abouts = cells.columns(_WORK), cells.columns(_ABOUT)
    _require_texts(table, works + abouts, need_texts)
    least, most = (whole_numbers(table, table.find(*usual)) for usual in (MIN_LOADS, MAX_LOADS))
    reviewers: dict[str, Party] = {}
    for index, (id, row) in enumerate(zip(ids, table.rows, strict=True)):
        reviewer = reviewers.setdefault(as_typed(id), Party(id))
        name = names[index] if names else ""
        reviewer.label = reviewer.label or name
        reviewer.names += [name or id] * (
            (name or id) not in reviewer.names and "@" not in (name or id)
        )
        reviewer.emails += _emails(f"{id} {name}")
        reviewer.texts += _texts(row, works, abouts)
        cells.add_contacts(reviewer, row)
        listed = [
            item.get("authors")
            for name in abouts
            for item in _items(row.get(name))
            if isinstance(item, Mapping)
        ]
        for cell in (*cells.of(row, _AUTHORS), *listed):
            reviewer.coauthors += [name for text in _strings(cell) for name in split_names(text)]
        for bound, value in (("least", least[index]), ("most", most[index])):
            if value is not None:
                if getattr(reviewer, bound) not in (None, value):
                    table.fail(index, f"{id!r} has another load in an earlier row. Give one.")
                setattr(reviewer, bound, value)
    return list(reviewers.values())


def whole_numbers(table: Table, column: str | None) -> list[int | None]:
    numbers = table.optional_numbers(column) if column else [None] * len(table)
    for index, number in enumerate(numbers):
        if number is not None and (number < 0 or number % 1):
            table.fail(index, f"{column!r} must be a whole number, 0 or more, not {number:g}.")
    return [None if number is None else int(number) for number in numbers]


class _Cells:
    """Finds cells by a pattern for the names of their columns."""

    def __init__(self, table: Table) -> None:
        self._plain = {name: re.sub(r"\d", "", plain_name(name)) for name in table.columns}
        self._found: dict[str, list[str]] = {}

    def columns(self, pattern: str, but: str | None = None) -> list[str]:
        if pattern not in self._found:
            self._found[pattern] = [n for n, p in self._plain.items() if re.fullmatch(pattern, p)]
        return [name for name in self._found[pattern] if name != but]

    def of(self, row: Mapping[str, Any], pattern: str) -> list[Any]:
        return [row[name] for name in self.columns(pattern) if name in row]

    def add_contacts(self, party: Party, row: Mapping[str, Any]) -> None:
        party.emails += _emails(" ".join(_strings(self.of(row, _EMAILS))))
        party.domains += re.findall(r"[^\s,;|]+", " ".join(_strings(self.of(row, _DOMAINS))))
        for text in _strings(self.of(row, _PLACES)):
            party.affiliations += _places(text)


def _add_author(paper: Party, author: Any) -> None:
    if isinstance(author, Mapping):
        name = author.get("name") or f"{author.get('first', '')} {author.get('last', '')}"
        author = f"{name} {author.get('email') or ''} ({author.get('affiliation') or ''})"
    text = as_text(author)
    paper.names += split_names(text)
    paper.emails += _emails(text)
    for bracketed in BRACKETED.findall(EMAIL.sub("", text)):
        paper.affiliations += _places(bracketed)


def _texts(row: Mapping[str, Any], works: list[str], abouts: list[str]) -> list[str]:
    """A title and its abstract make one text. Each item of a list is a text of its own."""
    texts: dict[object, str] = {}
    for name in (*works, *abouts):
        cell = row.get(name)
        for place, item in enumerate(_items(cell)):
            together = name in works and not isinstance(cell, list)
            key = re.sub(r"\D", "", name) if together else (name, place)
            if isinstance(item, Mapping):
                item = [value for part, value in item.items() if re.fullmatch(_WORK, part.lower())]
            texts[key] = "\n".join([texts.get(key, ""), *_strings(item)]).strip()
    return [text for text in texts.values() if text]


def _items(cell: Any) -> list[Any]:
    return [] if cell is None else list(cell) if isinstance(cell, list | tuple) else [cell]


def _strings(cell: Any) -> Iterator[str]:
    for item in _items(cell):
        if isinstance(item, Mapping):
            item = item.get("name")
        yield from _strings(item) if isinstance(item, list | tuple) else [as_text(item)]


def _emails(text: str) -> list[str]:
    return EMAIL.findall(text.lower())


def _places(text: str) -> list[str]:
    return [place.strip() for place in re.split(r"[;|/\n]", text) if place.strip()]


def _filled(table: Table, noun: str) -> Table:
    if not len(table):
        raise InputError(f"{table.name} lists no {noun}.")
    return table


def _require_texts(table: Table, columns: list[str], needed: bool) -> None:
    if needed and not columns:
        raise InputError(
            f"{table.name} has no column of text, only {some_of(table.columns, 12)}. "
            "Name one title, abstract, text, keywords or interests."
        )
