"""Categorising and review on 20 Newsgroups and Reuters-21578, against tf-idf and a linear SVM."""

import random
import re
import tempfile
from string import ascii_lowercase

import numpy as np
from common import arguments, full_text, records, row, timed
from scipy.sparse import vstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import eigentext as et

QUERIES = {
    "crude": "crude oil",
    "trade": "international trade",
    "interest": "interest rates",
    "ship": "shipping",
    "wheat": "wheat",
}
LOOKALIKES = dict(zip(ascii_lowercase, "ohecct9blix1nuaqgn5fnyvkv2", strict=True))


def tfidf():
    return TfidfVectorizer(sublinear_tf=True, stop_words="english")


def halves(documents):
    """Texts and labels to train on, then those to test on."""
    parts = [[d for d in documents if d["split"] == split] for split in ("train", "test")]
    return [
        column
        for part in parts
        for column in ([full_text(d) for d in part], [d["labels"] for d in part])
    ]


def news(data):
    train, labels, test, truth = halves(records(data / "20news"))
    return train, [own[0] for own in labels], test, [own[0] for own in truth]


def accuracy(predicted, truth):
    return float(np.mean([a == b for a, b in zip(predicted, truth, strict=True)]))


def few(data):
    train, labels, test, truth = news(data)
    space, peer = et.Space.train(train + test), tfidf().fit(train + test)
    peer_test, results = peer.transform(test), []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        places = [np.flatnonzero(np.array(labels) == label) for label in sorted(set(labels))]
        rows = np.concatenate([rng.choice(own, 10, replace=False) for own in places])
        texts, own = [train[i] for i in rows], [labels[i] for i in rows]
        ours = et.Categorizer(space).fit(texts, own).predict(test)
        theirs = LinearSVC().fit(peer.transform(texts), own).predict(peer_test)
        results.append([accuracy(ours, truth), accuracy(theirs, truth)])
    row("20news, 10 examples a class, mean of 10 draws", *np.mean(results, axis=0))
    row("  the worst draw", *np.min(results, axis=0))


def unseen(data):
    """Five groups have examples. Posts of the other fifteen should get no label."""
    train, labels, test, truth = news(data)
    space, labels, truth = et.Space.train(train + test), np.array(labels), np.array(truth)
    for count in (10, 200):
        results = []
        for seed in range(4):
            rng = np.random.default_rng(seed)
            groups = rng.choice(np.unique(labels), 5, replace=False)
            rows = np.concatenate(
                [rng.choice(np.flatnonzero(labels == g), count, False) for g in groups]
            )
            found, forced = (
                np.array(c.fit([train[i] for i in rows], labels[rows]).predict(test), object)
                for c in (et.Categorizer(space), et.Categorizer(space, min_similarity=0))
            )
            withheld = np.array([label is None for label in found])
            results.append(
                [withheld[~np.isin(truth, groups)].mean(), withheld[forced == truth].mean()]
            )
        others, lost = np.mean(results, axis=0)
        row(f"None of these, {count} examples a class: other subjects turned away", others, "")
        row("  right answers turned away", lost, "")


def both_ways(train, labels, test, peer_labels=None):
    """Seconds and predictions, from raw text, with only the training texts to learn from."""

    def ours():
        return et.Categorizer(et.Space.train(train)).fit(train, labels).predict(test)

    def theirs():
        words = tfidf()
        model = LinearSVC() if peer_labels is None else OneVsRestClassifier(LinearSVC())
        model.fit(words.fit_transform(train), labels if peer_labels is None else peer_labels)
        return model.predict(words.transform(test))

    return zip(timed(ours, 2), timed(theirs, 2), strict=True)


def many(data):
    train, labels, test, truth = news(data)
    seconds, predictions = both_ways(train, labels, test)
    row("20news, all labels, accuracy", *(accuracy(p, truth) for p in predictions))
    row("  seconds from text to labels", *seconds)
    categorizer = et.Categorizer(et.Space.train(train + test)).fit(train, labels)
    explained = list(zip(categorizer.explain(test), truth, strict=True))
    row("  space from all texts", float(np.mean([p.labels == [t] for p, t in explained])), "")
    chances, right = np.array(
        [(*p.confidences, p.labels == [t]) for p, t in explained if p.labels]
    ).T
    gaps = np.bincount((chances * 9.999).astype(int), chances - right)
    row("  expected calibration error", np.abs(gaps).sum() / len(right), "")


def topics(data):
    stories = records(data / "reuters")
    _, labels, _, truth = halves(stories)
    known = {t for own in labels for t in own} & {t for own in truth for t in own}
    stories = [{**s, "labels": own} for s in stories if (own := sorted(known & {*s["labels"]}))]
    train, labels, test, truth = halves(stories)
    binary = MultiLabelBinarizer().fit(labels)
    seconds, (ours, theirs) = both_ways(train, labels, test, binary.transform(labels))
    for average in ("micro", "macro"):
        scores = [
            f1_score(binary.transform(truth), found, average=average, zero_division=0)
            for found in (binary.transform(ours), theirs)
        ]
        row(f"Reuters ModApte, {len(known)} topics, {average}-F1", *scores)
    row("  seconds from text to labels", *seconds)


