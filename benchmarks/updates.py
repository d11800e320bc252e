"""A collection that is added to: the cost of updates, and the gain from background text."""

import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
from common import arguments, full_text, records, row, timed
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

import eigentext as et

DAYS = 365


def fold_in(space, texts):
    weigh = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english", dtype=np.float32)
    # How well the peer's solver converges has no bearing on the time of its transform.
    peer = make_pipeline(weigh, TruncatedSVD(space.dims, n_iter=0)).fit(texts[:50_000])
    new = texts[50_000:]
    own, other = timed(lambda: space.encode(new), 3)[0], timed(lambda: peer.transform(new), 2)[0]
    row("Folding in 50,000 texts, s; scikit-learn", own, other, f"{other / own:.1f}x faster")


def add_one(docs, corpus, build_time):
    times = [
        timed(lambda number=number: docs.add([{**corpus[number], "_id": f"new{number}"}]))[0]
        for number in range(100)
    ]
    mean = float(np.mean(times))
    row("Adding one to 100,000, mean s; the build", mean, build_time, f"{mean / build_time:.2%}")


def a_year(corpus, scratch):
    """Each day adds 100 documents, changes 10 and removes 10."""
    random, new = np.random.default_rng(0), iter(corpus)
    held = {record["_id"]: record for record in islice(new, 60_000)}
    lived = et.Collection.build(scratch / "lived.et", held.values())
    for day in range(DAYS):
        ids = list(held)
        chosen = [ids[place] for place in random.choice(len(ids), 20, replace=False)]
        changed = [{**held[id], "text": f"{held[id]['text']} Day {day}."} for id in chosen[:10]]
        arrivals = [*islice(new, 100), *changed]
        lived.add(arrivals)
        lived.remove(chosen[10:])
        held |= {record["_id"]: record for record in arrivals}
        for id in chosen[10:]:
            del held[id]
    fresh = et.Collection.build(scratch / "fresh.et", held.values())
    queries = [" ".join(record["text"].split()[20:26]) for record in corpus[::400]]

    def query_time(docs):
        return 1000 * timed(lambda: list(map(docs.search, queries)), 4)[0] / len(queries)

    def disk(docs):
        return sum(file.stat().st_size for file in docs.path.rglob("*")) / 1e6

    for label, measure in (("ms a query", query_time), ("MB on disk", disk)):
        own, other = measure(lived), measure(fresh)
        row(f"After {DAYS} days, {label}; a fresh build", own, other, f"{own / other:.2f}x")


def unchanged_folder(corpus, scratch):
    (folder := scratch / "files").mkdir()
    for number, record in enumerate(corpus[:20_000]):
        (folder / f"{number}.txt").write_text(full_text(record), "utf-8")
    first, docs = timed(lambda: et.Collection.build(scratch / "files.et", folder))
    again = timed(lambda: docs.add(folder), 3)[0]
    row("20,000 unchanged files again, s; the first time", again, first, f"{again / first:.1%}")


def background(data, scratch):
    """A random tenth of a judged set is the collection, and the rest is the background."""
    row("Set", "hybrid alone", "with background", "concept alone", "with background")
    for name in ("med", "cran", "cisi", "nfcorpus"):
        corpus, scores = records(data / name), []
        grades = [line.split("\t") for line in (data / name / "qrels.tsv").read_text().splitlines()]
        queries = {query["_id"]: query["text"] for query in records(data / name, "queries")}
        for part in range(5):
            tenth = np.random.default_rng(0).permutation(len(corpus)) % 10 == part
            own = {record["_id"]: record for record in np.array(corpus)[tenth]}
            judgments = {}
            for query, id, grade in grades[1:]:
                if id in own and int(grade) > 0:
                    judgments.setdefault(query, {})[id] = int(grade)
            for hidden in (None, list(np.array(corpus)[~tenth])):
                docs = et.Collection.build(
                    tempfile.mkdtemp(dir=scratch), own.values(), background=hidden
                )
                modes = ("hybrid", "concept")
                results = et.evaluate_search(docs, queries, judgments, modes=modes, depth=10)
                scores.append([result.ndcg for result in results])
        row(name, *np.reshape(scores, (5, 2, 2)).mean(axis=0).T.ravel().tolist())


with tempfile.TemporaryDirectory() as temporary:
    asked, scratch = arguments(__doc__, quality_only=False), Path(temporary)
    background(asked.data, scratch)
    if not asked.quality_only:
        corpus = records(asked.data / "wikipedia", "*")
        build_time, docs = timed(lambda: et.Collection.build(scratch / "all.et", corpus))
        fold_in(docs.space, list(map(full_text, corpus)))
        add_one(docs, corpus, build_time)
        unchanged_folder(corpus, scratch)
        a_year(corpus, scratch)
