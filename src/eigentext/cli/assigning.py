"""The command that assigns reviewers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flags, Threads, keywords
from eigentext.cli.output import say, show, show_json
from eigentext.core.files import check_output
from eigentext.core.records import to_plain
from eigentext.errors import InputError, plural
from eigentext.matching.conference import AssignOptions, assign_reviewers
from eigentext.matching.plan import Plan


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class AssignFlags(Flags, AssignOptions):
    pass


@Parameter(name="*", group="Other tables")
@dataclass(frozen=True, kw_only=True)
class Tables(Flags):
    """
    Attributes:
        bids: Paper, reviewer and bid.
        conflicts: Papers and reviewers that must not be paired.
        forced: Papers and reviewers that must be.
        constraints: Paper, reviewer, and -1 for a conflict or 1 for a forced pair.
        loads: Reviewer and maximum load.
        scores: Paper, reviewer and score, in place of texts. Several files are added up.
        previous: An earlier assignment, to change as little as possible.
    """

    bids: Path | None = None
    conflicts: Path | None = None
    forced: Path | None = None
    constraints: Path | None = None
    loads: Path | None = None
    scores: tuple[Path, ...] = ()
    previous: Path | None = None


def assign(
    papers: Path | None = None,
    reviewers: Path | None = None,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    report: Path | None = None,
    space: Path | None = None,
    options: AssignFlags | None = None,
    tables: Tables | None = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Assign reviewers to papers.

    Args:
        papers: A table of submissions: id, title, abstract, authors.
        reviewers: A table of reviewers and their texts, with one or more rows for each.
        output: Write the assignment to this file. JSON is openreview-matcher's.
        report: A folder for conflicts, weak papers, loads and openreview-matcher's files.
        space: A saved space or a collection for the field, in place of learning one.
    """
    given = keywords(options, tables)
    inputs = [papers, reviewers, *given.get("scores", ())]
    inputs += [
        path for name, path in given.items() if isinstance(path, Path) and name != "previous"
    ]
    if not output or output.parent != report:  # which is made if need be
        check_output(output, *inputs)
    if report and any(path.resolve().parent == report.resolve() for path in inputs if path):
        raise InputError(f"{report} holds tables to read. Write the report to another folder.")
    outside = common.space(space) if space else None
    plan = assign_reviewers(papers, reviewers, space=outside, threads=threads, **given)
    if report:
        plan.save_report(report)
    if output:
        say(f"Wrote {' and '.join(map(str, plan.save(output)))}.")
    if common.json or not output:
        rows = [
            {**to_plain(review), "role": role}
            for role, reviews in (("reviewer", plan.reviews), ("alternate", plan.alternates))
            for review in reviews
        ]
        columns = ["paper", "reviewer", "score", *["role"] * bool(plan.alternates), "title"]
        show_json(rows) if common.json else show(rows, columns, as_json=False)
    _summarise(plan, "previous" in given)


def _summarise(plan: Plan, repaired: bool) -> None:
    loads = plan.loads.values()
    say(
        f"{plural(len(plan.reviews), 'review')}, with a total score of {plan.total:.2f} and loads "
        f"of {min(loads)} to {max(loads)}. {plural(len(plan.conflicts), 'conflict')} avoided."
    )
    if repaired:
        say(f"{plural(len(plan.removed), 'pair')} removed, {len(plan.added):,} added.")
        for sign, pairs in (("-", plan.removed), ("+", plan.added)):
            for paper, reviewer in pairs:
                say(f"  {sign} {paper}: {reviewer}")
