"""Clusters and the map: their agreement with 20 Newsgroups, and their speed on Wikipedia."""

import json
import tempfile
from functools import partial
from itertools import islice

import numpy as np
from common import arguments, full_text, lines, records, row, timed
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import eigentext as et


def fresh(job, docs, *more):
    """Time a job on a newly opened collection, so that nothing is cached."""
    return timed(lambda: job(et.Collection.open(docs.path), *more), 2)


def quality(data, folder):
    posts = records(data / "20news")
    truth = {post["_id"]: post["labels"][0] for post in posts}
    agreement = partial(normalized_mutual_info_score, [*truth.values()])
    docs = et.Collection.build(f"{folder}/news.et", posts)
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2)
    lsa = normalize(
        TruncatedSVD(100, random_state=0).fit_transform(tfidf.fit_transform(map(full_text, posts)))
    )
    seconds, found = fresh(partial(et.cluster, depth=1), docs, 20)
    peer_seconds, labels = timed(lambda: KMeans(20, n_init=10, random_state=0).fit_predict(lsa))
    row("20 clusters, NMI (k-means on LSA)", agreement([*found.labels.values()]), agreement(labels))
    row("  seconds", seconds, peer_seconds)
    found = et.cluster(docs)
    row(f"Number not given: {len(found.clusters)}, NMI", agreement([*found.labels.values()]), "")

    seconds, chart = fresh(et.document_map, docs)
    rows = {id: place for place, id in enumerate(truth)}
    peer_seconds, points = timed(
        lambda: TSNE(random_state=0).fit_transform(lsa[[*map(rows.get, chart.ids)]])
    )
    groups = np.array([truth[id] for id in chart.ids])
    shares = [
        (
            groups[NearestNeighbors(n_neighbors=10).fit(own).kneighbors()[1]] == groups[:, None]
        ).mean()
        for own in (np.column_stack([chart.x, chart.y]), points)
    ]
    row("Map of 5,000: ten nearest points in the same group (t-SNE on LSA)", *shares)
    row("  seconds", seconds, peer_seconds)


def small(data, folder):
    """Random draws of a few subjects. The peer is told how many, and we are not."""
    sets = {
        "posts": [(p["labels"][0], full_text(p)) for p in records(data / "20news")],
        "short answers": [
            (a["question"], a["text"]) for a in map(json.loads, lines(data / "mohler", "answers"))
        ],
    }
    rng = np.random.default_rng(0)
    for (name, labelled), size in zip(sets.items(), (70, 24), strict=True):
        subjects, found = {}, []
        for subject, text in labelled:
            subjects.setdefault(subject, []).append(text)
        pools = [texts for texts in subjects.values() if len(texts) >= size]
        for count in range(2, 13):
            drawn = [pools[i] for i in rng.permutation(len(pools))[:count]]
            texts = [pool[i] for pool in drawn for i in rng.permutation(len(pool))[:size]]
            with et.Collection.build(
                f"{folder}/{name}{count}", [{"text": t} for t in texts]
            ) as docs:
                ours = et.cluster(docs, depth=1)
            tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
            lsa = normalize(
                TruncatedSVD(min(100, len(texts) // 4), random_state=0).fit_transform(tfidf)
            )
            both = (
                [*ours.labels.values()],
                KMeans(count, n_init=10, random_state=0).fit_predict(lsa),
            )
            truth = np.repeat(range(count), size)
            found.append([*(adjusted_rand_score(truth, own) for own in both), len(ours.clusters)])
        means, picked = np.mean(found, axis=0).tolist(), [own[2] for own in found]
        row(f"2 to 12 subjects of {size} {name}, adjusted Rand index; picks {picked}", *means[:2])


def speed(data, folder):
    passages = [*map(json.loads, islice(lines(data / "wikipedia", "*"), 100_000))]
    et.cluster(et.Collection.build(f"{folder}/warm.et", passages[:3000]))
    for count in (25_000, 50_000, 100_000):
        built, docs = timed(partial(et.Collection.build, f"{folder}/{count}.et", passages[:count]))
        seconds, found = fresh(et.cluster, docs)
        row(
            f"Seconds for {count:,} passages, {len([*found.walk()])} clusters (the build)",
            seconds,
            built,
        )
    row("  concepts", fresh(et.concepts, docs)[0], "")
    row("  map", fresh(et.document_map, docs)[0], "")
    review = et.Review.start(docs, "music", "jazz music")
    row("  first document of a review", timed(review.next)[0], "")
    row("  each later one", timed(review.next, 3)[0], "")


if __name__ == "__main__":
    given = arguments(__doc__, only="quality,small,speed")
    row("Measure", "Eigentext", "Peer")
    with tempfile.TemporaryDirectory() as scratch:
        for part in given.only.split(","):
            globals()[part](given.data, scratch)
