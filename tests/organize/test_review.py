import csv
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

import eigentext as et
from eigentext.errors import InputError, NotFoundError
from eigentext.organize.recall import estimate_recall, hypergeometric_interval

QUERY = topic_word(0, 3)


@pytest.fixture
def docs(cli, tmp_path):
    texts = enumerate(topical_texts(200, topics=10))
    records = [{"id": str(i), "text": text, "half": i // 100} for i, text in texts]
    return et.Collection.build(tmp_path / "collection.et", records)


def judge(review, ids):
    review.decide_many({id: int(id) % 10 == 0 for id in ids}, by="reader")


def read(review, rounds, n=5):
    for _ in range(rounds):
        judge(review, [candidate.id for candidate in review.next(n)])


def test_the_relevant_documents_come_first(docs):
    review = et.Review.start(docs, "zero", QUERY)
    read(review, 4)
    assert review.decisions() == dict.fromkeys(map(str, range(0, 200, 10)), True)
    assert len(docs.search(topic_word(0, 0), n=None, where="zero=relevant")) == 20


def test_decisions_outweigh_a_misleading_query(docs):
    review = et.Review.start(docs, "zero", topic_word(1, 3))
    judge(review, ["0", "10", "1", "11", "21"])
    assert {int(candidate.id) % 10 for candidate in review.next(10)} == {0}


def test_a_review_without_a_query_reaches_every_document_in_its_scope(docs):
    docs.add([{"id": "1000", "text": "the of", "half": 1}])
    review = et.Review.start(docs, "zero", where="half=1")
    read(et.Review(docs, "zero"), 3, n=50)
    assert sorted(map(int, review.decisions())) == [*range(100, 200), 1000]
    assert (review.next(), review.recall().low) == ([], 1)


def test_a_review_whose_scope_empties_is_still_listed(docs):
    et.Review.start(docs, "zero", QUERY, where="id=0")
    docs.remove("0")
    assert [status.documents for status in et.reviews(docs)] == [0]


def test_a_review_survives_a_rebuild_and_a_removal(docs):
    review = et.Review.start(docs, "zero", QUERY)
    judge(review, ["0", "10", "1"])
    docs.remove("10")
    docs.rebuild()
    assert (review.status().decided, review.status().relevant) == (2, 1)
    (first,) = review.next()
    assert int(first.id) % 10 == 0
    assert review.next(skip=[first.id])[0].id != first.id


def test_recall_comes_from_the_sample_and_rises_as_more_is_found(docs):
    review = et.Review.start(docs, "zero", QUERY)
    read(review, 2)
    with pytest.raises(InputError, match="random sample"):
        review.recall()
    sample = review.sample(60, seed=0)
    assert [candidate.id for candidate in review.next(60)] == sample
    judge(review, sample[:20] + sample[21:])
    assert review.recall().sampled == 20
    judge(review, sample)
    early = review.recall()
    assert early.sampled == 60
    assert early.low < early.found / 20 <= early.high
    assert review.sample(30, more=True)[:60] == sample
    read(review, 2, n=30)
    assert review.recall().low > early.low
    docs.add([{"id": "new", "text": QUERY}])
    with pytest.raises(InputError, match="1 undecided document that joined"):
        review.recall()


@given(st.integers(1, 3000), st.floats(0, 1), st.floats(0, 1))
def test_the_interval_is_the_exact_one(pool, sampled_share, hit_share):
    sampled = max(1, round(pool * sampled_share))
    hits = round(sampled * hit_share)
    fewest, most = hypergeometric_interval(pool, sampled, hits, 0.913)

    def is_plausible(total):
        chances = hypergeom.pmf(np.arange(sampled + 1), pool, total, sampled)
        return min(chances[: hits + 1].sum(), chances[hits:].sum()) > 0.0435

    assert is_plausible(fewest)
    assert is_plausible(most)
    assert not is_plausible(fewest - 1)
    assert not is_plausible(most + 1)


@pytest.mark.parametrize("missed", [0, 7, 60, 400])
def test_the_interval_holds_the_true_recall_as_often_as_it_says(missed):
    covered = 0
    for hits in range(min(missed, 60) + 1):
        found = 100 + hits
        recall = estimate_recall(found, 100, 2000, 150, hits, 1850, 0.95)
        if recall.low <= found / (100 + missed) <= recall.high:
            covered += hypergeom.pmf(hits, 2000, missed, 150)
    assert covered >= 0.95


def test_decisions_tags_and_notes_record_who_and_when(docs):
    review, began = et.Review.start(docs, "zero", QUERY), datetime.now(UTC).replace(microsecond=0)
    review.decide("3", True, by="first", note="=unsure")
    review.decide("3", None, by="second")
    et.tag(docs, ["3", "4"], "Hot", by="first")
    assert et.tag(docs, "3", "hot") == []
    et.untag(docs, "3", "HOT", by="second")
    entries = et.annotations(docs, "3")
    assert [(entry.by, entry.action, entry.value) for entry in entries] == [
        ("first", "decide", "relevant"),
        ("first", "note", "=unsure"),
        ("second", "decide", "undecided"),
        ("first", "tag", "Hot"),
        ("second", "untag", "HOT"),
    ]
    assert all(began <= datetime.fromisoformat(e.time) <= datetime.now(UTC) for e in entries)
    assert (review.decisions(), review.history()) == ({}, entries[:3])
    assert [hit.id for hit in docs.search(topic_word(4, 0), where="tag=hot")] == ["4"]


def test_tags_that_came_with_a_document_stay(build):
    docs = build([{"id": "a", "text": "ship", "tag": "old"}])
    et.tag(docs, "a", "new", by="me")
    assert docs.field("tag") == {"a": ["old", "new"]}


def test_people_working_at_once_lose_nothing(docs):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: et.tag(docs, "0", f"t{i}", by="me"), range(12)))
    assert len(docs["0"].fields["tag"]) == len(et.annotations(docs)) == 12


