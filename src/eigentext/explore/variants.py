"""Other ways in which a collection writes a name, and the aliases that users confirm."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.core.records import Records
from eigentext.errors import InputError
from eigentext.explore.evidence import Evidence, evidence_among, spread
from eigentext.explore.lexicon import documents_in
from eigentext.explore.name_candidates import candidates
from eigentext.explore.name_forms import METHODS, Likeness, likeness, parts_of
from eigentext.search import aliases as stored
from eigentext.search.aliases import spelled
from eigentext.search.passages import postings_of
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index

LONGEST_NAME = 200  # characters
_LEAST_FORM = 0.4
# The log odds of a variant: a logistic regression on variants planted in encyclopedia text.
_BIAS, _FORM, _COSINE = -24, 21, 8
_USUAL_COSINE = 0.5  # stands in where no document has the name as it was asked for
_MOST_AVERAGED = 500


@dataclass(frozen=True)
class Variant:
    """
    Attributes:
        score: The confidence that it is the same name, from 0 to 1. It is 1 once confirmed.
        methods: How the two differ.
        similarity: The cosine of their passages, or None if no document has the name as asked.
        documents: How many have the variant.
    """

    name: str
    score: float
    methods: list[str]
    similarity: float | None
    documents: int
    confirmed: bool
    evidence: list[Evidence]


class _Candidate(NamedTuple):
    name: str
    rows: Array
    form: Likeness
    cosine: float | None

    @property
    def confidence(self) -> float:
        cosine = _USUAL_COSINE if self.cosine is None else self.cosine
        odds = _BIAS + _FORM * self.form.score + _COSINE * cosine
        return 1 / (1 + math.exp(-odds))


def name_variants(docs: Collection, name: str, n: int = 10) -> Records[Variant]:
    """The n likeliest other spellings of a name: drawn by their form, ranked in the space."""
    check_count("n", n)
    _check_name(name)
    group = aliases_of(docs, name)
    with docs.store.snapshot() as (catalogue, index), use_threads():
        if not index.live_passages:
            return Records()
        toward = _direction(index, postings_of(catalogue, index, name).rows)
        found = _weighed(catalogue, index, name, toward, group)
        found.sort(key=lambda one: (one.name not in group, -one.confidence))
        return Records(
            Variant(
                one.name,
                1.0 if one.name in group else one.confidence,
                [method for method in METHODS if method in one.form.methods],
                one.cosine,
                documents_in(
                    index, np.union1d(one.rows, postings_of(catalogue, index, one.name).rows)
                ),
                one.name in group,
                evidence_among(catalogue, index, one.rows, toward, [one.name], 1),
            )
            for one in found[:n]
        )


def _weighed(
    catalogue: Catalogue, index: Index, name: str, toward: Vectors, group: list[str]
) -> list[_Candidate]:
    drawn = {alias: postings_of(catalogue, index, alias).rows.tolist() for alias in group}
    found = candidates(catalogue, index, name, toward)
    seen = {" ".join(name.casefold().split()), *map(str.casefold, group)}
    for written in sorted(found, key=lambda written: (written.isupper(), -len(found[written]))):
        if written.casefold() not in seen:
            seen.add(written.casefold())
            drawn[written] = found[written]
    weighed = []
    for written, passages in drawn.items():
        form, rows = likeness(name, written), np.array(passages, np.intp)
        if written in group or form.score >= _LEAST_FORM:
            cosine = min(float(toward @ _direction(index, rows)), 1.0) if toward.any() else None
            weighed.append(_Candidate(written, rows, form, cosine))
    return weighed


def aliases(docs: Collection) -> list[list[str]]:
    """The groups of names that have been confirmed to be one."""
    groups: list[list[str]] = docs.saved(stored.KIND).get(stored.NAME, [])
    return groups


def aliases_of(docs: Collection, name: str) -> list[str]:
    analysis = docs.space.settings
    key = spelled(name, analysis)
    for group in aliases(docs):
        if key in (keys := [spelled(alias, analysis) for alias in group]):
            return [alias for alias, other in zip(group, keys, strict=True) if other != key]
    return []


def confirm_aliases(docs: Collection, name: str, others: Iterable[str]) -> list[str]:
    """Record that these names are one, so that a search for any finds all. Returns the group."""
    names, analysis = (
        [name, *([others] if isinstance(others, str) else others)],
        docs.space.settings,
    )
    for each in names:
        _check_name(each)
        if not any(word.term for word in analysis.words(each)):
            raise InputError(f"{each!r} is only stop words, which a search ignores.")
    with docs.store.writing():
        joined = {spelled(each, analysis): " ".join(each.split()) for each in names}
        groups = []
        for group in aliases(docs):
            members = {spelled(alias, analysis): alias for alias in group}
            if members.keys() & joined.keys():
                joined = members | joined
            else:
                groups.append(group)
        if len(joined) < 2:
            raise InputError("Give two different names. A search ignores case and accents already.")
        docs.saved(stored.KIND)[stored.NAME] = [*groups, list(joined.values())]
    return list(joined.values())


def forget_alias(docs: Collection, name: str) -> None:
    """Take a name out of its group."""
    analysis = docs.space.settings
    with docs.store.writing():
        key, before = spelled(name, analysis), aliases(docs)
        after = [[alias for alias in group if spelled(alias, analysis) != key] for group in before]
        if after == before:
            raise InputError(f"{name!r} is not a confirmed alias.")
        docs.saved(stored.KIND)[stored.NAME] = [group for group in after if len(group) > 1]


def _check_name(name: str) -> None:
    if not isinstance(name, str) or len(name) > LONGEST_NAME:
        raise InputError(f"A name must be text of at most {LONGEST_NAME} characters.")
    if not any(character.isalpha() for part in parts_of(name) for character in part.text):
        raise InputError(f"{name!r} is not a name: it has no letters.")


def _direction(index: Index, rows: Array) -> Vectors:
    vectors = unit_length(index.vectors(spread(rows, _MOST_AVERAGED)))
    return unit_length(vectors.sum(axis=0))
