"""Entities, phrases and senses: their accuracy, what they do for a space, and what they cost."""

import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from common import arguments, full_text, lines, records, row, timed
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.preprocessing import normalize

import eigentext as et

KINDS = {"PER": "person", "ORG": "organization", "LOC": "location"}
UNITS = {"plain": {}, "entities": {"entities": True}}
UNITS["entities, phrases"] = {"entities": True, "phrases": True}
UNITS["entities, phrases, senses"] = {"entities": True, "phrases": True, "senses": True}


def wikigold(data):
    """Each article's text, and its spans."""
    texts, spans = defaultdict(str), defaultdict(set)
    for sentence in records(data / "wikigold", "sentences"):
        doc, shift = sentence["doc"], len(texts[sentence["doc"]])
        texts[doc] += sentence["text"] + " "
        spans[doc] |= {
            (a + shift, b + shift, KINDS[kind])
            for a, b, kind in sentence["entities"]
            if kind in KINDS
        }
    return list(texts.values()), [spans[doc] for doc in texts]


def names(args):
    texts, truth = wikigold(args.data)
    row("wikigold", "precision", "recall", "F1")
    for label, part in {
        "all articles": slice(None),
        "even articles alone": slice(0, None, 2),
        "odd articles alone": slice(1, None, 2),
    }.items():
        row(label, *f1(et.find_entities(texts[part]), truth[part]))
    row("one article at a time", *f1([et.find_entities([text])[0] for text in texts], truth))


def f1(found, truth):
    spans = [{(e.start, e.end, e.kind) for e in entities} for entities in found]
    right = sum(len(ours & theirs) for ours, theirs in zip(spans, truth, strict=True))
    given, wanted = sum(map(len, spans)), sum(map(len, truth))
    return right / given, right / wanted, 2 * right / (given + wanted)


def senses(args):
    contexts = records(args.data / "senseval", "contexts")
    together = et.Space.train(context["text"] for context in contexts)
    row(
        "NMI", "senses", "own contexts", "all three words", "plain LSA", "senses found", "their NMI"
    )
    for word in ("line", "interest", "hard"):
        texts, truth = zip(
            *((c["text"], c["sense"]) for c in contexts if c["word"] == word), strict=True
        )
        count, own = len(set(truth)), et.Space.train(texts)
        ours = [nmi(truth, et.split_senses(s, word, texts, count)) for s in (own, together)]
        weighted = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
        vectors = normalize(TruncatedSVD(100, random_state=0).fit_transform(weighted))
        peer = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
        found = et.split_senses(own, word, texts)
        row(word, count, *ours, nmi(truth, peer), len(set(found)), nmi(truth, found))


def b_cubed(truth, labels):
    pairs = list(zip(truth, labels, strict=True))
    both, true_sizes, sizes = Counter(pairs), Counter(truth), Counter(labels)
    precision = np.mean([both[pair] / sizes[pair[1]] for pair in pairs])
    recall = np.mean([both[pair] / true_sizes[pair[0]] for pair in pairs])
    return precision, recall, 2 * precision * recall / (precision + recall)


def people(args):
    articles = records(args.data / "johnsmith", "documents")
    texts, truth = [a["text"] for a in articles], [a["person"] for a in articles]
    labels = et.split_senses(et.Space.train(texts), "John Smith", texts)
    row("johnsmith, B-cubed", "people", "precision", "recall", "F")
    row("ours", len(set(labels)), *b_cubed(truth, labels))
    weighted = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    linkage = AgglomerativeClustering(len(set(truth)), metric="cosine", linkage="average")
    labels = linkage.fit_predict(weighted.toarray()).tolist()
    row("tf-idf, told the number", len(set(labels)), *b_cubed(truth, labels))


def words(args):
    passages = [full_text(r) for r in records(args.data / "wikipedia", "*")[: args.passages]]
    listed = Path(__file__).with_name("related_pairs.txt").read_text().splitlines()
    pairs = [line.split(" | ") for line in listed if not line.startswith("#")]
    row("wikipedia", "terms", "related-pair MRR", "WordSim-353")
    for label, options in UNITS.items():
        space = et.Space.train(passages, **options)
        rated = et.evaluate_ratings(space, args.data / "wordsim353" / "pairs.tsv")
        row(label, len(space.model.terms), et.evaluate_pairs(space, pairs).score, rated.score)


def builds(args):
    with tempfile.TemporaryDirectory() as folder:
        source, warm = Path(folder, "all.jsonl"), Path(folder, "some.jsonl")
        for path, count in ((source, args.passages), (warm, 3000)):
            path.write_bytes(b"".join(islice(lines(args.data / "wikipedia", "*"), count)))

        def build(path, options):
            with tempfile.TemporaryDirectory(dir=folder) as place:
                return timed(lambda: et.Collection.build(Path(place, "c.et"), path, **options))[0]

        build(warm, UNITS["entities, phrases, senses"])  # compiles the kernels
        row("build", "seconds", "times the plain build")
        seconds = {}
        for label, options in UNITS.items():
            seconds[label] = min(build(source, options) for _ in range(args.repeats))
            row(label, seconds[label], seconds[label] / seconds["plain"])


if __name__ == "__main__":
    args = arguments(__doc__, only="", passages=100_000, repeats=1)
    for measure in (names, senses, people, words, builds):
        if measure.__name__ in args.only.split(",") or not args.only:
            measure(args)
