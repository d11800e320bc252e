"""Query speed at 100,000 documents, and how well an ad hoc phrase stands in for an indexed one."""

import re
import tempfile
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from common import arguments, full_text, records, row, timed

import eigentext as et


def speed(docs, corpus):
    random = np.random.default_rng(0)
    chosen = [corpus[place] for place in random.choice(len(corpus), 256, replace=False)]
    vectors = docs.vectors()[1]
    scan = timed(lambda: [vectors @ vectors[place] for place in range(50)], 5)[0] / 50
    stemmer, peer = Stemmer.Stemmer("english"), bm25s.BM25()

    def tokens(texts):
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    peer.index(tokens(list(map(full_text, corpus))), show_progress=False)
    row("ms a query", "Eigentext", "Peer", "Peer / Eigentext")
    for words in (3, 10, 100):
        queries = [" ".join(record["text"].split()[20 : 20 + words]) for record in chosen]

        def each(search, queries=queries):
            return timed(lambda: [search(query) for query in queries], 3)[0] / len(queries)

        batch = timed(lambda queries=queries: docs.search_many(queries), 3)[0] / len(queries)
        keyword = each(lambda query: docs.search(query, mode="keyword"))
        theirs = each(lambda query: peer.retrieve(tokens([query]), k=10, show_progress=False))
        for label, own, other in (
            ("default, against a NumPy scan", each(docs.search), scan),
            ("batch, against a NumPy scan", batch, scan),
            ("keyword, against bm25s", keyword, theirs),
        ):
            row(f"{words} words: {label}", 1000 * own, 1000 * other, f"{other / own:.1f}x")


def phrase_agreement(docs, corpus, scratch):
    """Each phrase is also indexed, in a second collection, as one made-up word."""
    phrases = ["rare earth", "civil war", "prime minister", "black hole", "ice hockey"]
    phrases += ["roman empire", "operating system", "supreme court", "folk music", "solar system"]
    pattern = re.compile(rf"\b(?:{'|'.join(phrases)})s?\b", re.IGNORECASE)

    def marker(phrase):
        return "zz" + phrase.lower().removesuffix("s").replace(" ", "")

    marked = et.Collection.build(
        scratch / "marked.et",
        (
            {**record, "text": pattern.sub(lambda m: marker(m[0]), record["text"])}
            for record in corpus
        ),
    )

    def nearest(collection, query, phrase):
        found = [near.term for near in collection.terms(query, 14)]
        return set([term for term in found if term not in (*phrase.split(), marker(phrase))][:10])

    shared = [
        len(nearest(docs, et.Query.parse(f'"{p}"'), p) & nearest(marked, marker(p), p)) / 10
        for p in phrases
    ]
    row("Ten nearest terms shared by ad hoc and indexed phrases", f"{np.mean(shared):.0%}", shared)


with tempfile.TemporaryDirectory() as folder:
    corpus = records(arguments(__doc__).data / "wikipedia", "*")
    docs = et.Collection.build(Path(folder, "wikipedia.et"), corpus)
    speed(docs, corpus)
    phrase_agreement(docs, corpus, Path(folder))
