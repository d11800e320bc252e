"""Grading essays from graded ones, by Gaussian process regression on their likeness."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import lapack

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.core.parallel import slices, use_threads
from eigentext.core.records import Records
from eigentext.errors import InputError, plural, some_of, warn
from eigentext.grading.agreement import FEWEST_TO_TRUST, Agreement, agreement
from eigentext.grading.key_words import KeyWords
from eigentext.grading.likeness import NOISE, Likeness
from eigentext.grading.prose import Prose
from eigentext.grading.scale import Mark, Scale, shown
from eigentext.grading.screening import Flag, Screen
from eigentext.grading.texts import Texts, named, sentence
from eigentext.linalg.topk import top_k
from eigentext.space.space import Space

FEWEST_GRADED = 3
MOST_GRADED = 5000  # time grows with the cube of this, and marks have long stopped improving
_FEWEST_FOR_SLIP = 9
_NO_MARK = ("", "None", "nan", "<NA>")
_NEAREST = 3
_BLOCK = 1000
_MEAN_VARIANCE = 10  # wide, so that leaving an essay out also leaves it out of the mean
_MOST_STRETCH = 1.4


@dataclass(frozen=True, slots=True)
class Example:
    """A graded essay, with the teacher's mark."""

    id: str
    score: Mark


@dataclass(frozen=True, slots=True)
class Grade:
    """A mark and its evidence.

    Attributes:
        score: On the teacher's scale. It is held low if there are flags.
        unflagged: The mark that it would have if a person clears the flags.
        flags: Why a person should read it.
        nearest: The graded essays most like it.
    """

    id: str
    score: Mark
    unflagged: Mark
    flags: list[str]
    nearest: list[Example]
    reason: str


