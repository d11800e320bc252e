"""The terms nearest a query in a space that has no collection, such as an imported one."""

import numpy as np

from eigentext.errors import InputError
from eigentext.search.clues import Bag, bags_of
from eigentext.search.plan import Plan
from eigentext.search.query import Leaf, Phrase, Query, leaves_of
from eigentext.search.terms import Terms
from eigentext.space.space import ROUNDING, Neighbor, Space
from eigentext.space.vector_store import VectorStore
from eigentext.store.index import Index
from eigentext.store.manifest import Manifest
from eigentext.text.counting import count_terms


def nearest_in_space(space: Space, query: Query, n: int, dims: int | None = None) -> Terms:
    """A name that analysis would change, such as New_York or Apple, is found as it is written."""
    if query.like or query.unlike:
        raise InputError("A space alone has no documents to be like or unlike.")
    manifest = Manifest("", (), 0, 0, "supplied", "none", None, {})
    index, terms = Index(manifest, space, [], np.zeros(0, np.int64)), VectorStore.of_terms(space)
    own: set[str] = set()

    def bag_for(leaf: Leaf) -> Bag:
        part = Query()
        part.expression = leaf
        if (text := part.wanted_text.strip()) in terms:
            own.add(text)
            row = terms.names.index(text)
            return Bag([], space.term_vectors[row] * space.model.weights[row])
        if isinstance(leaf, Phrase) and {"*", "?"} & set(text):
            raise InputError("Wildcards need a collection. Use -c in place of --space.")
        counts = count_terms([text], space.settings)
        own.update(terms.names[row] for row in space.rows_of(counts.terms) if row >= 0)
        return next(bags_of(index, counts))

    bags = {leaf: bag_for(leaf) for leaf in leaves_of(query.expression, True)}
    plan, kept = Plan(index, query.expression, bags), space.usable_dims(dims)
    concept = plan.concept(space.term_scales[:kept])
    if kept < space.dims:
        terms = VectorStore(terms.names, terms.vectors[:, :kept])
    matches = terms.search(concept.of_units, n, exclude=own)
    return Terms(
        (
            Neighbor(match.name, min(match.score, 1.0))
            for match in matches
            if match.score > ROUNDING
        ),
        [clue.word for clue in plan.asked if not clue.in_space],
    )
