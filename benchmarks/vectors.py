"""Random and positional indexing against the SVD, updating against retraining, and file formats.

python benchmarks/vectors.py DATA [--only speed,quality,words,updating,update-speed,files]
"""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from common import arguments, full_text, records, row, timed

import eigentext as et
from eigentext.core.arrays import unit_length
from eigentext.core.parallel import use_threads
from eigentext.space.settings import Settings
from eigentext.space.training import train_model
from eigentext.text.counting import count_terms

SETS = ["med", "cran", "cisi", "nfcorpus", "scifact"]
METHODS = {
    "lsi": {},
    "random": {"method": "random"},
    "random, 2 cycles": {"method": "random", "cycles": 2},
    "positional": {"method": "positional"},
    "positional, no order": {"method": "positional", "order": "none"},
}


@cache
def wikipedia(data):
    return [*map(full_text, records(data / "wikipedia", "part-*"))]


def speed(data):
    row("From counts, 300 dimensions", "Terms", "Seconds", "SVD's time over it")
    corpora = {"20news": [*map(full_text, records(data / "20news", "*"))]}
    methods = {
        "lsi": Settings(dims=300),
        "random, the same terms": Settings(dims=300, method="random", min_documents=2),
        "random, every term (its default)": Settings(dims=300, method="random"),
    }
    for name, texts in (corpora | {"wikipedia": wikipedia(data)}).items():
        best, terms = dict.fromkeys(methods, float("inf")), {}
        with use_threads():
            counts = count_terms(texts, Settings())
            for label, settings in [*methods.items()] * 5:  # in turns, so all meet the same noise
                seconds, (model, _) = timed(lambda c=counts, s=settings: train_model(c, s))
                best[label], terms[label] = min(best[label], seconds), len(model.terms)
        for label, seconds in best.items():
            row(f"{name}: {label}", f"{terms[label]:,}", seconds, f"{best['lsi'] / seconds:.1f}")


def ndcg(folder, space):
    with (
        tempfile.TemporaryDirectory() as scratch,
        et.Collection.build(Path(scratch) / "c", records(folder), space=space) as docs,
    ):
        judged = folder / "queries.jsonl", folder / "qrels.tsv"
        found = et.evaluate_search(docs, *judged, modes=["concept", "hybrid"], depth=10)
    return [each.ndcg for each in found]


def searching(data, trainers):
    row(f"Mean nDCG@10 over {', '.join(SETS)}", "Concept", "Hybrid")
    corpora = {name: [*map(full_text, records(data / name))] for name in SETS}
    for label, train in trainers.items():
        row(label, *np.mean([ndcg(data / name, train(corpora[name])) for name in SETS], axis=0))


def reimported(texts):
    return et.VectorStore.of_terms(et.Space.train(texts)).to_space()


def quality(data):
    trainers = {
        label: lambda texts, options=options: et.Space.train(texts, **options)
        for label, options in METHODS.items()
    }
    searching(data, trainers | {"lsi, exported and imported": reimported})


def words(data):
    row("Trained on wikipedia", "WordSim-353, Spearman")
    for label, options in METHODS.items():
        space = et.Space.train(wikipedia(data), min_documents=5, **options)
        row(label, et.evaluate_ratings(space, data / "wordsim353" / "pairs.tsv").score)


def in_parts(texts, parts, dims):
    first, *later = np.array_split(np.array(texts, object), parts)
    space = et.Space.train(first, dims=dims)
    for part in later:
        space = space.updated(part)
    return space


def updating(data):
    """The texts come in the order of their files, so topics can drift from part to part."""
    trainers = {
        "trained on all": lambda texts: et.Space.train(texts, dims=100),
        "trained on half": lambda texts: et.Space.train(texts[: len(texts) // 2], dims=100),
        "half, updated with the rest": lambda texts: in_parts(texts, 2, 100),
        "a tenth, updated 9 times": lambda texts: in_parts(texts, 10, 100),
    }
    searching(data, trainers)


def update_speed(data):
    from gensim.corpora import Dictionary
    from gensim.models import LsiModel, TfidfModel
    from gensim.parsing.preprocessing import STOPWORDS
    from gensim.utils import simple_preprocess

    texts = wikipedia(data)
    old, new = texts[:-5000], texts[-5000:]
    space = et.Space.train(old, dims=300)
    updating, updated = timed(lambda: space.updated(new), 2)
    retraining, whole = timed(lambda: et.Space.train(texts, dims=300))
    sample = [unit_length(each.encode(texts[::50])) for each in (updated, whole)]
    agreement = np.corrcoef(*((vectors @ vectors.T).ravel() for vectors in sample))[0, 1]

    def tokens(texts):
        return [[w for w in simple_preprocess(text) if w not in STOPWORDS] for text in texts]

    # An update's cost does not depend on how many texts came before, so gensim starts from fewer.
    earlier = tokens(old[::10])
    dictionary = Dictionary(earlier)
    dictionary.filter_extremes(no_below=2, no_above=1, keep_n=None)
    tfidf = TfidfModel(dictionary=dictionary)
    model = LsiModel(tfidf[[*map(dictionary.doc2bow, earlier)]], 300, dictionary)
    theirs, _ = timed(lambda: model.add_documents(tfidf[[*map(dictionary.doc2bow, tokens(new))]]))
    row("5,000 passages join 95,000", "Terms", "Seconds")
    row(f"update (its cosines correlate {agreement:.3f})", len(updated.model.terms), updating)
    row("retrain", len(whole.model.terms), retraining)
    row("gensim add_documents", len(dictionary), theirs)


def files(data):
    from gensim.models import KeyedVectors

    row("50,000 x 300, seconds", "Write", "gensim", "Read", "gensim")
    vectors = np.random.default_rng(0).normal(size=(50_000, 300)).astype(np.float32)
    store = et.VectorStore(map("word{}".format, range(len(vectors))), vectors)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "vectors"
        for format, binary in {"word2vec": False, "word2vec-binary": True}.items():
            write, _ = timed(lambda f=format: store.write(path, f))
            loading, theirs = timed(
                lambda b=binary: KeyedVectors.load_word2vec_format(path, binary=b)
            )
            saving, _ = timed(lambda t=theirs, b=binary: t.save_word2vec_format(path, binary=b))
            read, ours = timed(lambda: et.VectorStore.read(path), 2)
            assert (ours.vectors == vectors).all()
            row(format, write, saving, read, loading)


if __name__ == "__main__":
    args = arguments(__doc__, only="speed,quality,words,updating,update-speed,files")
    for part in args.only.split(","):
        globals()[part.replace("-", "_")](args.data)
