"""Short answers, against the points that a good one makes and the mistakes that a poor one does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.excerpts import excerpt
from eigentext.core.records import Records
from eigentext.errors import InputError, some_of, warn
from eigentext.grading.credit import credits
from eigentext.grading.evidence import check_evidence
from eigentext.grading.statements import Statement, compare_claims, knows_negation, read_statement
from eigentext.grading.texts import Texts, named, sentence
from eigentext.space.space import Space

Verdict = Literal["right", "probably right", "partly right", "misconception", "negated", "no match"]

LONGEST_ANSWER = 50_000  # characters
_COVERED = 0.6
_PARTLY = 0.35
_SURE = 0.75  # covered this far by the very words
_GIVEN_AWAY = 0.25  # the weight of a word that the question has, or that right and wrong share
_DENIED_SHARE = 0.3
_MOST_WHEN_WRONG = 0.3
_MOST_IN_DOUBT = 0.5
_WORTH_NAMING = 0.35


@dataclass(frozen=True, slots=True)
class Point:
    """Something that an answer may say.

    Attributes:
        text: One wording, or several of which any will do.
        hint: What to tell a learner who leaves it out or, for a misconception, who says it.
    """

    text: str | Sequence[str]
    hint: str = ""

    @property
    def wordings(self) -> list[str]:
        return [self.text] if isinstance(self.text, str) else list(self.text)


@dataclass(frozen=True, slots=True)
class Rubric:
    """The points that a full answer makes, the known misconceptions, and the question's words."""

    points: Sequence[Point | str]
    misconceptions: Sequence[Point | str] = ()
    question: str = ""

    @property
    def wordings(self) -> list[str]:
        points = [*_as_points(self.points), *_as_points(self.misconceptions)]
        return [text for point in points for text in point.wordings]


@dataclass(frozen=True, slots=True)
class Feedback:
    """What an answer got right and wrong.

    Attributes:
        score: From 0 to 1.
        verdict: "probably right" rests on related words, or on the same ones in another order.
        hint: The teacher's hint for the misconception, or else for the first missing point.
    """

    id: str
    score: float
    verdict: Verdict
    covered: list[str]
    missing: list[str]
    misconceptions: list[str]
    hint: str
    reason: str


def score_answers(
    space: Space,
    answers: Texts,
    references: str | Iterable[str] | Iterable[Sequence[str]],
    *,
    question: str = "",
) -> Array:
    """A score from 0 to 1 for each answer: how much of the nearest reference answer it gives.

    `references` holds the good answers to one question, or else a list of them for each answer.
    Words that the `question` gives away count for less.
    """
    _, texts = named(answers)
    given = [references] if isinstance(references, str) else list(references)
    if all(isinstance(reference, str) for reference in given):
        wordings = [tuple(map(str, given))] * len(texts)
    elif len(given) == len(texts):
        wordings = [tuple(Point(own).wordings) for own in given]
    else:
        raise InputError(f"There are {len(texts)} answers but {len(given)} lists of references.")
    groups: dict[tuple[str, ...], list[int]] = {}
    for row, own in enumerate(wordings):
        groups.setdefault(own, []).append(row)
    scores = np.zeros(len(texts))
    check_evidence(space, texts)
    for own, rows in groups.items():
        tutor = Tutor(space, Rubric([Point(own)], question=question))
        scores[rows] = [feedback.score for feedback in tutor.check([texts[row] for row in rows])]
    return scores


def check_answers(space: Space, answers: Texts, rubric: Rubric) -> Records[Feedback]:
    """Say of each answer which points it covers, what it misses or gets wrong, and give a hint."""
    ids, texts = named(answers)
    check_evidence(space, texts)
    return Records(Tutor(space, rubric).check(dict(zip(ids, texts, strict=True))))


class _Wording(NamedTuple):
    """One wording of a point. `rows` are its terms' places among all those of the rubric."""

    statement: Statement
    rows: Array
    weights: Array
    telling: Array  # whether each term is absent from the other side of the rubric
    rivals: set[str]  # the terms that only the other side has


