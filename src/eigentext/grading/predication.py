"""Kintsch's predication: what a word means when it is said of something.

Of the predicate's neighbours, the few that also bear on the argument are added to the two. So
"shark" keeps its fins when said of a fish, and its ruthlessness when said of a lawyer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eigentext.core.arrays import Array, reciprocal, unit_length
from eigentext.core.options import check_count
from eigentext.core.records import Tabular
from eigentext.errors import InputError
from eigentext.grading.texts import sentence
from eigentext.linalg.topk import top_k
from eigentext.space.space import ROUNDING, Neighbor, Space
from eigentext.text.counting import count_terms

# Past these commonest terms, a large space is mostly names, which would crowd the neighbourhood.
_EVERYDAY_TERMS = 20_000


@dataclass(frozen=True, slots=True)
class Landmark:
    """A word's cosine with the predication, and with the plain sum of predicate and argument."""

    term: str
    score: float
    plain: float
    reason: str


@dataclass(frozen=True, slots=True)
class Predication(Tabular):
    """A word in its context.

    Attributes:
        features: The predicate's neighbours that were added, with their cosines to the argument.
        landmarks: The landmarks asked for, or else the terms nearest the result.
        vector: The result, of length 1, in the geometry of terms.
    """

    argument: str
    predicate: str
    features: list[Neighbor]
    landmarks: list[Landmark]
    vector: Array

    def __iter__(self) -> Iterator[Landmark]:
        return iter(self.landmarks)


def predication(
    space: Space,
    argument: str,
    predicate: str = "",
    *,
    landmarks: Sequence[str] = (),
    neighbors: int = 500,
    features: int = 5,
    n: int = 10,
) -> Predication:
    """The meaning of `predicate` as said of `argument`.

    Args:
        argument: What is spoken of. Or a sentence, whose last term is then the predicate.
        landmarks: Words to measure the result against. The default is its n nearest terms.
        neighbors: Kintsch's m: about 20 for a literal sentence and 500 for a metaphor.
        features: His k: how many of those are kept.
    """
    for name, count in (("neighbors", neighbors), ("features", features), ("n", n)):
        check_count(name, count)
    if not predicate:
        argument, predicate = _split(space, argument)
    texts = [argument, predicate, *landmarks]
    vectors = unit_length(space.encode(texts) * space.term_scales)
    if blank := [text for text, vector in zip(texts, vectors, strict=True) if not vector.any()]:
        raise InputError(f"The space has no vector for {', '.join(map(repr, blank))}.")
    terms = unit_length(space.term_vectors[:_EVERYDAY_TERMS] * space.term_scales)
    own = space.rows_of(count_terms(texts[:2], space.settings).terms)
    terms[own[(own >= 0) & (own < len(terms))]] = 0
    to_argument, to_predicate = vectors[:2] @ terms.T
    near = top_k(to_predicate, neighbors)
    activation = to_argument[near] * (to_predicate[near] > ROUNDING)
    kept = near[[place for place in top_k(activation, features) if activation[place] > ROUNDING]]
    plain = unit_length(vectors[0] + vectors[1])
    weights = to_argument[kept] * reciprocal(to_argument[kept].max(initial=0, keepdims=True))
    vector = unit_length(vectors[0] + vectors[1] + weights @ terms[kept])

    if landmarks:
        names, points = list(landmarks), vectors[2:]
    else:
        rows = [row for row in top_k(terms @ vector, n) if terms[row] @ vector > ROUNDING]
        names, points = [space.model.words[row] for row in rows], terms[rows]
    marks = [
        Landmark(name, score, before, sentence(f"context moves it by {score - before:+.2f}"))
        for name, score, before in zip(
            names, (points @ vector).tolist(), (points @ plain).tolist(), strict=True
        )
    ]
    added = [Neighbor(space.model.words[row], float(to_argument[row])) for row in kept]
    return Predication(argument, predicate, added, marks, vector)


def _split(space: Space, text: str) -> tuple[str, str]:
    words = [text[word.start : word.end] for word in space.settings.words(text) if word.term]
    if len(words) < 2:
        raise InputError(
            f"{text!r} needs two words that are not stop words, as in 'my lawyer is a shark'."
        )
    return " ".join(words[:-1]), words[-1]
