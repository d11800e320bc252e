"""The teacher's scale of marks: numbers, letters or named levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigentext.core.arrays import Array
from eigentext.errors import InputError, some_of
from eigentext.readers.numbers import number_readings

Mark = float | str

_LETTERS = ("F", "E", "D", "C", "B", "A")
_MOST_STEPS = 200  # a scale finer than this is taken to be continuous


@dataclass(frozen=True)
class Scale:
    """Marks run from `lowest` to `highest` in steps of `step`, which is 0 if any value will do.

    Marks that are names stand for their places in `levels`.
    """

    lowest: float
    highest: float
    step: float
    levels: tuple[str, ...] = ()

    @classmethod
    def of(cls, marks: Sequence[Mark], levels: Sequence[str] = ()) -> tuple[Self, Array]:
        """The scale that some marks are on, and each as a number.

        >>> Scale.of([2, 3.5, 5, 4])[0]
        Scale(lowest=2.0, highest=5.0, step=0.5, levels=())
        """
        numbers = [number_readings(mark) for mark in marks]
        if levels or not all(numbers):
            names = tuple(levels) or _letter_grades(marks)
            places = {_spelling(name): place for place, name in enumerate(names)}
            if odd := [mark for mark in marks if _spelling(mark) not in places]:
                raise _unreadable(odd, levels)
            values = np.array([places[_spelling(mark)] for mark in marks], float)
            return cls(float(values.min()), float(values.max()), 1, names), values
        values = np.array([next(iter(readings.values())) for readings in numbers])
        return cls(float(values.min()), float(values.max()), _step(values)), values

    def rounded(self, values: Array) -> Array:
        values = np.clip(values, self.lowest, self.highest)
        if not self.step:
            return values
        return np.round(self.lowest + np.round((values - self.lowest) / self.step) * self.step, 9)

    def marks(self, values: Array) -> list[Mark]:
        """Values on the scale, as the teacher would write them."""
        if self.levels:
            return [self.levels[int(value)] for value in values]
        whole = self.step and self.step % 1 == 0 and self.lowest % 1 == 0
        return list(map(int if whole else float, values))


def shown(mark: Mark) -> str:
    return mark if isinstance(mark, str) else f"{round(mark, 2):g}"


def _step(values: Array) -> float:
    hundredths = 100 * (values - values.min())
    if np.abs(hundredths - hundredths.round()).max() > 1e-3:
        return 0
    step = math.gcd(*map(int, hundredths.round()))
    # Marks of 4, 6 and 8 do not show that there is no 5, but 60, 70 and 85 do suggest fives.
    if step % 100 == 0 and step % 500:
        step = 100
    return step / 100 if step and hundredths.max() / step <= _MOST_STEPS else 0


def _spelling(mark: Mark) -> str:
    return "".join(shown(mark).upper().replace("−", "-").replace("–", "-").split())


def _letter_grades(marks: Sequence[Mark]) -> tuple[str, ...]:
    used = set(map(_spelling, marks))
    signs = ("-", "", "+") if any(mark[-1:] in ("+", "-") for mark in used) else ("",)
    letters = [letter for letter in _LETTERS if letter != "E" or used & {"E-", "E", "E+"}]
    graded = [letter + sign for letter in letters for sign in (signs if letter != "F" else ("",))]
    return (*graded, "A*") if "A*" in used else tuple(graded)


def _unreadable(odd: list[Mark], levels: Sequence[str]) -> InputError:
    if not levels:  # among numbers, name those that are not
        odd = [mark for mark in odd if not number_readings(mark)] or odd
    listed = some_of([repr(mark) for mark in dict.fromkeys(map(shown, odd))])
    if levels:
        return InputError(f"These marks are not among the levels {', '.join(levels)}: {listed}.")
    return InputError(
        f"Cannot place {listed} on a scale. Marks must all be numbers or all be letters from A "
        "to F. For other names, list them from lowest to highest as levels."
    )