class _Match(NamedTuple):
    coverage: float
    exact: float
    telling: float
    negated: bool
    order: float
    stand_ins: list[str]
    absent: list[str]
    doubt: str = ""  # why it is not made, although it has most of the words

    @property
    def score(self) -> float:
        """The root, because markers give most of the credit for the first part of an idea."""
        most = _MOST_WHEN_WRONG if self.negated else _MOST_IN_DOUBT if self.doubt else 1
        return float(min(self.coverage**0.5, most))

    @property
    def is_made(self) -> bool:
        return self.coverage >= _COVERED and not self.negated and not self.doubt


class Tutor:
    """A rubric made ready to check answers against."""

    def __init__(self, space: Space, rubric: Rubric) -> None:
        self._space = space
        self._points, self._errors = _as_points(rubric.points), _as_points(rubric.misconceptions)
        if not self._points:
            raise InputError("The rubric has no expected answer.")
        if not knows_negation(space.settings.language):
            warn(f"Negation is not detected in {space.settings.language}. Read the answers too.")
        good, bad = (
            [[self._read(text) for text in point.wordings] for point in points]
            for points in (self._points, self._errors)
        )
        if not all(own and all(statement.words for statement in own) for own in (*good, *bad)):
            raise InputError("An expected answer or a misconception has no words.")
        good_terms, bad_terms = (
            {term for own in side for statement in own for term in statement.terms}
            for side in (good, bad)
        )
        self._terms = sorted(good_terms | bad_terms)
        self._rows = {term: row for row, term in enumerate(self._terms)}
        self._asked = set(self._read(rubric.question).terms)
        self._good = [[self._wording(s, good_terms, bad_terms) for s in own] for own in good]
        self._bad = [[self._wording(s, bad_terms, good_terms) for s in own] for own in bad]

    def check(self, answers: Texts) -> list[Feedback]:
        ids, texts = named(answers)
        with progress.stage("Checking answers", len(texts)) as advance:
            statements = []
            for text in texts:
                statements.append(self._read(text))
                advance(1)
            terms = sorted({term for statement in statements for term in statement.terms})
            columns = {term: column for column, term in enumerate(terms)}
            credit = credits(self._space, self._terms, terms)
            return [
                self._feedback(id, answer, credit[:, [columns[term] for term in answer.terms]])
                for id, answer in zip(ids, statements, strict=True)
            ]

    def _read(self, text: str) -> Statement:
        if len(text) > LONGEST_ANSWER:
            raise InputError(
                f"“{excerpt(text)}” is over the {LONGEST_ANSWER:,} characters of a short answer."
            )
        return read_statement(text, self._space.settings)

    def _wording(self, statement: Statement, own: set[str], other: set[str]) -> _Wording:
        terms = statement.terms
        telling = np.array([term not in other for term in terms], bool)
        is_new = np.array([term not in self._asked for term in terms], bool)
        weights = np.where(telling & is_new, 1, _GIVEN_AWAY)
        rows = np.array([self._rows[term] for term in terms], int)
        return _Wording(statement, rows, weights / (weights.sum() or 1), telling, other - own)

    def _match(self, wording: _Wording, answer: Statement, credit: Array) -> _Match:
        expected = wording.statement
        opposed, restated = compare_claims(expected, answer, self._space.settings)
        negated = bool(opposed) and len(opposed) >= _DENIED_SHARE * len(expected.terms)
        if expected.reply and answer.reply and expected.reply != answer.reply:
            negated = True
        if not expected.terms or (expected.reply and len(expected.words) == 1):  # "No", "Both"
            share = float(np.mean([word in answer.words for word in expected.words]))
            if expected.reply:
                share = float(expected.reply == answer.reply)
            else:
                negated |= "not" in set(answer.words) - set(expected.words)
            return _Match(share, share, share, negated, 1, [], [])
        # The other side's word is a rival, however near: "soil" does not stand in for "sunlight".
        credit = credit[wording.rows] * [term not in wording.rivals for term in answer.terms]
        best = credit.max(axis=1, initial=0)
        stand_ins, absent, spellings = [], [], list(answer.terms.values())
        for row, (term, spelling) in enumerate(expected.terms.items()):
            if term in restated:
                best[row] = 1
            elif negated and term in opposed:
                best[row] = 0
            elif best[row] < _WORTH_NAMING:
                absent.append(spelling)
            elif best[row] < 1:
                stand_ins.append(f"“{spellings[credit[row].argmax()]}” for “{spelling}”")
        return _Match(
            coverage=min(float(wording.weights @ best), 1),
            exact=float(wording.weights @ (best == 1)),
            telling=float(best[wording.telling].mean()) if wording.telling.any() else -1,
            negated=negated,
            order=_order_agreement(expected, answer),
            stand_ins=stand_ins,
            absent=absent,
            doubt=_doubt(expected, answer, opposed),
        )

    def _feedback(self, id: str, answer: Statement, credit: Array) -> Feedback:
        good, bad = (
            [max((self._match(w, answer, credit) for w in own), key=_favour) for own in side]
            for side in (self._good, self._bad)
        )
        held = [row for row, match in enumerate(bad) if _is_held(match, good)]
        # A misconception in the very words of a point takes that point's place.
        is_displaced = any(bad[row].telling < 0 for row in held)
        made = [match.is_made and not (is_displaced and match.telling < 0) for match in good]
        errors = [self._errors[row] for row in held]
        missing = [point for point, is_made in zip(self._points, made, strict=True) if not is_made]
        score = float(np.mean([match.score for match in good]))
        verdict = _verdict(good, made, bool(errors))
        reason = sentence(
            "" if answer.words else "there is no answer",
            *(f"holds the misconception “{excerpt(error.wordings[0])}”" for error in errors),
            *(
                _explain(point, match, is_made)
                for point, match, is_made in zip(self._points, good, made, strict=True)
            ),
        )
        return Feedback(
            id=id,
            score=min(score, _MOST_WHEN_WRONG) if errors else score,
            verdict=verdict,
            covered=[
                p.wordings[0] for p, is_made in zip(self._points, made, strict=True) if is_made
            ],
            missing=[point.wordings[0] for point in missing],
            misconceptions=[error.wordings[0] for error in errors],
            hint=next((point.hint for point in (*errors, *missing) if point.hint), ""),
            reason=reason,
        )


