"""Other ways in which a collection writes a name, and the aliases that users confirm."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.options import check_count
from eigentext.core.parallel import use_threads
from eigentext.errors import InputError
from eigentext.explore.evidence import Evidence, evidence_among, spread
from eigentext.explore.lexicon import documents_in
from eigentext.explore.name_candidates import LEAST_LIKENESS, candidates
from eigentext.explore.name_forms import METHODS, likeness, parts_of
from eigentext.search import aliases as stored
from eigentext.search.aliases import spelled
from eigentext.search.passages import postings_of
from eigentext.store.index import Index

LONGEST_NAME = 200  # characters
# A variant is as likely as not at this likeness of form and this cosine. Each slope is in log odds.
_EVEN_FORM, _FORM_SLOPE = 0.75, 11
_EVEN_COSINE, _COSINE_SLOPE = 0.35, 5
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


def name_variants(docs: Collection, name: str, n: int = 10) -> list[Variant]:
    """The n likeliest other spellings of a name: drawn by their form, ranked in the space."""
    check_count("n", n)
    _check_name(name)
    group = aliases_of(docs, name)
    with docs.store.snapshot() as (catalogue, index), use_threads():
        if not index.live_passages:
            return []
        toward = _direction(index, postings_of(catalogue, index, name).rows)
        found = candidates(catalogue, index, name, toward)
        found |= {alias: postings_of(catalogue, index, alias).rows.tolist() for alias in group}
        ranked = {}
        for written, rows in sorted(found.items(), key=lambda item: -len(item[1])):
            form = likeness(name, written)
            if written in group or form.score >= LEAST_LIKENESS:
                cosine = (
                    float(toward @ _direction(index, np.array(rows, np.intp)))
                    if toward.any()
                    else None
                )
                score = 1.0 if written in group else _confidence(form.score, cosine)
                key = written.casefold()
                if key not in ranked or written in group:
                    ranked[key] = score, written, form.methods, cosine, rows
        ranked.pop(" ".join(name.casefold().split()), None)
        variants = []
        for score, written, methods, cosine, rows in sorted(ranked.values(), key=lambda v: -v[0])[
            :n
        ]:
            passages = np.array(rows, np.intp)
            everywhere = np.union1d(passages, postings_of(catalogue, index, written).rows)
            variants.append(
                Variant(
                    written,
                    score,
                    [method for method in METHODS if method in methods],
                    cosine,
                    documents_in(index, everywhere),
                    written in group,
                    evidence_among(catalogue, index, passages, toward, [written], 1),
                )
            )
    return variants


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


def _confidence(form: float, cosine: float | None) -> float:
    odds = _FORM_SLOPE * (form - _EVEN_FORM)
    odds += 0 if cosine is None else _COSINE_SLOPE * (cosine - _EVEN_COSINE)
    return 1 / (1 + math.exp(-odds))
