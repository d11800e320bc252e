"""How well each sentence follows from the one before (Foltz, Kintsch and Landauer's measure)."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from eigentext.core.arrays import offsets_of
from eigentext.core.excerpts import excerpt
from eigentext.core.records import Records
from eigentext.grading.comparing import Compared
from eigentext.grading.evidence import check_evidence
from eigentext.grading.texts import Texts, named, sentence
from eigentext.space.space import Space
from eigentext.text.sentences import sentences


@dataclass(frozen=True, slots=True)
class Link:
    """A sentence, numbered from 1, and how like the one before it it is."""

    number: int
    text: str
    score: float
    reason: str


@dataclass(frozen=True, slots=True)
class Coherence:
    """`score` is the mean of the links, or None for a text of fewer than two sentences."""

    id: str
    score: float | None
    sentences: list[Link]
    reason: str


def coherence(space: Space, texts: Texts, **options: Any) -> Records[Coherence]:
    """The coherence of each text. A sentence with no known word is stepped over.

    The keywords are those of `CompareOptions`.
    """
    ids, found = named(texts)
    check_evidence(space, found)
    split = [sentences(text, space.settings.language) for text in found]
    every, starts = list(chain(*split)), offsets_of([len(own) for own in split])
    links: list[list[Link]] = [[] for _ in ids]
    if every:
        compared = Compared(space, every, **options)
        rows = np.flatnonzero(compared.known)
        owners = starts.searchsorted(rows, side="right") - 1
        follows = np.flatnonzero(np.diff(owners) == 0)
        before, after = rows[follows], rows[follows + 1]
        scores = compared.meanings.pairs(before, after).tolist()
        for owner, previous, row, score in zip(owners[follows], before, after, scores, strict=True):
            shared = ", ".join(compared.shared(previous, row)[:5])
            reason = f"Carries on {shared}." if shared else "Repeats no word of the one before."
            links[owner].append(Link(int(row - starts[owner]) + 1, every[row], score, reason))
    return Records(_summed_up(id, own) for id, own in zip(ids, links, strict=True))


def _summed_up(id: str, links: list[Link]) -> Coherence:
    if not links:
        return Coherence(id, None, [], "It has fewer than two sentences with known words.")
    weakest = min(links, key=lambda link: link.score)
    reason = sentence(
        f"the weakest step ({weakest.score:.2f}) is to sentence {weakest.number}: "
        f"“{excerpt(weakest.text)}”"
    )
    return Coherence(id, float(np.mean([link.score for link in links])), links, reason)
