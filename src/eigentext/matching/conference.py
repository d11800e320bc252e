"""From a table of papers and one of reviewers to an assignment, with what to check about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from eigentext.core import options as option_tools
from eigentext.core.arrays import Array
from eigentext.core.extras import import_extra
from eigentext.core.files import StrPath
from eigentext.core.parallel import use_threads
from eigentext.errors import InputError, plural, some_of, warn
from eigentext.matching.affinity import affinity
from eigentext.matching.assignment import Method, assign
from eigentext.matching.conflicts import Kind, find_conflicts
from eigentext.matching.pair_tables import CONFLICTING_BID, PairTable, Roll, apply_loads
from eigentext.matching.parties import Party, read_papers, read_reviewers
from eigentext.matching.plan import Plan, make_plan
from eigentext.matching.request import Pair
from eigentext.readers.tables import TableSource
from eigentext.space.space import Space


@dataclass(frozen=True, kw_only=True)
class AssignOptions:
    """How reviewers are assigned.

    Attributes:
        per_paper: Reviews for each paper, unless its table has a reviews column.
        max_load: The most papers for a reviewer with no load of their own.
        min_load: The fewest papers for such a reviewer.
        method: optimal has the highest total score. fair raises the worst-served papers. top-n
            gives each reviewer their best papers, and n-of-2n twice as many to choose from.
        alternates: How many stand-ins to name for each paper.
        bid_weight: At 1, the highest bid lifts an average reviewer to a paper's best.
        drop: Reviewers who have dropped out.
        allow: Kinds of conflict not to look for.
    """

    per_paper: int = 3
    max_load: int = 6
    min_load: int = 0
    method: Method = "optimal"
    alternates: int = 0
    bid_weight: float = 1.0
    drop: tuple[str, ...] = ()
    allow: tuple[Kind, ...] = ()

    def __post_init__(self) -> None:
        for name in ("per_paper", "max_load", "min_load", "alternates"):
            option_tools.check_count(name, getattr(self, name), least=int(name == "per_paper"))
        option_tools.check_choice("method", self.method, Method)
        for name in ("drop", "allow"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, (value,))
        for kind in self.allow:
            option_tools.check_choice("allow", kind, Kind)
        if not 0 <= self.bid_weight <= 1000:
            raise InputError(f"bid_weight must be from 0 to 1,000, not {self.bid_weight}.")


def assign_reviewers(
    papers: TableSource | None = None,
    reviewers: TableSource | None = None,
    *,
    space: Space | StrPath | None = None,
    scores: Iterable[TableSource] = (),
    bids: TableSource | None = None,
    conflicts: TableSource | None = None,
    forced: TableSource | None = None,
    constraints: TableSource | None = None,
    loads: TableSource | None = None,
    previous: TableSource | None = None,
    threads: int | None = None,
    **options: Any,
) -> Plan:
    """Assign reviewers. Each table is a path, a data frame or a list of dicts.

    Args:
        papers: A row per paper: id, title, abstract, and perhaps authors and their details.
        reviewers: One or more rows per reviewer, with their texts.
        space: A space for the field. By default one is learned from the two tables.
        scores: Tables of paper, reviewer and score, added up and used in place of the texts.
        bids: Paper, reviewer, and a number or a word such as "very high".
        conflicts: Pairs that must not be made, beside those that are detected.
        forced: Pairs that must be.
        constraints: Paper, reviewer, and -1 for a conflict or 1 for a forced pair.
        loads: Reviewer and maximum load.
        previous: An earlier assignment, to change as little as possible.
        options: Those of `AssignOptions`.
    """
    chosen = option_tools.parse(AssignOptions, options)
    import_extra("ortools", "match")  # before the long work
    score_tables = [PairTable(source) for source in scores]
    if not score_tables and (papers is None or reviewers is None):
        raise InputError("Give a table of papers and a table of reviewers, or --scores.")
    rules = [
        (PairTable(source), default)
        for source, default in ((conflicts, -1), (forced, 1), (constraints, None))
        if source is not None
    ]
    named = score_tables + [table for table, _ in rules]
    submitted = Roll(
        "paper",
        _listed(name for table in named for name in table.papers)
        if papers is None
        else read_papers(papers, not score_tables),
    )
    committee = Roll(
        "reviewer",
        _listed(name for table in named for name in table.reviewers)
        if reviewers is None
        else read_reviewers(reviewers, not score_tables),
    )
    if not (submitted.parties and committee.parties):
        raise InputError("The scores name no papers and reviewers.")
    least, most = _loads(committee, loads, chosen)
    barred, required = _rules(submitted, committee, rules, chosen)
    wishes = _bids(bids, submitted, committee, barred)
    before = None if previous is None else PairTable(previous)
    with use_threads(threads):
        if score_tables:
            suitability = _summed(score_tables, submitted, committee)
        else:
            suitability = _affinities(space, submitted.parties, committee.parties)
        values = _with_bids(suitability, wishes, chosen.bid_weight)
        wanted = [chosen.per_paper if p.most is None else p.most for p in submitted.parties]
        kept = (
            None
            if before is None
            else [r[1:] for r in before.located(submitted, committee, "skip")]
        )
        if before is not None and before.papers and not kept:
            raise InputError(f"{before.table.name} names none of these papers and reviewers.")
        assignment = assign(
            values,
            wanted,
            most,
            least,
            barred,
            forced=required,
            previous=kept,
            alternates=chosen.alternates,
            method=chosen.method,
            names=([p.id for p in submitted.parties], [r.id for r in committee.parties]),
        )
    plan = make_plan(
        assignment,
        submitted,
        committee,
        values,
        suitability,
        wanted,
        most,
        barred,
        required,
        before,
    )
    if plan.without_texts:
        count = plural(len(plan.without_texts), "reviewer")
        lacking = "scores" if score_tables else "usable texts"
        warn(f"No {lacking} for {count}, placed by bids and load: {some_of(plan.without_texts)}.")
    if plan.weak:
        papers_named = some_of([f"{weak.paper} ({weak.reason})" for weak in plan.weak])
        warn(f"{plural(len(plan.weak), 'paper')} weakly covered: {papers_named}.")
    return plan


def _listed(ids: Iterable[str]) -> list[Party]:
    return [Party(id) for id in dict.fromkeys(ids)]


def _loads(
    committee: Roll, table: TableSource | None, options: AssignOptions
) -> tuple[list[int], list[int]]:
    """A reviewer's own bound overrides the general one, on both sides."""
    if options.min_load > options.max_load:
        raise InputError(f"min_load is {options.min_load}, above max_load, {options.max_load}.")
    if table is not None:
        apply_loads(table, committee)
    for name in options.drop:
        if (place := committee.find(name)) is None:
            raise InputError(f"Cannot drop out: {committee.complaint(name)}")
        committee.parties[place].least = committee.parties[place].most = 0
    people = committee.parties
    most = [max(options.max_load, r.least or 0) if r.most is None else r.most for r in people]
    return [
        min(options.min_load, limit) if reviewer.least is None else reviewer.least
        for reviewer, limit in zip(people, most, strict=True)
    ], most


