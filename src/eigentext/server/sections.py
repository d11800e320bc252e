"""The workbench's navigation: the users' tasks, and the pages of each."""

from typing import NamedTuple


class Section(NamedTuple):
    name: str
    pages: dict[str, str]


SECTIONS = (
    Section("Search", {"/search": "Search"}),
    Section("Match", {"/match/reviewers": "Reviewers"}),
)


def section_of(path: str) -> Section | None:
    return next((section for section in SECTIONS if path in section.pages), None)
