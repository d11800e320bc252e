"""Ranking documents by concept, by keyword, or by both."""

import numpy as np

from eigentext.core.arrays import reciprocal, row_norms, unit_length
from eigentext.document import indexed_text
from eigentext.linalg.topk import top_k
from eigentext.search.options import SearchOptions
from eigentext.search.query import Query
from eigentext.search.results import Hit, Hits
from eigentext.space.space import ROUNDING
from eigentext.space.weighting import idf
from eigentext.store.store import Store
from eigentext.text.counting import count_terms


def search(store: Store, query: str | Query, options: SearchOptions) -> Hits:
    query = Query(query) if isinstance(query, str) else query
    with store.snapshot() as (catalogue, index):
        liked = catalogue.keys_of(query.like)
        texts = [indexed_text(*next(catalogue.texts(key, key + 1))[1:]) for key in liked]
        counts = count_terms(["\n".join([query.text, *texts])], index.space.settings)
        postings = [index.postings(term) for term in counts.terms]
        scores = np.zeros(len(index), np.float32)
        if options.mode != "concept":
            for rows, tf in postings:
                norm = 0.25 + 0.75 * index.lengths[rows] / index.lengths.mean()
                scores[rows] += idf(np.array(len(rows)), len(index)) * tf / (tf + 1.5 * norm)
            scores /= max(scores.max(initial=0), 1e-9)
        if options.mode != "keyword" and len(index):
            dims = index.space.usable_dims(options.dims)
            vector = unit_length(index.space.project(counts)[0, :dims])
            parts = [segment.vectors[:, :dims] for segment in index.segments]
            scores += np.concatenate(
                [part @ vector * reciprocal(row_norms(part)) for part in parts]
            )
        scores[~index.live | np.isin(index.keys, liked)] = 0
        best = np.maximum.reduceat(scores, index.first_passages)
        top = [i for i in top_k(best, options.n) if best[i] > ROUNDING]
        keys = index.keys[index.first_passages[top]].tolist()
        headings = catalogue.headings(keys)
    hits = [
        Hit(headings[k][0], float(best[i]), headings[k][1]) for i, k in zip(top, keys, strict=True)
    ]
    found = [len(rows) > 0 for rows, _ in postings]
    known = [word for word, is_known in zip(counts.words, found, strict=True) if is_known]
    return Hits(hits, [word for word in counts.words if word not in known], known)
