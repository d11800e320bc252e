"""Profiles, their thresholds, novelty, and the speed of filtering.

    python benchmarks/alerts.py DATA [--only profiles|thresholds|novelty|speed] [--held-out]

--held-out uses other Reuters topics, and training stories alone. Constants are chosen that way.
"""

import tempfile
from contextlib import contextmanager

import numpy as np
from common import arguments, full_text, records, row, timed
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, precision_recall_curve
from sklearn.preprocessing import normalize

import eigentext as et

TOPICS = {
    "crude": "crude oil",
    "trade": "international trade",
    "interest": "interest rates",
    "ship": "shipping",
    "money-fx": "foreign exchange",
    "acq": "mergers and acquisitions",
    **{name: name for name in ("grain", "wheat", "corn", "sugar", "coffee", "gold")},
}
OTHER_TOPICS = {
    "earn": "company earnings",
    "money-supply": "money supply",
    "gnp": "gross national product",
    "bop": "balance of payments",
    "cpi": "consumer prices",
    "nat-gas": "natural gas",
    "veg-oil": "vegetable oil",
    "jobs": "unemployment",
    "iron-steel": "iron and steel",
    **{name: name for name in ("oilseed", "soybean", "livestock", "cocoa", "copper", "reserves")},
}
NEAR_REPEAT = 0.5  # scikit-learn's tf-idf cosine


def reuters(args):
    """Training stories, later ones, and the topics' words."""
    stories = records(args.data / "reuters")
    train, test = ([s for s in stories if s.get("split") == part] for part in ("train", "test"))
    return (train[:6000], train[6000:], OTHER_TOPICS) if args.held_out else (train, test, TOPICS)


def newsgroups(args):
    posts = records(args.data / "20news")
    order = np.random.default_rng(0).permutation(len(posts))
    train, test = ([posts[i] for i in order if posts[i]["split"] == s] for s in ("train", "test"))
    groups = {post["labels"][0] for post in train} - {"misc.forsale"}
    words = {g: " ".join(w for w in g.split(".")[1:] if w != "misc") for g in sorted(groups)}
    return train, test, words


def on(topic, stories):
    return np.array([topic in story.get("labels", ()) for story in stories])


def first_ten(topic, stories):
    return [stories[i] for i in np.flatnonzero(on(topic, stories))[:10]]


def unlabelled(stories):
    return [{"id": s["_id"], "title": s.get("title", ""), "text": s["text"]} for s in stories]


@contextmanager
def collection(stories):
    with (
        tempfile.TemporaryDirectory() as folder,
        et.Collection.build(folder, unlabelled(stories)) as docs,
    ):
        yield docs


def profiles(args):
    train, test, topics = reuters(args)
    training, texts = [*map(full_text, train)], [*map(full_text, test)]
    space = et.Space.train(training)
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2)
    svd = TruncatedSVD(300, random_state=0).fit(tfidf.fit_transform(training))

    def units(texts):
        return normalize(svd.transform(tfidf.transform(texts)))

    stream = units(texts)

    def ours(words, examples):
        return et.Profile(space, words, examples).score(texts)

    def peer(words, examples):
        parts = [units(part).sum(axis=0) for part in ([words] * bool(words), examples) if part]
        return stream @ normalize(parts).sum(axis=0)

    row("mean average precision", "words", "10 examples", "both")
    for name, score in (("Eigentext", ours), ("scikit-learn LSA", peer)):
        found = []
        for topic, words in topics.items():
            examples = [*map(full_text, first_ten(topic, train))]
            parts = (words, []), (None, examples), (words, examples)
            found.append([average_precision_score(on(topic, test), score(*p)) for p in parts])
        row(name, *np.mean(found, axis=0).tolist())


def thresholds(args):
    """The best threshold is picked for each profile with the test labels, so none can beat it."""
    row("profile", "precision", "recall", "F1", "F1 at 0.3", "F1 at the best threshold")
    for name, load in [("Reuters", reuters), ("20 Newsgroups", newsgroups)][: 2 - args.held_out]:
        train, test, topics = load(args)
        with collection(train) as docs:
            saved = et.Profiles(docs)
            saved.save_many(topics)
            alert_quality(f"{name}, words", saved, test)
            for topic in topics:
                saved.save(topic, like=[story["_id"] for story in first_ten(topic, train)])
            alert_quality(f"{name}, and 10 examples", saved, test)
            for topic, alerts in zip(topics, scores_and_alerts(saved, train)[1].T, strict=True):
                last = np.flatnonzero(alerts)[-30:]
                ids, is_on = np.array([train[i]["_id"] for i in last]), on(topic, train)[last]
                saved.save(topic, like=ids[is_on], unlike=ids[~is_on])
            alert_quality(f"{name}, and feedback on 30 alerts", saved, test)


