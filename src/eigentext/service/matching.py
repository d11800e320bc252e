"""Matching people with subjects."""

from typing import Annotated, Any

from eigentext.matching.conference import AssignOptions, assign_reviewers
from eigentext.matching.plan import Plan
from eigentext.service.desk import Desk
from eigentext.service.inputs import Options, Upload
from eigentext.service.task import task

Assigning = Annotated[
    dict[str, Any],
    Options(AssignOptions, "per_paper", "max_load", "min_load", "method", "bid_weight", "drop"),
]


@task("POST", "/assignments", "Assigning reviewers", slow=True, rows=lambda plan: plan.reviews)
def assign(
    desk: Desk,
    *,
    papers: Upload,
    reviewers: Upload,
    bids: Upload | None = None,
    conflicts: Upload | None = None,
    previous: Upload | None = None,
    options: Assigning,
) -> Plan:
    """Assign reviewers to papers. The space is learned from the two tables.

    Args:
        papers: A table with a row for each paper: id, title, abstract, authors.
        reviewers: A table with one or more rows for each reviewer, with their texts.
        bids: Paper, reviewer and bid.
        conflicts: Papers and reviewers that must not be paired.
        previous: An earlier assignment, to change as little as possible.
    """
    given = {"bids": bids, "conflicts": conflicts, "previous": previous}
    tables: dict[str, Any] = {name: table.path for name, table in given.items() if table}
    return assign_reviewers(papers.path, reviewers.path, **tables, **options)
