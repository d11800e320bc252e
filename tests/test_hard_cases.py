"""Faults that users of other LSI tools have reported, each reduced to a small input."""

import shutil
import unicodedata

import numpy as np
import pytest
from corpora import topical_texts, word

import eigentext as et

MODES = ["hybrid", "concept", "keyword"]


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize("mode", MODES)
def test_an_unknown_word_finds_nothing_and_is_named(build, mode):
    hits = build(["red apple", "green pear"]).search("zeppelin", mode=mode)
    assert (list(hits), hits.unknown_terms) == ([], ["zeppelin"])


def test_a_word_outside_the_only_dimension_is_found(build):
    docs = build(["cat dog", "cat dog", "dog fish", "dog fish", "quartz"], dims=1)
    assert ids(docs.search("quartz")) == ["4"]
    for mode in MODES:
        hits = docs.search("cat", mode=mode)
        assert hits
        assert all(0 < hit.score <= 1 and hit.id != "4" for hit in hits)
    assert docs.space.similarity("quartz", "cat") == 0


def test_documents_without_usable_words_are_named(build):
    with pytest.warns(et.EigentextWarning, match="No usable words in 2 documents: 0, 1"):
        docs = build(["", "to be", "solar panel"])
    assert (len(docs), docs.report.wordless) == (3, ["0", "1"])
    assert ids(docs.search("solar")) == ["2"]


def test_a_collection_of_only_stop_words_is_refused_and_leaves_nothing(build, tmp_path):
    with pytest.raises(et.EigentextError, match="no usable words"):
        build(["", "to be"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("mode", MODES)
def test_one_document_or_its_copies_can_be_searched(build, copies, mode):
    hits = build(["solar panel"] * copies).search("solar", mode=mode)
    assert len(hits) == copies
    assert all(0 < hit.score <= 1 for hit in hits)


def test_dimensions_are_lowered_to_the_rank(build):
    with pytest.warns(et.EigentextWarning, match="from 3 to 2, the rank"):
        assert build(["ox hay", "cod net"] * 5, dims=3).space.dims == 2


def test_the_rank_is_found_among_thousands_of_copies():
    with pytest.warns(et.EigentextWarning, match="from 300 to 40"):
        assert et.Space.train(topical_texts(40, topics=40) * 60, dims=300).dims == 40


def test_info_shows_the_real_number_of_dimensions(build, cli):
    docs = build(["red apple", "green pear", "blue whale", "grey seal"], dims=300)
    assert cli("info", "-c", docs.path, "--json").records[0]["dims"] == 4


def test_a_few_documents_of_very_many_distinct_words(build):
    texts = [" ".join(f"w{text}x{i}" for i in range(10_000)) for text in range(20)]
    assert ids(build(texts).search("w7x4321"))[0] == "7"


def test_an_empty_folder_creates_nothing(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    outcome = cli("index", "empty", "-c", "new/place.et")
    assert outcome.status == 1
    assert "No documents found in" in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]


SCRIPTS = [
    "Ḥasan al-Baṣrī",
    "żółta łódź",
    "東京の地図",
    "café noir",
    "서울에서 만나요",
    "हिन्दी भाषा",
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Ḥasan", 0),
        ("hasan", 0),
        ("żółta łódź", 1),
        ("LODZ", 1),
        ("東京の地図", 2),
        ("地図", 2),
        (unicodedata.normalize("NFD", "café"), 3),
        ("cafe", 3),
        (unicodedata.normalize("NFD", "서울"), 4),
        ("हिन्दी", 5),
    ],
)
def test_words_are_found_in_any_script(build, query, expected):
    assert ids(build(SCRIPTS).search(query)) == [str(expected)]


def test_a_search_says_how_little_of_the_query_is_known(build, cli):
    docs = build(["the bank made a loan", "loan interest rose", "a mortgage is a loan"])
    outcome = cli("search", "walrus banjo loan", "-c", docs.path, "--json")
    assert "1 of 3 words is known. Unknown: walrus, banjo." in outcome.err
    assert outcome.records[0]["score"] < docs.search("loan")[0].score / 3


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
def test_a_code_finds_its_own_document_first(build, mode):
    codes = [f"ZX-{4400 + i}" for i in range(150)] + [f"{i // 7}.{i % 7}" for i in range(50)]
    docs = build(
        [f"{text} part {code}" for text, code in zip(topical_texts(200), codes, strict=True)]
    )
    found = [hits[0].id for hits in docs.search_many(codes, mode=mode)]
    assert found == [str(i) for i in range(200)]


def test_a_strong_negative_cosine_in_another_segment_does_not_win(build):
    space = et.Space.train(["north pole", "south pole", "east wind"], dims=2)
    rows = {"north": [1, 0], "east": [0.3, 0.954], "south": [-0.9, 0.436]}
    space.model.vectors[:] = [rows.get(term, [0, 0]) for term in space.vocabulary]
    docs = build(["east", "pole", "wind", "pole wind"], space=space)
    docs.add([{"id": "far", "text": "south"}])
    assert docs.info().segments == 2
    (hit,) = docs.search("north", n=1, mode="concept")
    assert (hit.id, hit.score) == ("0", pytest.approx(0.3, abs=1e-3))


def test_building_twice_gives_the_same_vectors_on_any_number_of_threads():
    texts = topical_texts(9000, topics=60, length=60)
    one, two = (et.Space.train(texts, dims=40, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.term_vectors, two.term_vectors)


def test_folding_in_a_training_document_gives_its_stored_vector(build):
    texts = topical_texts(300)
    docs = build(texts)
    np.testing.assert_allclose(docs.space.encode(texts), docs.vectors()[1], atol=1e-6)
    np.testing.assert_allclose(docs.space.encode(texts[7:8])[0], docs.vectors()[1][7], atol=1e-6)


def test_a_new_word_is_found_at_once(build):
    docs = build(topical_texts(100))
    docs.add([{"id": "new", "text": "graphene battery"}])
    assert ids(docs.search("graphene")) == ["new"]


def test_adding_one_at_a_time_keeps_segments_few_and_rewrites_little(build, monkeypatch):
    from eigentext.collection import indexing

    docs = build(topical_texts(20), space=et.Space.train(topical_texts(50)))
    written, write = [], indexing.Counted.write

    def counting_write(counted, *rest):
        written.append(len(counted.passages.keys))
        return write(counted, *rest)

    monkeypatch.setattr(indexing.Counted, "write", counting_write)
    for number in range(200):
        docs.add([{"id": f"new{number}", "text": word(5000 + number)}])
    assert docs.info().segments <= 5
    assert 200 < sum(written) < 200 * 15
    assert ids(docs.search(word(5123))) == ["new123"]


def test_a_moved_collection_opens(build, tmp_path):
    docs = build(["red apple", "green pear"])
    docs.close()
    shutil.move(docs.path, tmp_path / "a place? #2")
    assert ids(et.Collection.open(tmp_path / "a place? #2").search("pear")) == ["1"]


def test_pasted_operators_are_plain_words(build):
    docs = build(["do not resuscitate order", "a lunch order"])
    assert ids(docs.search('do NOT resuscitate ("', mode="keyword")) == ["0"]
