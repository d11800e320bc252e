"""Planted near-duplicates, and the time to find duplicates, against datasketch's MinHash LSH."""

import re
import tempfile
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
from common import arguments, full_text, records, row, timed

import eigentext as et


def changed(text, share, rng, vocabulary):
    words = text.split()
    for place in rng.choice(len(words), round(share * len(words)), replace=False):
        words[place] = vocabulary[rng.integers(len(vocabulary))]
    return " ".join(words)


def planted(corpus, count, rng):
    """The corpus and copies with 5% of their words changed, shuffled; and the true pairs."""
    vocabulary = " ".join(record["text"] for record in corpus[:500]).split()
    long = [record for record in corpus if len(record["text"].split()) >= 20]
    copies, pairs = [], set()
    for place in rng.choice(len(long), count, replace=False):
        record = long[place]
        text = changed(record["text"], 0.05, rng, vocabulary)
        copies.append({**record, "_id": f"{record['_id']}+", "text": text})
        pairs.add((record["_id"], copies[-1]["_id"]))
    both = [*corpus, *copies]
    return [both[place] for place in rng.permutation(len(both))], pairs


def word_pairs(text):
    words = re.findall(r"\w+", text.lower())
    return {f"{a} {b}".encode() for a, b in pairwise(words)}


def ours(docs):
    groups = et.duplicates(docs)
    return {pair for group in groups for pair in combinations(sorted(group.ids), 2)}


def datasketch(corpus):
    """Word pairs, 128 hashes and our threshold as a Jaccard index. Candidates are checked."""
    from datasketch import MinHash, MinHashLSH

    index, seen, pairs = MinHashLSH(0.6, 128, weights=(0.1, 0.9)), {}, set()
    sketches = MinHash.generator(word_pairs(full_text(record)) for record in corpus)
    for record, sketch in zip(corpus, sketches, strict=True):
        near = [id for id in index.query(sketch) if seen[id].jaccard(sketch) >= 0.6]
        pairs |= {tuple(sorted((id, record["_id"]))) for id in near}
        index.insert(record["_id"], sketch)
        seen[record["_id"]] = sketch
    return pairs


def real_pairs(corpus, pairs):
    """The sets have near-duplicates of their own: pairs within 20% of words by edit distance."""
    from rapidfuzz.distance import Levenshtein

    words = {r["_id"]: re.findall(r"\w+", full_text(r).lower()) for r in corpus}
    return {(a, b) for a, b in pairs if Levenshtein.normalized_distance(words[a], words[b]) <= 0.2}


def accuracy(data, folder, space):
    row("Set", "Finder", "Recall", "Precision", "Precision, planted pairs only")
    for name in ("wikipedia", "scifact", "reuters", "20news"):
        rng = np.random.default_rng(0)
        corpus = records(data / name, "part-1" if name == "wikipedia" else "corpus")
        corpus = [corpus[place] for place in rng.permutation(len(corpus))[:5000]]
        corpus, truth = planted(corpus, 1000, rng)
        docs = et.Collection.build(folder / name, corpus, space=space)
        for finder, found in (("Eigentext", ours(docs)), ("datasketch", datasketch(corpus))):
            right = len(found & truth) + len(real_pairs(corpus, found - truth))
            hits = len(found & truth)
            row(name, finder, hits / len(truth), right / len(found), hits / len(found))


def speed(data, folder, peer_size):
    row("Documents", "Build, s", "Duplicates, s", "Boilerplate, s", "datasketch, s")
    everything = records(data / "wikipedia", "part-*")
    for size in (2000, 25_000, 50_000, 100_000):  # the first loads the kernels
        corpus, _ = planted(everything[: size - size // 20], size // 20, np.random.default_rng(0))
        build, docs = timed(lambda c=corpus: et.Collection.build(folder / str(len(c)), c))
        times = [
            timed(lambda job=job, d=docs: job(d))[0] for job in (et.duplicates, et.boilerplate)
        ]
        peer = timed(lambda c=corpus: datasketch(c))[0] if size == peer_size else ""
        row(size, build, *times, peer)


if __name__ == "__main__":
    options = arguments(__doc__, only="", peer_size=25_000)
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "speed":  # wording needs no space, so any will do
            accuracy(options.data, Path(scratch), et.Space.train(["any space"]))
        if options.only != "accuracy":
            speed(options.data, Path(scratch), options.peer_size)