def test_mistakes_change_nothing(docs):
    review = et.Review.start(docs, "zero", QUERY)
    with pytest.raises(NotFoundError):
        review.decide_many({"0": True, "nope": True})
    with pytest.raises(InputError, match="True, False or None"):
        review.decide("0", "no")
    for name in ("zero", "half"):
        with pytest.raises(InputError, match="another name"):
            et.Review.start(docs, name)
    with pytest.raises(InputError, match="another name"):
        et.save_fields(docs, {"zero": {"0": 1}})
    with pytest.raises(NotFoundError, match="Did you mean 'zero'"):
        et.Review(docs, "zeros")
    assert (review.decisions(), et.annotations(docs)) == ({}, [])


def test_a_review_goes_through_a_spreadsheet(cli, docs, tmp_path):
    assert cli("review", "zero", QUERY, "-n", 3, "-o", "batch.csv").status == 0
    sheet = tmp_path / "batch.csv"
    first, second, _ = (row["id"] for row in csv.DictReader(sheet.read_text().splitlines()))
    sheet.write_text(f"id;relevant;note\n{first};Yes;=1+1\n{second};maybe;\n")
    assert "may hold decisions" in cli("review", "zero", "-o", "batch.csv").err
    assert "line 3: 'maybe' is no decision" in cli("decide", "zero", "--file", sheet).err
    sheet.write_text(sheet.read_text().replace("maybe", ""))
    (status,) = cli("decide", "zero", "--file", sheet, "-n", 1, 2, "--by", "me", "--json").records
    assert (status["decided"], status["relevant"]) == (3, 1)
    cli("annotations", "--review", "zero", "-o", "log.csv")
    assert f",me,{first},note,'=1+1,zero" in (tmp_path / "log.csv").read_text()
    assert "keeps the query" in cli("review", "zero", "something else").err
    assert [record["name"] for record in cli("review", "--json").records] == ["zero"]


def test_a_review_is_driven_from_the_keyboard(cli, docs, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nwhat\ns\ny\nu\nn\n"))
    assert "2 of 200 decided, 1 relevant" in cli("review", "zero", QUERY, "-i", "--by", "me").err
    assert [entry.value for entry in et.annotations(docs)][-2:] == ["undecided", "irrelevant"]


def test_recall_tags_and_notes_have_commands(cli, docs):
    cli("review", "zero", QUERY)
    assert "200 to decide" in cli("recall", "zero", "--sample", 500).err
    read(et.Review(docs, "zero"), 1, n=150)
    assert "95% confidence" in cli("recall", "zero").out
    assert "Tagged 100" in cli("tag", "late", "--where", "half=1", "--by", "me").err
    assert "Untagged 1 " in cli("tag", "late", 150, 3, "--remove", "--by", "me").err
    assert cli("note", 150, "Too early", "--by", "me").status == 0
    assert cli("annotations", 150, "--json").records[-1]["value"] == "Too early"
