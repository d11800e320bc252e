import json

import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.errors import InputError

QUERIES = {f"q{i}": topic_word(i % 5, 20 + i) for i in range(20)}
JUDGMENTS = {f"q{i}": [str(id) for id in range(i % 5, 200, 5)] for i in range(20)}
PAIRS = [(topic_word(i % 5, i), topic_word(i % 5, i + 1)) for i in range(20)]


def test_measures_by_hand(build):
    docs = build(["ox ox", "ox hay hay", "cod", "net"])
    queries, judgments = (
        {"a": "ox", "b": "zeppelin", "c": "net"},
        {"a": {"1": 1, "2": 1}, "b": {"3": 1}},
    )
    with pytest.warns(et.EigentextWarning, match="the 2 of 3 queries"):
        (result,) = et.evaluate_search(docs, queries, judgments, modes=["keyword"])
    # One of a's two documents is at rank 2, and b, which finds nothing, counts as 0.
    assert (result.queries, result.mrr, result.map) == (2, 0.25, 0.125)
    assert (result.precision, result.recall, result.curve[5:7]) == (0.05, 0.25, [0.25, 0])


def test_judgments_that_do_not_fit_are_named(build):
    docs = build(["ox", "hay"])
    with pytest.raises(InputError, match="No query has a relevant"):
        et.evaluate_search(docs, {"a": "ox"}, {"b": ["0"]})
    with pytest.raises(InputError, match="none of the judged documents, such as d7"):
        et.evaluate_search(docs, {"a": "ox"}, {"a": ["d7"]})


def test_the_command_reports_draws_and_writes_runs(build, cli, tmp_path):
    docs = build(topical_texts(200), dims=5)
    (tmp_path / "q.jsonl").write_text(
        "\n".join(json.dumps({"_id": n, "text": t}) for n, t in QUERIES.items())
    )
    (tmp_path / "qrels").write_text(
        "".join(f"{n} 0 {id} 1\n" for n, ids in JUDGMENTS.items() for id in ids)
    )
    outcome = cli(
        "evaluate",
        "q.jsonl",
        "qrels",
        "--runs",
        "runs",
        "--chart",
        "c.html",
        "-c",
        docs.path,
        "--json",
    )
    maps = {record["mode"]: record["map"] for record in outcome.records}
    assert maps["concept"] > 0.95 > 0.5 > maps["keyword"]
    assert (tmp_path / "runs" / "hybrid.run").read_text().startswith("q0 Q0 ")
    assert "Interpolated precision" in (tmp_path / "c.html").read_text()


def test_a_space_is_scored_by_pairs_and_ratings(tmp_path):
    space = et.Space.train(["car auto", "car auto road", "fig plum", "fig plum road"], dims=2)
    score = et.evaluate_pairs(space, [("car", "auto"), ("car", "road"), ("car", "zeppelin")])
    assert (score.score, score.pairs, score.known) == (pytest.approx(0.5), 3, 2)
    (tmp_path / "rated.csv").write_text(
        "Word 1;Word 2;Human (mean)\ncar;auto;9\ncar;road;5\ncar;fig;1\n"
    )
    assert et.evaluate_ratings(space, tmp_path / "rated.csv").score == pytest.approx(1)


def test_tuning_finds_fewer_dimensions_and_applies_them(build, tmp_path):
    docs = build(topical_texts(200), dims=200)
    before = et.evaluate_search(docs, QUERIES, JUDGMENTS, modes=["hybrid"])[0].ndcg
    result = et.tune(docs, QUERIES, JUDGMENTS, apply=True)
    assert (result.applied, result.held_out) == (True, 10)
    assert result.after > result.before
    assert docs.space.dims == result.changes["dims"] < 200
    assert et.evaluate_search(docs, QUERIES, JUDGMENTS, modes=["hybrid"])[0].ndcg > before
    result.draw(tmp_path / "tuning.html")
    assert "Held-out" in (tmp_path / "tuning.html").read_text()


def test_tuning_by_pairs_on_a_sample_changes_nothing_unasked(build):
    docs = build(topical_texts(200), dims=150)
    result = et.tune(docs, pairs=PAIRS, sample=120)
    assert (result.measure, result.documents, result.applied, docs.space.dims) == (
        "MRR",
        120,
        False,
        150,
    )
    assert [trial.setting for trial in result.trials if trial.chosen][-1] == "dims"


def test_concept_search_of_med_beats_keywords_by_far(data, tmp_path):
    docs = et.Collection.build(tmp_path / "med.et", data / "med" / "corpus.jsonl.xz")
    files = data / "med" / "queries.jsonl", data / "med" / "qrels.tsv"
    concept, keyword = et.evaluate_search(docs, *files, modes=["concept", "keyword"])
    assert concept.map >= 0.68 > 0.58 > keyword.map