def scores_and_alerts(saved, stories):
    sieve = saved.sieve()
    scores = sieve.scorer.scores(map(full_text, stories))
    return scores, scores >= sieve.thresholds


def alert_quality(name, saved, test):
    found = []
    for profile, scores, alerts in zip(
        saved, *(part.T for part in scores_and_alerts(saved, test)), strict=True
    ):
        truth = on(profile.name, test)
        right, (precisions, recalls, _) = (
            (alerts & truth).sum(),
            precision_recall_curve(truth, scores),
        )
        f1 = [
            2 * (own & truth).sum() / (own.sum() + truth.sum()) for own in (alerts, scores >= 0.3)
        ]
        best = np.max(2 * precisions * recalls / (precisions + recalls + 1e-12))
        found.append([right / max(alerts.sum(), 1), right / truth.sum(), *f1, best])
    row(name, *np.mean(found, axis=0).tolist())


def novelty(args):
    """A reader has opened the first 20 hits for a topic, and now gets 20 more."""
    train, test, topics = reuters(args)
    stories = train + test
    places = {story["_id"]: place for place, story in enumerate(stories)}
    rows = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(
        map(full_text, stories)
    )
    found = {"search, less what was opened": [], "search --novel": []}
    with collection(stories) as docs:
        for topic, words in topics.items():
            plain = docs.search(words, 40)
            et.History(docs, topic).record(hit.id for hit in plain[:20])
            lists = plain[20:], et.novel_search(docs, words, 20, user=topic)
            for results, hits in zip(found.values(), lists, strict=True):
                shown = [places[hit.id] for hit in [*plain[:20], *hits]]
                nearest = np.tril((rows[shown] @ rows[shown].T).toarray(), -1)[20:].max(axis=1)
                repeats = [(nearest >= limit).sum() for limit in (NEAR_REPEAT, 0.8)]
                results.append([*repeats, on(topic, stories)[shown[20:]].mean()])
    row("top 20", f"near-repeats (cosine {NEAR_REPEAT})", "(cosine 0.8)", "precision")
    for name, results in found.items():
        row(name, *np.mean(results, axis=0).tolist())


def speed(args):
    for load in (reuters, newsgroups):
        print(load.__name__)
        filtering_times(*load(args)[:2])


def ids_of(matches):
    """Takes each match in turn, as a program that prints or forwards them does."""
    return [match.id for match in matches]


def filtering_times(train, test):
    """Each profile is the title of a training text. The stream is all the texts."""
    stream = unlabelled(train + test)
    texts = [*map(full_text, stream)]
    with collection(train) as docs:
        saved = et.Profiles(docs)
        titled = [story for story in train if story.get("title")]
        chosen = [titled[i] for i in np.random.default_rng(0).permutation(len(titled))[:1000]]
        seconds, _ = timed(lambda: saved.save_many({s["_id"]: s["title"] for s in chosen}))
        row("saving and calibrating 1,000 profiles", f"{seconds:.2f} s")
        sieve, space = saved.sieve(), docs.space
        jobs = {
            "folding in": lambda: space.encode(texts),
            "matching": lambda: sieve.scorer.matches(texts, sieve.thresholds)[0],
            "Filter, with repeats": lambda: ids_of(et.Filter(saved, repeats=True).run(stream)),
            "Filter": lambda: ids_of(et.Filter(saved).run(stream)),
            "Filter, keeping every Match": lambda: list(et.Filter(saved).run(stream)),
        }
        runs = [[timed(job) for job in jobs.values()] for _ in range(5)]
    times = np.min([[seconds for seconds, _ in run] for run in runs], axis=0).tolist()
    for name, seconds, (_, results) in zip(jobs, times, runs[0], strict=True):
        row(name, f"{seconds:.3f} s", f"{seconds / times[0]:.2f}x", f"{len(results):,} results")


if __name__ == "__main__":
    args = arguments(__doc__, only="", held_out=False)
    for part in (profiles, thresholds, novelty, speed):
        if args.only in ("", part.__name__):
            part(args)