def flipped(data):
    train, labels, test, truth = news(data)
    space, names, rng = et.Space.train(train + test), sorted(set(labels)), random.Random(0)
    wrong = set(rng.sample(range(len(labels)), len(labels) // 5))
    noisy = [
        rng.choice([name for name in names if name != label]) if i in wrong else label
        for i, label in enumerate(labels)
    ]
    words = tfidf()
    peer_train, peer_test, ours = words.fit_transform(train), words.transform(test), {}
    for name, own in (("clean", labels), ("20% flipped", noisy)):
        ours[name] = accuracy(et.Categorizer(space).fit(train, own).predict(test), truth)
        theirs = LinearSVC().fit(peer_train, own).predict(peer_test)
        row(f"20news, {name}", ours[name], accuracy(theirs, truth))
        categorizer = et.Categorizer(space, refine=True).fit(train, own)
        row("  refined", refined := accuracy(categorizer.predict(test), truth), "")
    row("  share of the loss won back", (refined - ours[name]) / (ours["clean"] - ours[name]), "")
    dropped = {suspect.id for suspect in categorizer.dropped}
    row("  flips among those left out", len(dropped & wrong) / len(dropped), "")
    row("  flips that were left out", len(dropped & wrong) / len(wrong), "")


def corrupted(text, rate, rng):
    """Misread one letter as a look-alike or any other, lose it, or split the word there."""

    def misread(match):
        word = match[0]
        if rng.random() >= rate:
            return word
        place = rng.randrange(len(word))
        letter = word[place].lower()
        other = rng.choice(ascii_lowercase.replace(letter, ""))
        choices = [LOOKALIKES[letter], LOOKALIKES[letter], other, "", f" {letter}" if place else ""]
        return word[:place] + rng.choice(choices) + word[place + 1 :]

    return re.sub("[A-Za-z]+", misread, text)


def ocr(data):
    train, labels, test, truth = news(data)
    for rate in (0, 0.17, 0.33, 0.5, 0.67):
        rng = random.Random(0)
        seen, new = ([corrupted(text, rate, rng) for text in part] for part in (train, test))
        ours = et.Categorizer(et.Space.train(seen)).fit(seen, labels).predict(new)
        words = tfidf()
        theirs = LinearSVC().fit(words.fit_transform(seen), labels).predict(words.transform(new))
        row(
            f"20news, {rate:.0%} of words corrupted", accuracy(ours, truth), accuracy(theirs, truth)
        )


def peer_review(matrix, query, relevant):
    """Cormack and Grossman's continuous active learning, with the same batches as ours."""
    read, rng = [], np.random.default_rng(0)
    while relevant[read].sum() < 0.95 * relevant.sum():
        unread = np.setdiff1d(np.arange(len(relevant)), read)
        examples = vstack([query, matrix[[*read, *rng.choice(unread, 100)]]])
        model = LinearSVC().fit(examples, [True, *relevant[read], *[False] * 100])
        read += list(unread[np.argsort(-model.decision_function(matrix[unread]))[:10]])
    return len(read)


def review(data):
    stories = [s for s in records(data / "reuters") if s["split"] in ("train", "test")]
    words = tfidf()
    matrix = words.fit_transform(map(full_text, stories))
    with tempfile.TemporaryDirectory() as folder:
        plain = ({key: s[key] for key in ("_id", "title", "text")} for s in stories)
        docs = et.Collection.build(f"{folder}/stories.et", plain)
        for topic, query in QUERIES.items():
            truth = {s["_id"]: topic in s["labels"] for s in stories}
            current, read, found = et.Review.start(docs, topic, query), 0, 0
            while found < 0.95 * sum(truth.values()):
                decisions = {candidate.id: truth[candidate.id] for candidate in current.next(10)}
                current.decide_many(decisions, by="benchmark")
                read, found = read + len(decisions), found + sum(decisions.values())
            theirs = peer_review(matrix, words.transform([query]), np.array([*truth.values()]))
            name = f"Share read for 95% recall: {topic} ({np.mean([*truth.values()]):.1%} relevant)"
            row(name, read / len(stories), theirs / len(stories))
        row("  seconds to learn and serve the next", timed(current.next, 5)[0], "")


if __name__ == "__main__":
    given = arguments(__doc__, only="few,unseen,many,topics,flipped,ocr,review")
    row("Measure", "Eigentext", "tf-idf SVM")
    for part in given.only.split(","):
        globals()[part](given.data)
