"""Entities, phrases and senses: their accuracy, what they do for a space, and what they cost."""

import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from common import arguments, full_text, lines, records, row, timed
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.preprocessing import normalize

import eigentext as et
from eigentext.text.counting import count_terms
from eigentext.text.units import kind_of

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
    if args.spacy:
        row(f"spacy={args.spacy}", *f1(et.find_entities(texts, spacy=args.spacy), truth))
        row("spaCy alone", *f1(by_spacy(texts, args.spacy), truth))


def by_spacy(texts, pipeline):
    import spacy

    kinds = {"PERSON": "person", "GPE": "location", "FAC": "location", **KINDS}
    return [
        [
            # The articles leave "the" out of names, and spaCy's training data keeps it.
            SimpleNamespace(
                start=e.start_char + 4 * e.text.lower().startswith("the "),
                end=e.end_char,
                kind=kinds[e.label_],
            )
            for e in parsed.ents
            if e.label_ in kinds
        ]
        for parsed in spacy.load(pipeline).pipe(texts)
    ]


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
    row("wikipedia", "terms", "MRR, all terms", "among words: tuned pairs", "others", "WordSim-353")
    for label, options in UNITS.items():
        space = et.Space.train(passages, **options)
        rated = et.evaluate_ratings(space, args.data / "wordsim353" / "pairs.tsv")
        mrrs = [et.evaluate_pairs(space, pairs).score, *np.mean(among_words(space, pairs), axis=0)]
        row(label, len(space.model.terms), *mrrs, rated.score)


def among_words(space, pairs):
    """Reciprocal ranks with only words as rivals, so that every space has nearly the same ones.

    The pairs are in two columns: those that weights were chosen on, and the others.
    """
    is_word = np.array([kind_of(term) == "word" for term in space.model.terms.strings])
    terms = normalize(space.term_vectors * space.term_scales)
    ranks = []
    for pair in pairs:
        first, second = normalize(space.encode(pair) * space.term_scales)
        is_rival = is_word & (terms @ first > first @ second - 1e-6)
        own = space.rows_of(count_terms(pair, space.settings).terms)
        is_rival[own[own >= 0]] = False
        ranks.append(1 / (1 + is_rival.sum()))
    return np.reshape(ranks, (-1, 2))


def searches(args):
    row("nDCG@10", *UNITS)
    for name in ("cran", "cisi", "nfcorpus", "scifact"):
        scores = []
        for options in UNITS.values():
            with tempfile.TemporaryDirectory() as folder:
                source = records(args.data / name)
                docs = et.Collection.build(Path(folder, "c.et"), source, **options)
                judged = args.data / name / "queries.jsonl", args.data / name / "qrels.tsv"
                scores.append(et.evaluate_search(docs, *judged, modes=["hybrid"], depth=10)[0].ndcg)
        row(name, *scores)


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
    args = arguments(__doc__, only="", spacy="", passages=100_000, repeats=1)
    for measure in (names, senses, people, words, searches, builds):
        if measure.__name__ in args.only.split(",") or not args.only:
            measure(args)
