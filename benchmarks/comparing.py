"""Agreement with people's ratings of words and texts, and the coherence of shuffled text."""

import csv

import numpy as np
from common import arguments, full_text, records, row
from scipy.stats import pearsonr, spearmanr
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import eigentext as et
from eigentext.text.sentences import sentences

MEASURES = {
    "default": {},
    "terms": {"geometry": "terms"},
    "documents": {"geometry": "documents"},
    "documents, no first dimension": {"geometry": "documents", "drop_first": True},
}


def rated(path):
    with path.open() as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return [(first, second) for first, second, _ in rows], [float(score) for *_, score in rows]


def ours(space, pairs, **options):
    return [one.score for one in et.compare_pairs(space, pairs, **options)]


def lsa(texts, dims):
    weighting = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2, dtype=np.float32)
    return make_pipeline(weighting, TruncatedSVD(dims, random_state=0), Normalizer()).fit(texts)


def cosines(model, pairs):
    first, second = (model.transform(side) for side in zip(*pairs, strict=True))
    return (first * second).sum(axis=1)


def documents(data, wikipedia):
    texts = {one["_id"]: one["text"] for one in records(data / "lee", "documents")}
    background = [one["text"] for one in records(data / "lee", "background")]
    pairs, ratings = rated(data / "lee" / "pairs.tsv")
    pairs = [(texts[first], texts[second]) for first, second in pairs]
    row("lee, r, space from", *MEASURES, "scikit-learn")
    for name, own in (
        ("background", background),
        ("background + 50", [*background, *texts.values()]),
    ):
        space = et.Space.train(own)
        found = [ours(space, pairs, **options) for options in MEASURES.values()]
        found.append(cosines(lsa(own, 200), pairs))
        row(name, *(pearsonr(scores, ratings)[0] for scores in found))
    found = [ours(wikipedia, pairs, **options) for options in MEASURES.values()]
    row("Wikipedia", *(pearsonr(scores, ratings)[0] for scores in found), "")


def words(data, space, peer):
    pairs, ratings = rated(data / "wordsim353" / "pairs.tsv")
    items = records(data / "synonyms", "questions")
    found = [ours(space, pairs, **options) for options in MEASURES.values()]
    found += [cosines(peer, pairs)] if peer else []
    row("wordsim353, Spearman", *(spearmanr(scores, ratings)[0] for scores in found))
    sheets = [et.synonym_sheet(space, items, **options) for options in MEASURES.values()]
    right = [sum(one["correct"] for one in sheet.rows) for sheet in sheets]
    if peer:
        scores = [cosines(peer, [(one["word"], c) for c in one["choices"]]) for one in items]
        picks = zip(items, scores, strict=True)
        right.append(sum(s.any() and i["choices"][s.argmax()] == i["answer"] for i, s in picks))
    row(f"synonyms, right of {len(items)}", *right)


def shuffled(data, space):
    """How often a news story is more coherent than the same sentences in another order."""
    rng = np.random.default_rng(0)
    stories = [sentences(one["text"]) for one in records(data / "lee", "background")]
    stories = [story for story in stories if len(story) >= 5]
    orders = stories, map(rng.permutation, stories)
    texts = [["\n\n".join(story) for story in order] for order in orders]
    wins = []
    for options in MEASURES.values():
        real, mixed = ([one.score for one in et.coherence(space, own, **options)] for own in texts)
        wins.append(np.mean(np.greater(real, mixed)))
    row(f"coherence above shuffled, {len(stories)} stories", *wins)


if __name__ == "__main__":
    options = arguments(__doc__, wikipedia="", no_peer=False)
    needs_text = not (options.wikipedia and options.no_peer)
    passages = [*map(full_text, records(options.data / "wikipedia", "*"))] if needs_text else []
    space = et.Space.load(options.wikipedia) if options.wikipedia else et.Space.train(passages)
    documents(options.data, space)
    words(options.data, space, None if options.no_peer else lsa(passages, 300))
    shuffled(options.data, space)
