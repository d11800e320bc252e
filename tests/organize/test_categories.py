import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.errors import InputError
from eigentext.organize.features import Features, stored_features

TEXTS = topical_texts(200)
LABELS = [f"topic {i % 5}" for i in range(200)]


@pytest.fixture(scope="module")
def space():
    return et.Space.train(TEXTS, dims=12)


def test_two_examples_a_label_are_enough_for_clear_topics(space):
    assert et.Categorizer(space).fit(TEXTS[:10], LABELS[:10]).predict(TEXTS) == LABELS


def test_the_space_links_texts_that_share_no_word_with_an_example(space):
    categorizer = et.Categorizer(space).fit([topic_word(0, 0), topic_word(1, 0)], [0, 1])
    assert categorizer.predict([topic_word(1, 5), topic_word(0, 7)]) == [1, 0]


def test_a_text_can_have_several_labels(space):
    mixed = [f"{a} {b}" for a, b in zip(TEXTS[:100], TEXTS[101:], strict=False)]
    lists = [[LABELS[i], LABELS[i + 1]] for i in range(len(mixed))]
    singles = [[label] for label in LABELS[:50]]
    categorizer = et.Categorizer(space).fit(TEXTS[:50] + mixed[:50], singles + lists[:50])
    assert [*map(set, categorizer.predict(mixed[50:]))] == [*map(set, lists[50:])]
    assert categorizer.predict([TEXTS[60], "zeppelin"]) == [["topic 0"], []]


def test_a_text_on_another_subject_gets_no_label(space):
    rows = [i for i in range(30) if i % 5 < 2]
    texts, labels = [TEXTS[i] for i in rows], [LABELS[i] for i in rows]
    found = et.Categorizer(space).fit(texts, labels).predict(TEXTS[100:])
    assert found[0::5] == ["topic 0"] * 20
    assert (found[2::5] + found[3::5]).count(None) >= 36
    assert None not in et.Categorizer(space, min_similarity=0).fit(texts, labels).predict(TEXTS)


def test_a_catch_all_label_is_not_withheld(space):
    labels = [i % 5 == 0 for i in range(200)]
    assert et.Categorizer(space).fit(TEXTS[:10], labels[:10]).predict(TEXTS) == labels


def test_examples_of_none_are_learned(space):
    labels = [label if label == "topic 1" else None for label in LABELS]
    assert et.Categorizer(space).fit(TEXTS[:20], labels[:20]).predict(TEXTS) == labels


def test_a_prediction_gives_its_confidence_and_nearest_examples(space):
    categorizer = et.Categorizer(space).fit(TEXTS[:30], LABELS[:30])
    clear, torn = categorizer.explain([TEXTS[7], f"{TEXTS[40]} {TEXTS[41]}"])
    assert (clear.examples[0].id, clear.examples[0].similarity) == (7, pytest.approx(1))
    assert {example.id % 5 for example in clear.examples} == {2}
    assert clear.confidences[0] > 0.9 > torn.confidences[0]
    strict = et.Categorizer(space, min_confidence=0.9).fit(TEXTS[:30], LABELS[:30])
    assert strict.predict([TEXTS[7], f"{TEXTS[40]} {TEXTS[41]}"]) == ["topic 2", None]


def test_flipped_labels_are_listed_and_refined_away(space):
    flipped = set(range(0, 100, 7))
    noisy = [LABELS[i + (i in flipped)] for i in range(100)]
    suspects = et.Categorizer(space).fit(TEXTS[:100], noisy).suspects()
    assert {suspect.id: suspect.suggested for suspect in suspects} == {
        i: LABELS[i] for i in flipped
    }
    refined = et.Categorizer(space, refine=True).fit(TEXTS[:100], noisy)
    assert {suspect.id for suspect in refined.dropped} == flipped
    assert refined.predict(TEXTS) == LABELS


def test_refining_keeps_a_rare_label(space):
    rows = [i for i in range(200) if i % 5 or i < 15]
    labels = ["rare" if i % 5 == 0 else "usual" for i in rows]
    assert et.Categorizer(space, refine=True).fit([TEXTS[i] for i in rows], labels).dropped == []


def test_labels_come_from_a_data_frame_and_the_categorizer_can_be_pickled(space):
    frame = pd.DataFrame({"text": TEXTS[:20], "label": np.arange(20) % 5})
    categorizer = et.Categorizer(space).fit(frame.text, frame.label)
    assert pickle.loads(pickle.dumps(categorizer)).predict(frame.text[:3]) == [0, 1, 2]
    assert categorizer.predict([]) == []


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (TEXTS[:3], ["a", "b"], "3 texts but 2 labels"),
        (TEXTS[:2], ["a", "a"], "two labels or more"),
        ([], [], "two labels or more"),
        (["zeppelin", "blimp"], ["a", "b"], "No example"),
        (TEXTS[:2], [{"a": 1}, "b"], "must be text"),
        (["ox"] * 2001, range(2001), "2,001 different labels"),
        (TEXTS[0], ["a"], "Put it in a list"),
    ],
)
def test_unusable_examples_are_named(space, texts, labels, message):
    with pytest.raises(InputError, match=message):
        et.Categorizer(space).fit(texts, labels)


