"""An assignment in the user's own ids, what to check about it, and its files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from eigentext.core.arrays import Array
from eigentext.core.files import StrPath, replacing
from eigentext.core.records import Tabular
from eigentext.linalg.topk import top_k
from eigentext.matching.assignment import Assignment
from eigentext.matching.pair_tables import PairTable, Roll
from eigentext.matching.request import Pair
from eigentext.readers.table_writing import csv_text, write_table

_WEAK = 0.5  # of how far the median paper's reviewers stand above the average pair
_SCORES_WRITTEN = 500  # per paper


@dataclass(frozen=True, slots=True)
class Review:
    paper: str
    reviewer: str
    score: float
    title: str
    name: str


@dataclass(frozen=True, slots=True)
class Conflict:
    paper: str
    reviewer: str
    reason: str


@dataclass(frozen=True, slots=True)
class WeakPaper:
    """`score` is the mean for its reviewers, without bids."""

    paper: str
    score: float
    reason: str


@dataclass(frozen=True)
class Plan(Tabular):
    """Who reviews what.

    Attributes:
        total: The sum of the reviews' scores, bids included.
        loads: How many papers each reviewer has.
        weak: Papers that are short of reviewers, or whose reviewers suit them poorly, worst first.
        without_texts: Reviewers of whom nothing is known.
        added: The (paper, reviewer) pairs that the previous assignment lacked.
        removed: Its pairs that are gone.
    """

    reviews: list[Review]
    alternates: list[Review]
    total: float
    loads: dict[str, int]
    conflicts: list[Conflict]
    weak: list[WeakPaper]
    without_texts: list[str]
    added: list[tuple[str, str]]
    removed: list[tuple[str, str]]
    _papers: list[str] = field(repr=False)
    _scores: Array = field(repr=False, compare=False)
    _forced: list[tuple[str, str]] = field(repr=False)
    _most: Sequence[int] = field(repr=False)

    def __iter__(self) -> Iterator[Review]:
        return iter(self.reviews)

    def save(self, path: StrPath) -> list[Path]:
        """Write the reviews, and any alternates beside them. JSON is openreview-matcher's."""
        path = Path(path).expanduser()
        files = {path: self.reviews}
        if self.alternates:
            files[path.with_suffix(f".alternates{path.suffix}")] = self.alternates
        for file, reviews in files.items():
            if path.suffix.lower() == ".json":
                self._write_json(file, reviews)
            else:
                write_table(file, map(asdict, reviews), Review.__slots__)
        return list(files)

    def save_report(self, folder: StrPath) -> None:
        """Write tables of what to check, and all of openreview-matcher's files."""
        folder = Path(folder).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        write_table(folder / "conflicts.csv", map(asdict, self.conflicts), Conflict.__slots__)
        write_table(folder / "weak_papers.csv", map(asdict, self.weak), WeakPaper.__slots__)
        unknown = set(self.without_texts)
        write_table(
            folder / "reviewers.csv",
            (
                {"reviewer": id, "papers": load, "max_load": most, "has_texts": id not in unknown}
                for (id, load), most in zip(self.loads.items(), self._most, strict=True)
            ),
        )
        self._write_json(folder / "assignments.json", self.reviews)
        self._write_json(folder / "alternates.json", self.alternates)
        constraints = [(conflict.paper, conflict.reviewer, -1) for conflict in self.conflicts]
        _write_rows(folder / "constraints.csv", constraints + [(*p, 1) for p in self._forced])
        _write_rows(folder / "max_papers.csv", zip(self.loads, self._most, strict=True))
        _write_rows(folder / "scores.csv", self._best_scores())

    def _best_scores(self) -> Iterable[tuple[str, str, float]]:
        reviewers, assigned = list(self.loads), {(r.paper, r.reviewer): r for r in self.reviews}
        for paper, row in zip(self._papers, self._scores, strict=True):
            for place in np.sort(top_k(row, _SCORES_WRITTEN)).tolist():
                assigned.pop((paper, reviewers[place]), None)
                yield paper, reviewers[place], round(float(row[place]), 6)
        yield from ((review.paper, review.reviewer, review.score) for review in assigned.values())

    def _write_json(self, path: Path, reviews: list[Review]) -> None:
        by_paper: dict[str, list[dict[str, Any]]] = {paper: [] for paper in self._papers}
        for review in reviews:
            by_paper[review.paper].append(
                {"aggregate_score": review.score, "user": review.reviewer}
            )
        with replacing(path) as file:
            file.write(orjson.dumps(by_paper, option=orjson.OPT_INDENT_2))


def _write_rows(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    """CSV without a header."""
    text = csv_text(dict(zip("abc", row, strict=False)) for row in rows)
    with replacing(path) as file:
        file.write(text.partition("\n")[2].encode())


def make_plan(
    assignment: Assignment,
    papers: Roll,
    reviewers: Roll,
    scores: Array,
    suitability: Array,
    wanted: Sequence[int],
    most: Sequence[int],
    conflicts: dict[Pair, str],
    forced: list[Pair],
    previous: PairTable | None,
) -> Plan:
    paper_ids, reviewer_ids = ([party.id for party in roll.parties] for roll in (papers, reviewers))

    def ids(pairs: Iterable[Pair]) -> list[tuple[str, str]]:
        return [(paper_ids[i], reviewer_ids[j]) for i, j in pairs]

    def reviews(pairs: list[Pair]) -> list[Review]:
        return [
            Review(
                *names,
                round(float(scores[i, j]), 6),
                papers.parties[i].label,
                reviewers.parties[j].label,
            )
            for names, (i, j) in zip(ids(pairs), pairs, strict=True)
        ]

    pairs = np.array(assignment.pairs, int).reshape(-1, 2)
    loads = np.bincount(pairs[:, 1], minlength=len(reviewer_ids)).tolist()
    earlier = zip(previous.papers, previous.reviewers, strict=True) if previous else ()
    gone = [(p, r) for p, r in earlier if papers.find(p) is None or reviewers.find(r) is None]
    return Plan(
        reviews=reviews(assignment.pairs),
        alternates=reviews(assignment.alternates),
        total=assignment.total,
        loads=dict(zip(reviewer_ids, loads, strict=True)),
        conflicts=[Conflict(*ids([pair])[0], why) for pair, why in sorted(conflicts.items())],
        weak=_weak_papers(paper_ids, suitability, pairs, wanted),
        without_texts=[reviewer_ids[j] for j in np.flatnonzero(~suitability.any(axis=0))],
        added=ids(assignment.added),
        removed=ids(assignment.removed) + gone,
        _papers=paper_ids,
        _scores=scores,
        _forced=ids(forced),
        _most=most,
    )


def _weak_papers(
    ids: list[str], scores: Array, pairs: Array, wanted: Sequence[int]
) -> list[WeakPaper]:
    counts = np.bincount(pairs[:, 0], minlength=len(ids))
    means = np.bincount(pairs[:, 0], scores[tuple(pairs.T)], len(ids)) / np.maximum(counts, 1)
    average, median = float(scores.mean()), float(np.median(means))
    bar = min(average + _WEAK * (median - average), median - _WEAK / 2 * abs(median))
    weak = []
    for paper in np.argsort(means, kind="stable").tolist():
        if counts[paper] < wanted[paper]:
            reason = f"{counts[paper]} of {wanted[paper]} reviewers"
        elif wanted[paper] and not scores[paper].any():
            reason = "nothing to match it by"
        elif wanted[paper] and means[paper] < bar:
            reason = "low scores"
        else:
            continue
        weak.append(WeakPaper(ids[paper], round(float(means[paper]), 6), reason))
    return weak
