import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from corpora import topical_texts

import eigentext as et
from eigentext.readers.table_writing import write_table

pytest.importorskip("ortools")
TEXTS = topical_texts(60, topics=4)
PAPERS = [{"id": f"P{i}", "title": f"Paper {i}", "abstract": TEXTS[i]} for i in range(12)]
REVIEWERS = [{"reviewer": f"R{i % 8}", "text": TEXTS[i]} for i in range(16, 56)]


def pairs(reviews):
    return {(review.paper, review.reviewer) for review in reviews}


def rows(*pairs, column="value"):
    return [dict(zip(("paper", "reviewer", column), pair, strict=False)) for pair in pairs]


@pytest.fixture
def tables(cli):
    write_table("papers.csv", PAPERS)
    write_table("reviewers.csv", REVIEWERS)
    return "papers.csv", "reviewers.csv"


def test_affinity_follows_topics_and_is_zero_without_texts():
    space = et.Space.train(TEXTS)
    people = [TEXTS[20:40:4], TEXTS[21:40:4], [], ["zeppelin"], TEXTS[22]]
    scores = et.affinity(space, [*TEXTS[:3], TEXTS[0], "zeppelin"], people)
    assert scores[:4].argmax(axis=1).tolist() == [0, 1, 4, 0]
    assert not scores[:, 2:4].any()
    assert not scores[4].any()
    assert et.affinity(space, [], people).shape == (0, 5)


def test_one_paper_and_one_person_still_get_a_telling_score():
    space = et.Space.train(TEXTS)
    same, other = (et.affinity(space, TEXTS[:1], [[TEXTS[i]]])[0, 0] for i in (4, 5))
    assert same > other + 1


def test_affinity_does_not_depend_on_blocks_or_threads():
    texts = topical_texts(400)
    space, people = et.Space.train(texts), [texts[i : i + i % 4] for i in range(300, 340)]
    scores = et.affinity(space, texts[:300], people, threads=2)
    backwards = et.affinity(space, texts[:300][::-1], people, threads=1)
    np.testing.assert_allclose(scores, backwards[::-1], atol=1e-3)


def test_papers_go_to_reviewers_of_their_topic(cli, tables):
    reviews = cli("assign", *tables, "--per-paper", 2, "--json").records
    assert len(reviews) == 24
    assert all(int(r["paper"][1:]) % 4 == int(r["reviewer"][1:]) % 4 for r in reviews)


def test_bids_forced_pairs_conflicts_and_loads_are_kept():
    plan = et.assign_reviewers(
        PAPERS,
        REVIEWERS,
        per_paper=1,
        bids=rows(("P0", "R1", "Very High"), ("P0", "R0", "no"), ("P0", "R4", "conflict")),
        conflicts=rows(("P1", "R1")),
        forced=rows(("P2", "R3")),
        loads=[{"reviewer": "R2", "max_load": 0}, {"reviewer": "R7", "min_load": 3}],
    )
    assert {("P0", "R1"), ("P1", "R5"), ("P2", "R3")} <= pairs(plan.reviews)
    assert (plan.loads["R2"], plan.loads["R7"]) == (0, 3)
    assert [conflict.reason for conflict in plan.conflicts] == ["declared in a bid", "listed"]


def test_an_author_never_reviews_their_own_paper():
    papers = [{**PAPERS[0], "authors": "Müller, J."}, *PAPERS[1:]]
    reviewers = [
        {**row, "name": "Jan Mueller"} if row["reviewer"] == "R0" else row for row in REVIEWERS
    ]
    assert ("P0", "R0") not in pairs(et.assign_reviewers(papers, reviewers).reviews)
    assert ("P0", "R0") in pairs(et.assign_reviewers(papers, reviewers, allow="author").reviews)


def test_weak_papers_and_reviewers_without_texts_are_reported():
    stray = topical_texts(5, topics=5)[4]
    papers = [*PAPERS, {"id": "stray", "abstract": stray}, {"id": "blank"}]
    with pytest.warns(et.EigentextWarning) as warnings:
        plan = et.assign_reviewers(papers, [*REVIEWERS, {"reviewer": "new"}], per_paper=2)
    assert {weak.paper for weak in plan.weak} == {"stray", "blank"}
    assert plan.without_texts == ["new"]
    assert "stray" in str(warnings[-1].message)


@pytest.mark.parametrize("file", ["plan.csv", "plan.json"])
def test_a_repair_moves_only_the_papers_of_who_dropped_out(cli, tables, file):
    before = cli("assign", *tables, "-o", file, "--json").records
    outcome = cli("assign", *tables, "--previous", file, "--drop", "R0", "--json")
    old, new = ({(r["paper"], r["reviewer"]) for r in rs} for rs in (before, outcome.records))
    assert old - new == {pair for pair in old if pair[1] == "R0"} != set()
    assert len(new) == len(old)
    assert f"{len(old - new)} pairs removed" in outcome.err


