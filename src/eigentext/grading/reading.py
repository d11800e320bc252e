"""What to read next: Wolfe and others found that learners gain most at a middle distance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import unit_length
from eigentext.core.options import check_count, check_share
from eigentext.errors import InputError, some_of, warn
from eigentext.grading.evidence import check_evidence
from eigentext.grading.texts import Texts, named, sentence
from eigentext.linalg.topk import top_k
from eigentext.space.space import Space
from eigentext.text.counting import count_terms

Zone = Literal["too close", "in reach", "too far"]

TARGET = 0.55
_REACH = 0.4  # a text that scores this much is neither too close nor too far


@dataclass(frozen=True, slots=True)
class Reading:
    """A text for a learner. `score` is 1 at the target cosine, and 0 at cosines of 0 and 1."""

    learner: str
    id: str
    score: float
    cosine: float
    zone: Zone
    reason: str


def read_next(
    space: Space,
    learners: str | Texts,
    library: Texts | Collection,
    n: int = 5,
    *,
    target: float = TARGET,
) -> list[Reading]:
    """For each learner's writing, the n texts whose cosine with it is nearest `target`."""
    check_count("n", n)
    check_share("target", target)
    names, writings = named([learners] if isinstance(learners, str) else learners)
    check_evidence(space, writings)
    text_at: Callable[[int], str]
    if isinstance(library, Collection):
        ids, vectors = library.vectors()
        text_at = lambda row: library[ids[row]].text  # noqa: E731
        if space.model is not library.space.model:
            vectors = space.encode(map(text_at, range(len(ids))))
    else:
        ids, texts = named(library)
        vectors, text_at = space.encode(texts), texts.__getitem__
    if not ids:
        raise InputError("There are no texts to choose from.")
    vectors, readings, blank = unit_length(vectors), [], []
    for name, writing, own in zip(
        names, writings, unit_length(space.encode(writings)), strict=True
    ):
        if not own.any():
            blank.append(name)
            continue
        cosines = np.clip(vectors @ own, -1, 1)
        scores = np.minimum(cosines / target, (1 - cosines) / max(1 - target, 1e-6))
        for row in top_k(scores, n).tolist():
            score, cosine = float(np.clip(scores[row], 0, 1)), float(cosines[row])
            side: Zone = "too close" if cosine > target else "too far"
            zone: Zone = "in reach" if score >= _REACH else side
            reason = _explain(space, writing, text_at(row))
            readings.append(Reading(name, ids[row], score, cosine, zone, reason))
    if blank:
        warn(f"Nothing to go on for {some_of(blank)}: the space knows none of their words.")
    return readings


def _explain(space: Space, writing: str, text: str) -> str:
    counts = count_terms([writing, text], space.settings)
    written, offered = counts.matrix.to_dense()
    rows = space.rows_of(counts.terms)
    weights = np.log1p(offered) * np.where(rows < 0, 0, space.model.weights[rows])
    familiar, new = (
        ", ".join(counts.words[c] for c in top_k(weights * part, 4) if weights[c] * part[c] > 0)
        for part in (written > 0, written == 0)
    )
    return sentence(
        f"builds on {familiar}" if familiar else "has none of the learner's words",
        f"brings in {new}" if new else "brings in nothing new",
    )
