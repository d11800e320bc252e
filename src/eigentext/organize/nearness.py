"""How near a query the sentences or segments of stored documents are."""

import numpy as np

from eigentext.core.arrays import Array, unit_length
from eigentext.errors import InputError, some_of
from eigentext.search.constants import Constants
from eigentext.search.plan import Plan
from eigentext.search.query import Query
from eigentext.search.ranking import Ranked, Ranking
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index
from eigentext.text.counting import Counts


class Nearness:
    def __init__(self, catalogue: Catalogue, index: Index, query: str | Query) -> None:
        self._index = index
        asked = query if isinstance(query, Query) else Query(query)
        self.plan = plan = Plan.of_query(catalogue, index, asked)
        if not plan.examples and not any(c.in_space or len(c.postings.rows) for c in plan.clues):
            unknown = some_of([clue.word for clue in plan.asked]) or "it has only stop words"
            raise InputError(f"The collection has no word of the query: {unknown}.")
        self._concept = plan.concept(np.ones(index.space.dims, np.float32))

    def best_passages(self, keys: Array, count: int) -> Ranked:
        """The passages of some documents as a search ranks them."""
        allowed = np.isin(self._index.keys, keys)
        ranking = Ranking(self.plan, "hybrid", self._concept, Constants(), allowed)
        return ranking.best(count, lambda rows: rows)

    def of(self, counts: Counts) -> Array:
        """From 0 to 1 for each text: the mean of its cosine and its share of the query."""
        cosines = self._concept.of_units(unit_length(self._index.space.project(counts)))
        wanted = {clue.term: clue.weight for clue in self.plan.clues if len(clue.postings.rows)}
        total = sum(wanted.values()) or 1
        weights = np.array([wanted.get(term, 0) / total for term in counts.terms])
        shares = [shard.row_sums(weights[shard.columns]) for shard in counts.matrix.shards]
        scores: Array = (np.clip(cosines, 0, 1) + np.concatenate([np.zeros(0), *shares])) / 2
        return scores