def test_openreview_files_are_read_and_written(cli):
    Path("s.csv").write_text("p1,r1,0.9\np1,r2,0.8\np1,r3,0.1\np2,r1,0.7\np2,r2,0.6\np2,r3,0.5\n")
    Path("c.csv").write_text("p1,r1,-1\np2,r3,1\np2,r1,0\n")
    Path("l.csv").write_text("r2,1\n")
    files = "--scores", "s.csv", "--constraints", "c.csv", "--loads", "l.csv"
    assert not cli("assign", *files, "--per-paper", 1, "--alternates", 1, "--report", "out").status
    assert json.loads(Path("out/assignments.json").read_text()) == {
        "p1": [{"aggregate_score": 0.8, "user": "r2"}],
        "p2": [{"aggregate_score": 0.5, "user": "r3"}],
    }
    assert json.loads(Path("out/alternates.json").read_text())["p2"][0]["user"] == "r1"
    assert Path("out/scores.csv").read_text() == Path("s.csv").read_text()
    assert Path("out/constraints.csv").read_text() == "p1,r1,-1\np2,r3,1\n"
    assert dict(csv.reader(Path("out/max_papers.csv").read_text().splitlines()))["r2"] == "1"


def test_an_outside_space_links_words_that_the_tables_do_not(cli):
    et.Space.train(["car auto", "auto car road", "pie cake", "cake pie oven"], dims=2).save("field")
    write_table("p.csv", [{"id": 1, "title": "car"}, {"id": 2, "title": "pie"}])
    write_table(
        "r.csv", [{"name": "Ann", "interests": "cake"}, {"name": "Bo", "interests": "auto"}]
    )
    reviews = cli(
        "assign", "p.csv", "r.csv", "--space", "field", "--per-paper", 1, "--json"
    ).records
    assert [review["reviewer"] for review in reviews] == ["Bo", "Ann"]


def test_texts_may_be_lists_or_numbered_columns():
    by_reviewer = {f"R{i}": TEXTS[16 + i : 56 : 8] for i in range(8)}
    listed = [
        {"id": id, "publications": [{"title": t} for t in own]} for id, own in by_reviewer.items()
    ]
    wide = [
        {"id": id, **{f"Abstract {n}": t for n, t in enumerate(own)}}
        for id, own in by_reviewer.items()
    ]
    totals = [et.assign_reviewers(PAPERS, table).total for table in (REVIEWERS, listed, wide)]
    assert totals == pytest.approx(totals[:1] * 3, rel=0.02)


def test_a_paper_may_need_its_own_number_of_reviews():
    plan = et.assign_reviewers([{**PAPERS[0], "reviews": 4}, PAPERS[1]], REVIEWERS, per_paper=1)
    assert Counter(review.paper for review in plan.reviews) == {"P0": 4, "P1": 1}


@pytest.mark.parametrize(
    ("flag", "content", "message"),
    [
        ("--conflicts", "paper,reviewer\nP1,R11\n", "line 2: there is no reviewer 'R11'"),
        ("--conflicts", "P1,R1,1\n", "means the opposite"),
        ("--constraints", "P1,R1,2\n", "-1, 0 or 1"),
        ("--bids", "paper,reviewer,bid\nP1,R1,keen\n", "'keen' is not a bid"),
        ("--loads", "R1,2.5\n", "whole number"),
        ("--previous", "x,y\n", "names none"),
    ],
)
def test_a_faulty_table_is_explained(cli, tables, flag, content, message):
    Path("extra.csv").write_text(content)
    outcome = cli("assign", *tables, flag, "extra.csv")
    assert outcome.status == 1
    assert message in outcome.err


def test_input_tables_are_never_overwritten(cli, tables):
    assert "another file" in cli("assign", *tables, "-o", "papers.csv").err
    assert "another folder" in cli("assign", *tables, "--report", ".").err


def test_a_name_is_found_however_its_spaces_and_accents_are_stored():
    papers = [{"id": "P1", "text": "ship port"}]
    reviewers = [{"reviewer": "Café Owner", "text": "tea"}, {"reviewer": "Pilot", "text": "ship"}]
    forced = [{"paper": "P1", "reviewer": "cafe\u0301\u00a0owner"}]
    plan = et.assign_reviewers(papers, reviewers, per_paper=1, forced=forced)
    assert [review.reviewer for review in plan.reviews] == ["Café Owner"]


def test_other_tables_name_reviewers_as_people_type_them():
    names = ["Zoë Lee", "Bo Chan", "Chan, Bo", "Area Chair 1"]
    people = [
        {"email": f"r{i}@gmail.com", "name": name, "text": TEXTS[i]} for i, name in enumerate(names)
    ]

    def forcing(name):
        plan = et.assign_reviewers(PAPERS[:2], people, per_paper=1, forced=rows(("P1", name)))
        return pairs(plan.reviews)

    assert ("P1", "r0@gmail.com") in forcing("Lee, Dr. Zoe")
    with pytest.raises(et.EigentextError, match="more than one reviewer"):
        forcing("Prof. Bo Chan")
    with pytest.raises(et.EigentextError, match="Did you mean 'Area Chair 1'"):
        forcing("Area Chair 2")


@pytest.mark.parametrize("corner", ["", "Paper"])
def test_a_grid_of_bids_is_refused_as_one(cli, tables, corner):
    Path("bids.csv").write_text(f"{corner},R0,R1\nP0,yes,no\nP1,,yes\n")
    assert "a row for each pair" in cli("assign", *tables, "--bids", "bids.csv").err


def test_tables_in_the_wrong_order_are_refused():
    titled = [{"reviewer": f"R{i}", "title": text} for i, text in enumerate(TEXTS[:8])]
    with pytest.raises(et.EigentextError, match="papers first"):
        et.assign_reviewers(titled, PAPERS)


def test_affinity_does_not_take_the_keys_of_a_dict_for_texts():
    with pytest.raises(et.EigentextError, match="a list of texts per person"):
        et.affinity(et.Space.train(TEXTS), TEXTS[:2], {"R0": TEXTS[2:4]})
