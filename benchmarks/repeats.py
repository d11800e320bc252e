"""How far planted copies and boilerplate distort a space, and what discounting them costs."""

from functools import partial

import numpy as np
from common import arguments, full_text, records, row, timed
from duplicates import changed

import eigentext as et
from eigentext.core.arrays import unit_length

SETS = ("med", "cran", "cisi")


def with_boilerplate(texts, blocks, rng):
    """Three texts in five get one of the blocks, at the start, in the middle or at the end."""
    for text in texts:
        words = text.split()
        if rng.random() < 0.6:
            place = rng.choice([0, len(words) // 2, len(words)])
            words.insert(place, blocks[rng.integers(len(blocks))])
        yield " ".join(words)


def with_copies(texts, rng):
    """Twenty texts are copied a hundred times each, with 3% of the words changed."""
    vocabulary = " ".join(texts[:200]).split()
    chosen = rng.choice([text for text in texts if len(text) > 500], 20, replace=False)
    return [*texts, *(changed(text, 0.03, rng, vocabulary) for text in chosen for _ in range(100))]


def ndcg(folder, ids, texts, **settings):
    """nDCG@10 by cosine alone. Texts beyond `ids` shape the space but are not ranked."""
    lsi = et.LSI(100, **settings)
    vectors = unit_length(lsi.fit_transform(texts)[: len(ids)])
    grades = {}
    for line in (folder / "qrels.tsv").read_text().splitlines()[1:]:
        query, id, grade = line.split("\t")
        grades.setdefault(query, {})[id] = int(grade)
    queries = [query for query in records(folder, "queries") if query["_id"] in grades]
    cosines = lsi.transform([query["text"] for query in queries]) @ vectors.T
    discounts, scores = 1 / np.log2(np.arange(2, 12)), []
    for query, own in zip(queries, cosines, strict=True):
        known = grades[query["_id"]]
        best = sorted(known.values(), reverse=True)[:10]
        found = [known.get(ids[place], 0) for place in np.argsort(-own)[:10]]
        scores.append(found @ discounts / (best @ discounts[: len(best)]))
    return float(np.mean(scores))


def distortion(data):
    # Blocks of 120 words in the manner of the set itself, which are the hardest to tell apart.
    row("Set", "Planted", "Kept", "Discounted")
    for name in SETS:
        rng, corpus = np.random.default_rng(0), records(data / name)
        blocks = [" ".join(r["text"].split()[:120]) for r in corpus if len(r["text"]) > 1000]
        foreign = [r["text"] for r in records(data / "lee", "background")][:40:10]
        ids, texts = [record["_id"] for record in corpus], list(map(full_text, corpus))
        for planted, spoilt in {
            "nothing": texts,
            "copies": with_copies(texts, rng),
            "boilerplate on other subjects": list(
                with_boilerplate(texts, [" ".join(text.split()[:120]) for text in foreign], rng)
            ),
            "boilerplate on the set's subject": list(with_boilerplate(texts, blocks[:40:10], rng)),
        }.items():
            kept = ndcg(data / name, ids, spoilt, discount_repeats=False)
            row(name, planted, kept, ndcg(data / name, ids, spoilt))


def cost(data, repeats):
    """Runs alternate, and the quickest of each kind counts."""
    texts = list(map(full_text, records(data / "wikipedia", "part-*")))
    blocks = [" ".join(r["text"].split()[:60]) for r in records(data / "lee", "background")[:4]]
    spoilt = list(with_boilerplate(texts, blocks, np.random.default_rng(0)))
    row("100,000 passages", "Kept, s", "Discounted, s", "Ratio")
    for name, own in (("as they are", texts), ("with boilerplate", spoilt)):
        jobs = [partial(et.LSI(discount_repeats=on).fit_transform, own) for on in (False, True)]
        kept, discounted = np.min([[timed(job)[0] for job in jobs] for _ in range(repeats)], axis=0)
        row(name, kept, discounted, discounted / kept)


if __name__ == "__main__":
    options = arguments(__doc__, only="", repeats=5)
    if options.only != "cost":
        distortion(options.data)
    if options.only != "distortion":
        cost(options.data, options.repeats)
