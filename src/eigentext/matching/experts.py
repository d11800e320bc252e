"""Ranking people, departments or companies by the documents that bear their names."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.options import check_count
from eigentext.search.query import Query
from eigentext.search.results import Hit
from eigentext.store.fields import column
from eigentext.text.analysis import Text

_DEPTH = 1000


@dataclass(frozen=True)
class Expert:
    """One value of the field, such as an author.

    Attributes:
        score: From 0 to 1.
        documents: How many documents have this value in all.
        evidence: The best of them for the query.
    """

    name: str
    score: float
    documents: int
    evidence: list[Hit]


def experts(
    docs: Collection,
    query: Text | Query,
    by: str,
    n: int = 10,
    *,
    evidence: int = 3,
    **options: Any,
) -> list[Expert]:
    """The n values of the field `by` whose documents suit a query best."""
    check_count("n", n)
    check_count("evidence", evidence, least=0)
    hits = docs.search(query, n=_DEPTH, **options)
    with docs.store.snapshot() as (catalogue, index):
        field = column(catalogue, index, by)
        by_key = dict(zip(catalogue.keys_of([hit.id for hit in hits]), hits, strict=True))
    own: dict[int, list[Hit]] = {}
    for key, code in zip(field.keys.tolist(), field.codes.tolist(), strict=True):
        if key in by_key:
            own.setdefault(code, []).append(by_key[key])
    sizes, found = np.bincount(field.codes), []
    for code, best in own.items():
        best.sort(key=lambda hit: -hit.score)
        score = sum(hit.score / 2**rank for rank, hit in enumerate(best[:20], 1))
        found.append(Expert(str(field.values[code]), score, int(sizes[code]), best[:evidence]))
    return sorted(found, key=lambda expert: -expert.score)[:n]
