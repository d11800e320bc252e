"""Finding a post's author among all who have several earlier posts in 20 Newsgroups.

    python benchmarks/experts.py DATA [--held-out] [--queries 1000] [--by organization]

The collection is the training posts, and the queries are test posts. Headers, quotations and
signatures are cut from both, or they would give the author away. --held-out takes its queries from
the training posts. The method is chosen that way.
"""

import re
import tempfile
from collections import Counter
from functools import partial
from itertools import chain

import numpy as np
from common import arguments, full_text, records, row, timed

import eigentext as et

DEPTH = 100  # names that each ranking gives
QUOTED = re.compile(r"^\s*\w{0,4}[>|:#}]|(writes|wrote|says|said):\s*$|^In article|\S@\S")


def own_words(text):
    """Without quotations, lines with an address, and what follows a rule or ends the post."""
    body = re.split(r"\n\s*(?:--\s*|[-_=*~+]{8,}.*)\n", text.strip())[0]
    kept = "\n".join(line for line in body.split("\n") if not QUOTED.search(line))
    paragraphs = re.split(r"\n\s*\n", kept.strip())
    return "\n\n".join(paragraphs[:-1] if body == text.strip() and paragraphs[1:] else paragraphs)


def posts_and_queries(args):
    posts = {"train": [], "test": []}
    for post in records(args.data / "20news"):
        name = (
            post["authors"][0] if args.by == "authors" and "authors" in post else post.get(args.by)
        )
        if name and len((text := own_words(post["text"])).split()) >= 20:
            posts[post["split"]].append(
                {"id": post["_id"], "text": text, "name": name, "subject": post.get("title", "")}
            )
    train, test = posts["train"], posts["test"]
    if args.held_out:  # ids rise with time within a group
        train.sort(key=lambda post: (post["id"].split("/")[1], int(post["id"].split("/")[2])))
        late = np.arange(len(train)) % 500 >= 350
        train, test = (
            [p for p, is_late in zip(train, late, strict=True) if is_late == side]
            for side in (0, 1)
        )
    sizes = Counter(post["name"] for post in train)
    train, test = ([post for post in part if sizes[post["name"]] >= 3] for part in (train, test))
    return train, [test[i] for i in np.random.default_rng(0).permutation(len(test))[: args.queries]]


def report(name, rankings, queries, people):
    """A name that is not given ranks in the middle of those left out."""
    rankings = [list(names[:DEPTH]) for names in rankings]
    ranks = np.array(
        [
            names.index(query["name"]) + 1 if query["name"] in names else (len(names) + people) / 2
            for names, query in zip(rankings, queries, strict=True)
        ]
    )
    row(name, f"{np.median(ranks):g}", float(np.mean(1 / ranks)))


def ours(docs, asked):
    for mode in ("hybrid", "keyword", "concept"):
        rank = partial(et.experts, docs, by="name", n=DEPTH, evidence=0, mode=mode)
        seconds, found = timed(lambda rank=rank: [[e.name for e in rank(text)] for text in asked])
        yield f"{mode}, {1000 * seconds / len(asked):.1f} ms a query", found


def peers(train, asked):
    """Each person's posts joined into one text, as in the Bellcore Advisor."""
    import bm25s
    import Stemmer
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    joined = {}
    for post in train:
        joined.setdefault(post["name"], []).append(post["text"])
    names, texts = np.array(list(joined)), ["\n".join(own) for own in joined.values()]
    quiet = {"show_progress": False}
    words = {"stemmer": Stemmer.Stemmer("english"), "return_ids": False, **quiet}
    bm25 = bm25s.BM25()
    bm25.index(bm25s.tokenize(texts, **words), **quiet)
    yield "bm25s", names[bm25.retrieve(bm25s.tokenize(asked, **words), k=len(names), **quiet)[0]]
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit(map(full_text, train))
    people, asked = tfidf.transform(texts), tfidf.transform(asked)
    yield "scikit-learn tf-idf", names[np.argsort(-(asked @ people.T).toarray())]
    svd = TruncatedSVD(300, random_state=0).fit(tfidf.transform(map(full_text, train)))
    scores = svd.transform(asked) @ normalize(svd.transform(people)).T
    yield "scikit-learn LSA", names[np.argsort(-scores)]


def main():
    args = arguments(__doc__, held_out=False, queries=1000, by="authors")
    train, queries = posts_and_queries(args)
    people = len({post["name"] for post in train})
    print(f"{len(train)} posts, {people} names, {len(queries)} queries")
    posts = [{name: post[name] for name in ("id", "text", "name")} for post in train]
    with tempfile.TemporaryDirectory() as folder, et.Collection.build(folder, posts) as docs:
        for part in ("text", "subject"):
            row(f"by the post's {part}", "median rank", "MRR")
            asked = [query[part] for query in queries]
            for name, rankings in chain(ours(docs, asked), peers(train, asked)):
                report(name, rankings, queries, people)


if __name__ == "__main__":
    main()
