"""The workbench's navigation: the users' tasks, and the pages of each."""

from typing import NamedTuple


class Section(NamedTuple):
    name: str
    pages: dict[str, str]


SECTIONS = (
    Section("Search", {"/search": "Search"}),
    Section(
        "Explore",
        {
            "/explore/map": "Map",
            "/explore/clusters": "Clusters",
            "/explore/topics": "Topics over time",
            "/explore/entities": "Entities",
        },
    ),
    Section("Review", {"/review": "Relevance", "/review/categories": "Categories"}),
    Section(
        "Alerts", {"/alerts": "Inbox", "/alerts/profiles": "Profiles", "/alerts/history": "History"}
    ),
    Section(
        "Match",
        {
            "/match/experts": "Experts",
            "/match/technology": "Technology",
            "/match/reviewers": "Reviewers",
        },
    ),
    Section(
        "Assess",
        {
            "/assess/essays": "Essays",
            "/assess/answers": "Answers",
            "/assess/summary": "Summary",
            "/assess/compare": "Compare",
        },
    ),
)
WITHOUT_COLLECTION = (
    "/collection",
    "/reference",
    "/match/reviewers",
    "/assess/essays",
    "/assess/answers",
    "/assess/summary",
)


def section_of(path: str) -> Section | None:
    return next((section for section in SECTIONS if path in section.pages), None)