def _as_points(points: Sequence[Point | str]) -> list[Point]:
    listed = [points] if isinstance(points, str) else points
    return [point if isinstance(point, Point) else Point(point) for point in listed]


def _favour(match: _Match) -> tuple[bool, bool, float]:
    """Among wordings, one that is made comes first, and then one that is denied."""
    return match.is_made, match.negated, match.coverage


def _is_held(error: _Match, points: list[_Match]) -> bool:
    if not error.is_made:
        return False
    if error.telling >= 0:
        return error.telling >= 0.5
    # It has no word of its own, so it differs from a point by negation or by order.
    return all(error.order > point.order or not point.is_made for point in points)


def _doubt(expected: Statement, answer: Statement, opposed: set[str]) -> str:
    if denied := [spelling for term, spelling in expected.terms.items() if term in opposed]:
        return f"denies part of it: {some_of(denied)}"
    wanted, given = ({t for t in one.terms if t.isdigit()} for one in (expected, answer))
    if wanted - given and given - wanted:
        return f"has {some_of(sorted(given - wanted))} for {some_of(sorted(wanted - given))}"
    return ""


def _order_agreement(expected: Statement, answer: Statement) -> float:
    """The share of pairs of shared terms that come in the same order."""
    places = {term: place for place, term in enumerate(answer.terms)}
    shared = [places[term] for term in expected.terms if term in places][:50]
    return float(np.mean([a < b for a, b in combinations(shared, 2)] or [True]))


def _verdict(points: list[_Match], made: list[bool], holds_error: bool) -> Verdict:
    if holds_error:
        return "misconception"
    if any(match.negated for match in points):
        return "negated"
    if all(made):
        # The same words in another order may be a passive, or may swap cause and effect.
        is_sure = all(match.exact >= _SURE and match.order >= 0.5 for match in points)
        return "right" if is_sure else "probably right"
    return "partly right" if any(match.coverage >= _PARTLY for match in points) else "no match"


def _explain(point: Point, match: _Match, is_made: bool) -> str:
    quoted = f"“{excerpt(point.wordings[0])}”"
    if match.negated:
        return f"says the opposite of {quoted}"
    if match.doubt and match.coverage >= _PARTLY:
        return f"is close to {quoted}, but {match.doubt}"
    if is_made:
        return f"covers {quoted}" + (
            f", with {some_of(match.stand_ins, 3)}" * bool(match.stand_ins)
        )
    if match.coverage < _PARTLY or not match.absent:
        return f"misses {quoted}"
    return f"covers part of {quoted}, but has nothing on {some_of(match.absent)}"