def _rules(
    papers: Roll,
    reviewers: Roll,
    tables: Sequence[tuple[PairTable, int | None]],
    options: AssignOptions,
) -> tuple[dict[Pair, str], list[Pair]]:
    """Each conflict with its reason, and the forced pairs."""
    kinds = [kind for kind in get_args(Kind) if kind not in options.allow]
    barred = find_conflicts(papers.parties, reviewers.parties, kinds)
    dropped = set(map(reviewers.find, options.drop))
    forced = []
    for table, default in tables:
        values = table.constraints(default)
        for index, paper, reviewer in table.located(papers, reviewers, "fail"):
            if values[index] < 0:
                barred[paper, reviewer] = "listed"
            elif values[index] > 0 and reviewer not in dropped:
                if reason := barred.get((paper, reviewer)):
                    table.table.fail(index, f"this pair is forced, but is a conflict ({reason}).")
                forced.append((paper, reviewer))
    return barred, forced


def _bids(
    source: TableSource | None, papers: Roll, reviewers: Roll, barred: dict[Pair, str]
) -> dict[Pair, float]:
    """The bids by pair. Those that declare a conflict are added to `barred`."""
    if source is None:
        return {}
    table = PairTable(source)
    values = table.bids()
    wishes = {}
    for index, paper, reviewer in table.located(papers, reviewers, "warn"):
        if values[index] == CONFLICTING_BID:
            barred[paper, reviewer] = "declared in a bid"
        else:
            wishes[paper, reviewer] = values[index]
    return wishes


def _with_bids(scores: Array, wishes: dict[Pair, float], weight: float) -> Array:
    if not wishes:
        return scores
    lift = float(np.mean(scores.max(axis=1) - scores.mean(axis=1))) or 1.0
    values = scores.copy()
    values[tuple(np.array(list(wishes)).T)] += weight * lift * np.array(list(wishes.values()))
    return values


def _summed(tables: list[PairTable], papers: Roll, reviewers: Roll) -> Array:
    total = np.zeros((len(papers.parties), len(reviewers.parties)))
    for table in tables:
        numbers = table.numbers()
        own: dict[Pair, float] = {}
        for index, paper, reviewer in table.located(papers, reviewers, "warn"):
            if own.setdefault((paper, reviewer), numbers[index]) != numbers[index]:
                table.table.fail(index, "this pair has another score in an earlier row.")
        if own:
            total[tuple(np.array(list(own)).T)] += list(own.values())
    return total


def _affinities(
    space: Space | StrPath | None, papers: Sequence[Party], reviewers: Sequence[Party]
) -> Array:
    texts, people = [paper.texts[0] for paper in papers], [r.texts for r in reviewers]
    if space is None:
        space = Space.train(dict.fromkeys([*texts, *(text for own in people for text in own)]))
    return affinity(space if isinstance(space, Space) else Space.load(space), texts, people)
