"""Which people, organisations or places are nearest a topic, a name or a document."""

from dataclasses import dataclass

import numpy as np

from eigentext.collection.collection import Collection
from eigentext.core.arrays import Vectors, unit_length
from eigentext.core.options import check_count
from eigentext.core.records import Records
from eigentext.errors import InputError, some_of
from eigentext.explore.evidence import Evidence, evidence_among
from eigentext.explore.lexicon import Term, commonest_terms, documents_in, entity_kinds, terms_near
from eigentext.search.concept import Concept
from eigentext.search.passages import entity_named
from eigentext.search.plan import Plan
from eigentext.search.query import Query
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index
from eigentext.text.units import text_of


@dataclass(frozen=True)
class NearEntity:
    """
    Attributes:
        score: The similarity, lowered for an entity that few passages mention.
        similarity: Its cosine with the query, or 0 without one.
        documents: How many mention it.
    """

    name: str
    kind: str
    score: float
    similarity: float
    documents: int
    evidence: list[Evidence]


@dataclass(frozen=True)
class Focus:
    """A query as the centre of an exploration.

    Attributes:
        entity: The term of the entity that it names, if it is just a name.
        concept: In the geometry of terms.
        toward: Its direction among passages.
    """

    text: str
    entity: str | None
    concept: Concept
    toward: Vectors

    @classmethod
    def of(cls, catalogue: Catalogue, index: Index, query: str | Query) -> "Focus":
        query = Query(query) if isinstance(query, str) else query
        plan, scales = Plan.of_query(catalogue, index, query), index.space.term_scales
        concept = plan.concept(scales)
        if not concept.directions.any():
            unknown = [clue.word for clue in plan.asked if not len(clue.postings.rows)]
            cause = f"Unknown: {some_of(unknown)}." if unknown else "It has no usable word."
            raise InputError(f"The collection knows nothing of this query. {cause}")
        toward = unit_length(plan.concept(np.ones_like(scales)).directions.sum(axis=0))
        text = query.wanted_text.strip()
        return cls(text or ", ".join(query.like), entity_named(index, text), concept, toward)

    def entities(self, index: Index, kinds: tuple[str, ...], n: int) -> list[Term]:
        """The n nearest, leaving out the one that the query names."""
        own = text_of(self.entity or "")
        found = terms_near(index, self.concept, kinds, n + 1)
        return [term for term in found if text_of(term.term) != own][:n]


def nearest_entities(
    docs: Collection,
    query: str | Query | None = None,
    n: int = 10,
    *,
    kind: str | None = None,
    evidence: int = 2,
) -> Records[NearEntity]:
    """The n entities nearest a query, each with up to `evidence` passages that show why.

    Without a query, those that most documents mention. The score is then that share.
    """
    check_count("n", n)
    check_count("evidence", evidence, least=0)
    with docs.store.snapshot() as (catalogue, index):
        kinds = entity_kinds(index, kind)
        focus = None if query is None else Focus.of(catalogue, index, query)
        return Records(
            NearEntity(
                term.name,
                term.kind,
                term.score,
                term.similarity,
                documents_in(index, term.rows),
                evidence_of(catalogue, index, focus, term, evidence),
            )
            for term in (focus.entities if focus else commonest_terms)(index, kinds, n)
        )


def evidence_of(
    catalogue: Catalogue, index: Index, focus: Focus | None, term: Term, n: int
) -> list[Evidence]:
    """Passages that have both names if the query is one, and else those nearest the query."""
    if focus is None:
        return evidence_among(catalogue, index, term.rows, term.vector, [term.name], n)
    both = np.intersect1d(term.rows, index.postings(focus.entity or "").rows)
    rows, names = (both, [term.name, focus.text]) if len(both) else (term.rows, [term.name])
    return evidence_among(catalogue, index, rows, focus.toward, names, n)
