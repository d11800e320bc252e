"""Summaries against people's own words, by ROUGE-1 recall on stems, and how much they repeat.

CommonLit's sources are held against students' best summaries, and groups of Reuters stories on one
topic against their headlines, which the summarisers do not see.
"""

import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
from common import arguments, records, row
from sklearn.feature_extraction.text import TfidfVectorizer

import eigentext as et
from eigentext.text.analysis import Analysis
from eigentext.text.sentences import sentences

N, WORDS = 5, 100  # sentences asked for, and the words of them that are scored


def terms(text):
    return Counter(word.term for word in Analysis().words(text) if word.term)


def coverage(summary, references):
    """ROUGE-1 recall of the summary's first words, averaged over the references."""
    own = terms(" ".join(" ".join(summary).split()[:WORDS]))
    return np.mean([(own & other).total() / other.total() for other in references if other])


def repetition(summary):
    """The largest share of a sentence's terms that another has too."""
    sets = [set(terms(sentence)) for sentence in summary]
    return max(
        (len(a & b) / max(min(len(a), len(b)), 1) for a, b in combinations(sets, 2)), default=0
    )


def lexrank(texts):
    """Continuous LexRank over tf-idf."""
    pool = [sentence for text in texts for sentence in sentences(text)]
    vectors = TfidfVectorizer(stop_words="english").fit_transform(pool)
    links = (vectors @ vectors.T).toarray()
    links /= np.maximum(links.sum(axis=1, keepdims=True), 1e-9)
    rank = np.ones(len(pool))
    for _ in range(30):
        rank = 0.15 + 0.85 * rank @ links
    return [pool[place] for place in np.argsort(-rank)[:N]]


def lead(texts):
    return [
        sentence for text in texts[:N] for sentence in sentences(text)[: max(N // len(texts), 1)]
    ]


def compare(name, docs, cases):
    """A case is the ids to summarise and the reference texts."""
    for method, summarise in {
        "Eigentext": lambda ids: [
            s.text for s in sorted(et.summarize(docs, ids, N), key=lambda s: s.rank)
        ],
        "LexRank": lambda ids: lexrank([docs[id].text for id in ids]),
        "First sentences": lambda ids: lead([docs[id].text for id in ids]),
    }.items():
        made = [(summarise(ids), list(map(terms, references))) for ids, references in cases]
        covered = np.mean([coverage(*pair) for pair in made])
        row(name, len(cases), method, covered, np.mean([repetition(s) for s, _ in made]))


def reuters(data, folder):
    stories = [r for r in records(data / "reuters") if r["labels"] and len(r["text"]) > 500]
    docs = et.Collection.build(folder / "r", ({"id": r["_id"], "text": r["text"]} for r in stories))
    topics = {}
    for story in stories:
        topics.setdefault(story["labels"][0], []).append(story)
    groups = [own[start : start + 15] for own in topics.values() for start in (0, 15, 30)]
    cases = [([r["_id"] for r in g], [r["title"] for r in g]) for g in groups if len(g) == 15]
    compare("Reuters, 15 stories", docs, cases)


def commonlit(data, folder):
    sources, written = (
        records(data / "commonlit", "sources"),
        records(data / "commonlit", "summaries"),
    )
    docs = et.Collection.build(folder / "c", sources)
    cases = []
    for source in sources:
        own = sorted(
            (s for s in written if s["source"] == source["_id"]), key=lambda s: -s["content"]
        )
        cases.append(([source["_id"]], [summary["text"] for summary in own[:50]]))
    compare("CommonLit, one text", docs, cases)


if __name__ == "__main__":
    data = arguments(__doc__).data
    row("Set", "Cases", "Method", "ROUGE-1 recall", "Repetition")
    with tempfile.TemporaryDirectory() as scratch:
        reuters(data, Path(scratch))
        commonlit(data, Path(scratch))
