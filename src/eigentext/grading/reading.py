"""What to read next: Wolfe and others found that learners gain most at a middle distance."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import unit_length
from eigentext.core.options import check_count, check_share
from eigentext.core.records import Records
from eigentext.errors import InputError, some_of, warn
from eigentext.grading.comparing import Compared
from eigentext.grading.evidence import check_evidence
from eigentext.grading.texts import Texts, named, sentence
from eigentext.linalg.topk import top_k
from eigentext.space.space import Space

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
) -> Records[Reading]:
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
    vectors, chosen, blank = unit_length(vectors), [], []
    for learner, own in enumerate(unit_length(space.encode(writings))):
        if not own.any():
            blank.append(names[learner])
            continue
        cosines = np.clip(vectors @ own, -1, 1)
        scores = np.minimum(cosines / target, (1 - cosines) / max(1 - target, 1e-6))
        rows = top_k(scores, n).tolist()
        chosen += [(learner, r, float(scores[r].clip(0, 1)), float(cosines[r])) for r in rows]
    if blank:
        warn(f"Nothing to go on for {some_of(blank)}: the space knows none of their words.")
    places = {row: place for place, row in enumerate({one[1] for one in chosen}, len(writings))}
    compared = Compared(space, [*writings, *map(text_at, places)], geometry="keyword")
    readings = []
    for learner, row, score, cosine in chosen:
        side: Zone = "too close" if cosine > target else "too far"
        zone: Zone = "in reach" if score >= _REACH else side
        reason = _explain(compared, learner, places[row])
        readings.append(Reading(names[learner], ids[row], score, cosine, zone, reason))
    return Records(readings)


def _explain(compared: Compared, writing: int, text: int) -> str:
    written, offered = set(compared.columns[writing].tolist()), compared.key_columns(text)
    familiar, new = (
        ", ".join(compared.words[c] for c in islice(columns, 4))
        for columns in (
            filter(written.__contains__, offered),
            (c for c in offered if c not in written),
        )
    )
    return sentence(
        f"builds on {familiar}" if familiar else "has none of the learner's words",
        f"brings in {new}" if new else "brings in nothing new",
    )
