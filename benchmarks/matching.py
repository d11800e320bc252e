"""Affinities against reviewers' own ratings, and the speed of a large assignment.

python benchmarks/matching.py DATA [--only loss|speed] [--papers 5000] [--reviewers 3000]
"""

import csv
from itertools import islice

import numpy as np
from common import arguments, full_text, lines, records, row, timed
from orjson import loads
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import eigentext as et

PER_PAPER, MAX_LOAD, TEXTS_EACH = 3, 6, 5


def our_scores(papers, people, training):
    return et.affinity(et.Space.train(training), papers, people)


def peer_scores(papers, people, training, dims=300):
    """The cosine with the mean of a person's texts, in LSA or else in tf-idf."""
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2, dtype=np.float32)
    rows = tfidf.fit_transform(training)
    vectors = TruncatedSVD(dims, random_state=0).fit_transform(rows) if dims else rows.toarray()
    units, places = normalize(vectors), {text: place for place, text in enumerate(training)}
    means = [units[[places[text] for text in own]].sum(axis=0) for own in people]
    return units[[places[text] for text in papers]] @ normalize(means).T


def loss(args):
    folder = args.data / "reviewers"
    texts = {paper["_id"]: full_text(paper) for paper in records(folder, "papers")}
    reviewers = records(folder, "reviewers")
    with (folder / "ratings.tsv").open() as file:
        ratings = list(csv.DictReader(file, delimiter="\t"))
    rated = list(dict.fromkeys(rating["paper"] for rating in ratings))
    people = [[texts[id] for id in r["draws"][draw]] for draw in range(10) for r in reviewers]

    def losses(scores):
        """A row for each reviewer: their gaps put in the wrong order, and all their gaps."""
        for place, reviewer in enumerate(reviewers):
            own = [rating for rating in ratings if rating["reviewer"] == reviewer["_id"]]
            expertise = np.array([float(rating["expertise"]) for rating in own])
            draws = scores[
                [rated.index(rating["paper"]) for rating in own], place :: len(reviewers)
            ]
            gaps = (expertise[:, None] - expertise).clip(0)
            wrong = (1 - np.sign(draws[:, None] - draws).mean(axis=2)) / 2
            yield (gaps * wrong).sum(), gaps.sum()

    samples = np.random.default_rng(0).integers(len(reviewers), size=(2000, len(reviewers)))
    row("affinity", "loss", "95% interval over reviewers")
    for name, score in (
        ("Eigentext", our_scores),
        ("scikit-learn LSA, 300", peer_scores),
        ("scikit-learn LSA, 100", lambda *given: peer_scores(*given, dims=100)),
        ("scikit-learn tf-idf", lambda *given: peer_scores(*given, dims=None)),
    ):
        scores = score([texts[id] for id in rated], people, list(texts.values()))
        wrong, whole = np.array(list(losses(scores))).T
        low, high = np.quantile(wrong[samples].sum(1) / whole[samples].sum(1), [0.025, 0.975])
        row(name, float(wrong.sum() / whole.sum()), f"{low:.3f} to {high:.3f}")


def full_flow(scores):
    """OR-Tools with an arc for every pair. Returns the total."""
    height, width = scores.shape
    papers, people = np.divmod(np.arange(scores.size, dtype=np.int32), width)
    flow, sink = SimpleMinCostFlow(), height + width
    costs = np.rint(scores.ravel() * (-10_000 / scores.max())).astype(np.int64)
    arcs = flow.add_arcs_with_capacity_and_unit_cost(
        papers, people + height, np.ones_like(costs), costs
    )
    flow.add_arcs_with_capacity_and_unit_cost(
        np.arange(height, sink), [sink] * width, [MAX_LOAD] * width, [0] * width
    )
    flow.set_nodes_supplies([*range(height), sink], [PER_PAPER] * height + [-PER_PAPER * height])
    assert flow.solve() == flow.OPTIMAL
    return float(scores.ravel()[flow.flows(arcs) > 0].sum(dtype=float))


def speed(args):
    """Wikipedia passages are the papers. Each reviewer has five neighbouring ones."""
    count = args.papers + TEXTS_EACH * args.reviewers
    passages = [
        full_text(loads(line)) for line in islice(lines(args.data / "wikipedia", "*"), count)
    ]
    is_paper = np.random.default_rng(0).permutation(count) < args.papers
    papers, rest = ([passages[i] for i in np.flatnonzero(mask)] for mask in (is_paper, ~is_paper))
    people = [rest[i : i + TEXTS_EACH] for i in range(0, len(rest), TEXTS_EACH)]
    tables = (
        [{"id": f"p{i}", "text": text} for i, text in enumerate(papers)],
        [{"reviewer": f"r{i}", "text": text} for i, own in enumerate(people) for text in own],
    )
    ours, _ = timed(lambda: et.assign_reviewers(*tables, per_paper=PER_PAPER, max_load=MAX_LOAD), 2)
    scoring, scores = timed(lambda: peer_scores(papers, people, passages))
    solving, total = timed(lambda: full_flow(scores))
    our_solving, found = timed(lambda: et.assign(scores, PER_PAPER, MAX_LOAD))
    row("", "Eigentext", "scikit-learn and OR-Tools", "ratio")
    for name, own, peer in (
        ("from text", ours, scoring + solving),
        ("solving", our_solving, solving),
    ):
        row(name, f"{own:.1f} s", f"{peer:.1f} s", f"{peer / own:.1f}x")
    row("total, on the peer's scores", found.total, total, f"{found.total / total:.6f}")


if __name__ == "__main__":
    args = arguments(__doc__, only="", papers=5000, reviewers=3000)
    for part in (loss, speed):
        if args.only in ("", part.__name__):
            part(args)