def test_stored_features_follow_additions_and_removals(build):
    docs = build(TEXTS[:100], dims=8)
    docs.add([{"id": "new", "text": f"{TEXTS[100]} zeppelin"}])
    docs.remove(["3"])
    index = docs.store.index()
    expected = Features.of(docs.space, [document.text for document in docs])
    for rows in (np.array([99, 4, 2]), np.arange(100), np.array([7, 0])):
        found = stored_features(index, index.live_keys[rows])
        assert abs(found.terms - expected.terms[rows]).max() < 1e-6
        np.testing.assert_allclose(found.concepts, expected.concepts[rows], atol=1e-5)


def test_a_document_of_many_passages_is_one_document(build):
    long = "\n\n".join(TEXTS[2::5] * 3)
    docs = build([*TEXTS[:50], long], split="paragraphs")
    assert len(docs.store.index()) > 51
    found = et.categorize(docs, {str(i): LABELS[i] for i in range(15)})
    assert [document.labels for document in found] == [[x] for x in [*LABELS[:50], "topic 2"]]


@pytest.fixture
def indexed(cli, tmp_path):
    records = [
        {"id": f"{i:03}", "text": text, "half": i // 50} for i, text in enumerate(TEXTS[:100])
    ]
    return et.Collection.build(tmp_path / "collection.et", records)


def test_categories_are_saved_filtered_on_and_exported(cli, indexed, tmp_path):
    lines = [f"{i:03},{LABELS[i].upper() if i == 9 else LABELS[i]}" for i in range(15)]
    (tmp_path / "labels.csv").write_text("\n".join(["Doc ID,Category", *lines, "020,"]))
    outcome = cli("categorize", "labels.csv", "--save", "subject", "-o", "out.csv")
    assert "20\ttopic 4" in outcome.out, outcome.err
    hits = cli("search", topic_word(3, 0), "--where", "subject=topic 3", "-n", 99, "--json").records
    assert {int(hit["id"]) % 5 for hit in hits} == {3}
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["label"] for row in rows] == LABELS[:100]
    assert [row["given"] for row in rows] == ["True"] * 15 + ["False"] * 85
    assert "holds your own data" in cli("categorize", "labels.csv", "-o", "labels.csv").err


def test_a_label_typed_in_two_ways_is_one_label(indexed):
    labels = {"000": "café", "005": "café", "010": "Cafe\u0301 ", "001": "None"}
    assert et.categorize(indexed, labels).counts() == {None: 80, "café": 20}


def test_examples_can_be_outside_texts_whose_ids_match_by_chance(cli, indexed, tmp_path):
    lines = [f"{i:03},{TEXTS[101 + i]},{LABELS[101 + i]}" for i in range(10)]
    (tmp_path / "texts.csv").write_text("\n".join(["id,text,label", *lines]))
    records = cli("categorize", "texts.csv", "--where", "half=0", "--json").records
    assert [record["labels"] for record in records] == [[label] for label in LABELS[:50]]


def test_mislabelled_examples_of_a_field_are_listed_and_relabelled(cli, indexed):
    indexed.saved_field("mine").set_many({f"{i:03}": LABELS[i + (i == 6)] for i in range(40)})
    (suspect,) = cli("mislabelled", "mine", "--save", "better", "--json").records
    assert (suspect["id"], suspect["labels"]) == ("006", ["topic 2"])
    assert indexed.field("better") == {"006": "topic 1"}
    assert cli("categorize", "mine", "--json").records[6]["labels"] == ["topic 2"]
    assert cli("categorize", "mine", "--refine", "--json").records[6]["labels"] == ["topic 1"]
    assert "already have a field 'mine'" in cli("categorize", "mine", "--save", "mine").err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,label\n001,a\n999,b", "line 3: the collection has no document with the id '999'"),
        ("id,colour,size\n001,a,b", "no column 'label'"),
        ("id,label\n001,", "no examples"),
    ],
)
def test_a_bad_table_of_examples_is_explained(cli, indexed, tmp_path, content, message):
    (tmp_path / "labels.csv").write_text(content)
    assert message in cli("categorize", "labels.csv").err
    assert "no file other.csv" in cli("categorize", "other.csv").err
