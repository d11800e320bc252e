"""Multiple-choice synonym tests, such as the one from TOEFL that LSA is known for passing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentext.core.records import Records
from eigentext.errors import InputError, some_of
from eigentext.grading.comparing import Compared
from eigentext.grading.texts import sentence
from eigentext.space.space import Space


@dataclass(frozen=True, slots=True)
class SynonymItem:
    """A question of a synonym test. `answer` is the right choice, if that is known."""

    word: str
    choices: Sequence[str]
    answer: str = ""


@dataclass(frozen=True, slots=True)
class Choice:
    """The nearest choice. It is "", and counts as wrong, if the word or all choices are unknown."""

    word: str
    choice: str
    score: float
    answer: str
    correct: bool | None
    reason: str


def choose_synonyms(space: Space, items: Iterable[SynonymItem], **options: Any) -> Records[Choice]:
    """Answer each item. The keywords are those of `CompareOptions`."""
    items = list(items)
    for item in items:
        if isinstance(item.choices, str) or len(item.choices) < 2:
            raise InputError(f"The item {item.word!r} needs a list of two or more choices.")
        if item.answer and item.answer not in item.choices:
            raise InputError(f"The answer to {item.word!r}, {item.answer!r}, is not a choice.")
    if not items:
        return Records()
    words = [word for item in items for word in (item.word, *item.choices)]
    compared = Compared(space, words, **options)
    sizes = np.array([len(item.choices) + 1 for item in items])
    starts = sizes.cumsum() - sizes
    scores = compared.meanings.pairs(np.repeat(starts, sizes), np.arange(len(words))).tolist()
    choices = []
    for item, start, stop in zip(items, starts, starts + sizes, strict=True):
        known = [row for row in range(start + 1, stop) if compared.known[[start, row]].all()]
        ranked = sorted(known, key=lambda row: -scores[row])
        unknown = [words[row] for row in range(start, stop) if not compared.known[row]]
        choice, score = (words[ranked[0]], scores[ranked[0]]) if ranked else ("", 0.0)
        reason = sentence(
            "cosines: " * bool(ranked) + ", ".join(f"{words[r]} {scores[r]:.2f}" for r in ranked),
            f"unknown: {some_of(unknown)}" if unknown else "",
        )
        correct = choice == item.answer if item.answer else None
        choices.append(Choice(item.word, choice, score, item.answer, correct, reason))
    return Records(choices)
