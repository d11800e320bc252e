"""Search quality on seven judged collections, beside stemmed BM25."""

import tempfile
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from common import arguments, full_text, records, row
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import eigentext as et
from eigentext.evaluate.judged import judged_for
from eigentext.evaluate.retrieval import ndcg_by_query
from eigentext.evaluate.trials import Bench, SearchGoal
from eigentext.search.constants import Constants

SETS = ("adi", "med", "cran", "cisi", "npl", "nfcorpus", "scifact")
RANGES = {
    "k1": (0.9, 1.2, 1.5, 2.0),
    "b": (0.5, 0.75, 0.9, 1.0),
    "pivot": (0, 20, 50, 100),
    "balance": (0.15, 0.25, 0.35, 0.5),
    "feedback": (0, 0.75, 1.5, 3),
    "focus": (0.05, 0.1, 0.2),
    "smoothing": (0, 0.15, 0.3, 0.45),
    "neighbors": (3, 5, 10),
}


def bm25_ndcg(corpus, judged):
    def tokens(texts):
        stop, stemmer = list(ENGLISH_STOP_WORDS), Stemmer.Stemmer("english")
        return bm25s.tokenize(texts, stopwords=stop, stemmer=stemmer, show_progress=False)

    model = bm25s.BM25(k1=1.5, b=0.75)
    model.index(tokens([full_text(record) for record in corpus]), show_progress=False)
    found, _ = model.retrieve(tokens(list(judged.queries.values())), k=10, show_progress=False)
    run = {
        name: [(corpus[number]["_id"], 0.0) for number in numbers]
        for name, numbers in zip(judged.queries, found, strict=True)
    }
    return np.mean(ndcg_by_query(judged.grades, run))


def leave_one_out(collections, draws):
    """Score each set with the random constants that did best on the other six."""
    random = np.random.default_rng(0)
    candidates = [
        Constants(**{name: random.choice(values).item() for name, values in RANGES.items()})
        for _ in range(draws)
    ]
    scores = []
    for docs, judged in collections:
        scorer = Bench(docs, SearchGoal(judged), len(docs)).as_it_is(docs.store.index())
        scores.append([scorer(docs.space.dims, constants).mean() for constants in candidates])
    scores = np.array(scores)
    chosen = (scores.sum(axis=0) - scores).argmax(axis=1)
    return scores[np.arange(len(scores)), chosen].tolist()


def main(scratch):
    asked = arguments(__doc__, draws=0)
    table, collections, classic = {}, [], {}
    for name in SETS:
        corpus = records(asked.data / name)
        docs = et.Collection.build(scratch / name, corpus)
        queries = {query["_id"]: query["text"] for query in records(asked.data / name, "queries")}
        judged = judged_for(docs, queries, asked.data / name / "qrels.tsv")
        collections.append((docs, judged))
        table.setdefault("BM25 (bm25s)", []).append(float(bm25_ndcg(corpus, judged)))
        for result in et.evaluate_search(docs, *judged, depth=min(len(docs), 2000)):
            table.setdefault(result.mode, []).append(result.ndcg)
            classic.setdefault(name, []).extend([result.map, float(np.mean(result.curve[1:10]))])
    if asked.draws:
        table["hybrid, constants chosen on the other six"] = leave_one_out(collections, asked.draws)
    row("nDCG@10", *SETS, "mean")
    for system, scores in table.items():
        row(system, *scores, float(np.mean(scores)))
    modes = ("hybrid", "concept", "keyword")
    row("Set", *(f"{mode} {measure}" for mode in modes for measure in ("MAP", "9-point")))
    for name in SETS[:4]:
        row(name, *classic[name])


with tempfile.TemporaryDirectory() as folder:
    main(Path(folder))