class Grader:
    """Marks essays as the teacher marked others on the same question.

    Args:
        sources: Texts that must not be copied, such as the question and the set reading.
        levels: The marks from lowest to highest, if they are neither numbers nor letters.
        hold_flagged: Keep the marks of flagged essays low.

    Attributes:
        agreement: After `fit`, how far the marks can be trusted.
    """

    agreement: Agreement

    def __init__(
        self,
        space: Space,
        *,
        sources: Texts = (),
        levels: Sequence[str] = (),
        hold_flagged: bool = True,
    ) -> None:
        self.space = space
        self._sources = named(sources, "source ")
        self._levels, self._hold_flagged = levels, hold_flagged

    def fit(self, texts: Texts, scores: Iterable[Mark] | Mapping[str, Mark]) -> Self:
        """Learn from graded essays: two lists, or two mappings from ids."""
        self._ids, self._texts, marks = _graded(texts, scores)
        self._scale, self._values = Scale.of(marks, self._levels)
        if self._scale.lowest == self._scale.highest:
            raise InputError("The graded essays all have one mark. Grade a better and a worse one.")
        self._check_for_slips()
        with use_threads(), progress.stage("Learning the marks"):
            essays = Prose(self._texts, self.space.settings)
            source_names, sources = self._sources
            self._screen = Screen(
                essays, Prose(sources, self.space.settings), [*self._ids, *source_names]
            )
            self._likeness = Likeness(self.space, essays)
            self._regress(self._likeness.among_the_set())
        self._essays, self._key_words = essays, KeyWords(essays, self._values)
        self._usual_words = int(np.median(essays.sizes))
        self.agreement = agreement(self._values, self._scale.rounded(self._held_out), self._scale)
        if not self._screen.has_topic:
            warn("The graded essays share no one topic, so no essay can be flagged as off it.")
        if len(marks) < FEWEST_TO_TRUST:
            warn(f"{len(marks)} graded essays are thin evidence. Grade {FEWEST_TO_TRUST} or more.")
        return self

    def predict(self, texts: Texts) -> Array:
        """A mark for each essay. A warning names those that are flagged."""
        grades = self.grade(texts)
        if flagged := [f"{grade.id} ({grade.flags[0]})" for grade in grades if grade.flags]:
            warn(f"A person should read {plural(len(flagged), 'essay')}: {some_of(flagged)}.")
        return np.array([grade.score for grade in grades], None if self._scale.levels else float)

    def grade(self, texts: Texts) -> Records[Grade]:
        """A mark for each essay, with its reason, its flags and the nearest graded essays."""
        self._check_fitted()
        ids, found = named(texts)
        # The graded essays themselves are not copies of the graded essays.
        return Records(self._grade(ids, found, found == self._texts) if found else [])

    def second_opinions(self) -> Records[Grade]:
        """Each graded essay as the others would have it marked."""
        self._check_fitted()
        return Records(self._grade(self._ids, self._texts, True))

    def _check_for_slips(self) -> None:
        """One mark typed as 44 for 4 would stretch the scale, and every mark with it."""
        *rest, top = np.argsort(self._values, kind="stable").tolist()
        lowest, second = self._values[rest[0]], self._values[rest[-1]]
        is_far = self._values[top] > 5 * second and second > lowest >= 0
        if is_far and len(rest) >= _FEWEST_FOR_SLIP and not self._scale.levels:
            raise InputError(
                f"The mark of {self._ids[top]}, {self._values[top]:g}, is far above the others "
                f"({lowest:g} to {second:g}). Correct it, or grade some essays in between."
            )

    def _check_fitted(self) -> None:
        if not hasattr(self, "agreement"):
            raise InputError("The grader has no graded essays yet. Call fit first.")

    def _grade(self, ids: list[str], found: list[str], are_graded: bool) -> list[Grade]:
        with use_threads(), progress.stage("Grading", len(found)) as advance:
            essays = self._essays if are_graded else Prose(found, self.space.settings)
            remarks = self._key_words.remarks(essays)
            flags = self._screen.flags(essays, ids, are_graded)
            traits = self._likeness.traits if are_graded else self._likeness.traits_of(essays)
            own = self._likeness.to_itself(self._likeness.traits)
            grades = []
            for rows in slices(len(found), _BLOCK):
                likeness = self._likeness.to_the_set(traits[rows])
                nearness = 2 * likeness - own  # the distance, but for a constant and sign
                if are_graded:
                    np.fill_diagonal(nearness[:, rows], -np.inf)
                raw = self._base + self._stretch * (likeness @ self._weights)
                values = self._held_out[rows] if are_graded else raw
                grades += self._explained(
                    ids[rows], values, remarks[rows], nearness, flags[rows], essays.sizes[rows]
                )
                advance(len(values))
        return grades

    def _regress(self, likeness: Array) -> None:
        likeness += _MEAN_VARIANCE
        likeness[np.diag_indices_from(likeness)] += NOISE
        factor, _ = lapack.dpotrf(likeness.T, lower=True, overwrite_a=True)
        inverse_factor, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
        mean = self._values.mean()
        self._weights = inverse_factor.T @ (inverse_factor @ (self._values - mean))
        precisions = np.einsum("ij,ij->j", inverse_factor, inverse_factor)
        held_out = self._values - self._weights / precisions - mean
        # Regression shies from both ends of the scale. Give the marks the teacher's spread.
        self._stretch = np.clip(self._values.std() / max(held_out.std(), 1e-9), 1, _MOST_STRETCH)
        self._base = mean + self._stretch * _MEAN_VARIANCE * self._weights.sum()
        self._held_out = mean + self._stretch * held_out

    def _held_low(self, values: Array, flags: list[list[Flag]]) -> Array:
        """Cap marks at the lowest third of the scale and the lowest quarter of graded essays.

        Where all flags are mild, the cap is the median mark.
        """
        lowest, span = self._scale.lowest, self._scale.highest - self._scale.lowest
        ceiling = min(np.quantile(self._values, 0.25, method="lower"), lowest + span / 3)
        median = np.quantile(self._values, 0.5, method="lower")
        are_mild = [all(flag.is_mild for flag in own) for own in flags]
        return self._scale.rounded(np.minimum(values, np.where(are_mild, median, ceiling)))

    def _explained(
        self,
        ids: list[str],
        values: Array,
        remarks: list[str],
        nearness: Array,
        flags: list[list[Flag]],
        sizes: Array,
    ) -> list[Grade]:
        scale = self._scale
        # Regression gives the mean to what is like nothing it has seen, such as two odd words.
        values = np.where(2 * sizes > self._essays.sizes.min(), values, scale.lowest)
        plain, held = scale.marks(scale.rounded(values)), scale.marks(self._held_low(values, flags))
        teacher = scale.marks(self._values)
        grades = []
        for row, id in enumerate(ids):
            places = top_k(nearness[row], min(_NEAREST, len(teacher) - 1))
            nearest = [Example(self._ids[place], teacher[place]) for place in places]
            reason = sentence(
                *(f"{flag.kind}: {flag.detail}" for flag in flags[row]),
                f"without that it would get {shown(plain[row])}"
                if flags[row] and self._hold_flagged and held[row] != plain[row]
                else "",
                f"{plural(int(sizes[row]), 'word')}, where {self._usual_words:,} is usual",
                remarks[row] if sizes[row] else "",
                "most like " + ", ".join(f"{near.id} ({shown(near.score)})" for near in nearest),
            )
            score = held[row] if flags[row] and self._hold_flagged else plain[row]
            kinds: list[str] = list(dict.fromkeys(flag.kind for flag in flags[row]))
            grades.append(Grade(id, score, plain[row], kinds, nearest, reason))
        return grades


def _graded(
    texts: Texts, scores: Iterable[Mark] | Mapping[str, Mark]
) -> tuple[list[str], list[str], list[Mark]]:
    ids, found = named(texts, "graded ")
    if isinstance(scores, Mapping):
        by_id = {str(id): mark for id, mark in scores.items()}
        if unmatched := sorted(set(ids) ^ set(by_id)):
            raise InputError(f"These lack either an essay or a mark: {some_of(unmatched)}.")
        scores = [by_id[id] for id in ids]
    marks = list(scores)
    if len(marks) != len(found):
        raise InputError(f"There are {plural(len(found), 'essay')} but {len(marks):,} marks.")
    if blank := [id for id, mark in zip(ids, marks, strict=True) if str(mark) in _NO_MARK]:
        raise InputError(f"These have no mark: {some_of(blank)}. Give fit the graded essays only.")
    if len(marks) < FEWEST_GRADED:
        raise InputError(
            f"Grading needs at least {FEWEST_GRADED} graded essays, and {FEWEST_TO_TRUST} to be "
            f"trusted, but has {len(marks)}."
        )
    if len(marks) > MOST_GRADED:
        warn(f"Learning from {MOST_GRADED:,} of the {len(marks):,} graded essays, which is plenty.")
        kept = np.sort(np.random.default_rng(0).permutation(len(marks))[:MOST_GRADED])
        return [ids[i] for i in kept], [found[i] for i in kept], [marks[i] for i in kept]
    return ids, found, marks
