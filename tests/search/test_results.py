import datetime
import math
import pickle

import numpy as np
import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.errors import InputError
from eigentext.search import scan

MODES = ["hybrid", "concept", "keyword"]
QUERY = f"{topic_word(1, 0)} {topic_word(1, 7)}"


def ids(hits):
    return [hit.id for hit in hits]


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    records = [
        {
            "id": str(i),
            "text": text,
            "n": i,
            "Supplier": f"Firm {i % 5}, Inc",
            "tags": ["even" if i % 2 == 0 else "odd", *["third"] * (i % 3 == 0)],
            "date": datetime.date(2020, 1, 1) + datetime.timedelta(i),
        }
        for i, text in enumerate(topical_texts(400))
    ]
    return et.Collection.build(tmp_path_factory.mktemp("results") / "a.et", records, dims=12)


def test_keyword_scores_are_bm25(build):
    texts = ["ox ox hay", "ox cod net net", "hay", "net"]

    def bm25(text):
        words, weights = (
            text.split(),
            {"ox": math.log(1 + 2.5 / 2.5), "cod": math.log(1 + 3.5 / 1.5)},
        )
        discount = 1.2 * (0.1 + 0.9 * (len(words) + 50) / (2.25 + 50))
        gains = (
            weight * words.count(w) / (words.count(w) + discount) for w, weight in weights.items()
        )
        return sum(gains) / sum(weights.values())

    hits = build(texts).search("ox cod", mode="keyword")
    assert [(hit.id, hit.score) for hit in hits] == [
        (id, pytest.approx(bm25(texts[int(id)]))) for id in "10"
    ]


@pytest.mark.parametrize("dims", [None, 4])
def test_concept_scores_are_cosines_in_the_leading_dimensions(docs, dims):
    vectors, query = docs.vectors()[1][:, :dims], docs.space.encode([QUERY])[0, :dims]
    cosines = vectors @ query / np.linalg.norm(vectors, axis=1) / np.linalg.norm(query)
    hits = docs.search(QUERY, mode="concept", dims=dims)
    np.testing.assert_allclose([hit.score for hit in hits], np.sort(cosines)[::-1][:10], atol=1e-6)
    np.testing.assert_allclose(
        [hit.score for hit in hits], cosines[list(map(int, ids(hits)))], atol=1e-6
    )


def test_a_word_in_the_title_counts_for_more(build):
    records = [
        {"id": "body", "title": "ox", "text": "cod hay"},
        {"id": "title", "title": "cod", "text": "ox hay"},
    ]
    assert ids(build(records).search("cod", mode="keyword")) == ["title", "body"]


@pytest.mark.parametrize("mode", MODES)
def test_pages_join_up(docs, mode):
    whole = docs.search(QUERY, n=None, mode=mode)
    paged = [
        hit
        for offset in range(0, 400, 30)
        for hit in docs.search(QUERY, 30, offset=offset, mode=mode)
    ]
    assert ids(paged) == ids(whole)
    assert [hit.score for hit in whole] == sorted((hit.score for hit in whole), reverse=True)
    assert all(hit.concept + hit.keyword == pytest.approx(hit.score, abs=1e-6) for hit in whole)


@pytest.mark.parametrize("mode", MODES)
def test_batches_and_the_compressed_pass_give_the_same_hits(build, mode, monkeypatch):
    docs = build(topical_texts(600, topics=12))
    queries = [
        *topical_texts(20, topics=12, length=3, seed=5),
        "",
        et.Query.parse(QUERY.replace(" ", " OR ")),
    ]
    plain = [ids(docs.search(query, mode=mode)) for query in queries]
    assert list(map(ids, docs.search_many(queries, mode=mode))) == plain
    monkeypatch.setattr(scan, "FEWEST_TO_COMPILE", 1)
    assert [ids(docs.search(query, mode=mode)) for query in queries] == plain


@pytest.mark.parametrize(
    ("where", "test"),
    [
        ({"n": 6}, lambda i: i == 6),
        ({"n": [6, 11], "tags": "odd"}, lambda i: i == 11),
        ({"n": {">": 5, "<=": 21, "!=": 11}}, lambda i: 5 < i <= 21 and i != 11),
        ({"date": {"<": datetime.date(2020, 1, 8)}}, lambda i: i < 7),
        ("n=6,11.0", lambda i: i in (6, 11)),
        ("n = 9..100", lambda i: 9 <= i <= 100),
        ("supplier=firm 1, inc", lambda i: i % 5 == 1),
        (["tags=third", "tags!=odd"], lambda i: i % 6 == 0),
        ("date=2020-02", lambda i: 31 <= i < 60),
        ("date<=2020-02", lambda i: i < 60),
        ("date=2021..", lambda i: i >= 366),
        ("id=16", lambda i: i == 16),
    ],
)
def test_filters_apply_before_the_top_is_cut(docs, where, test):
    expected = [id for id in ids(docs.search(QUERY, n=None, mode="concept")) if test(int(id))]
    assert expected
    assert ids(docs.search(QUERY, n=500, mode="concept", where=where)) == expected
    assert ids(docs.search(QUERY, n=2, mode="concept", where=where)) == expected[:2]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("suplier=x", "Did you mean 'Supplier'"),
        ("date>03/04/2020", "2020-03-31"),
        ("n", "FIELD=VALUE"),
    ],
)
def test_a_bad_filter_is_named(docs, where, message):
    with pytest.raises(InputError, match=message):
        docs.search(QUERY, where=where)


def test_a_saved_field_filters_as_soon_as_it_changes(build):
    docs = build(["red apple", "red pear"])
    for id in "01":
        docs.saved_field("label").set_many({id: "yes"}, replace_all=True)
        assert ids(docs.search("red", where={"label": "yes"})) == [id]


def test_groups_and_facets(docs):
    every = docs.search(QUERY, n=None, mode="keyword", facets="tags")
    odd = [id for id in ids(every) if int(id) % 2]
    assert every.facets["tags"]["odd"] == len(odd)
    grouped = {hit.group: hit for hit in docs.search(QUERY, mode="keyword", group_by="tags")}
    assert (sorted(grouped), grouped["odd"].id, grouped["odd"].group_size) == (
        ["even", "odd"],
        odd[0],
        len(odd),
    )


def test_the_nearest_values_of_a_field(docs):
    assert docs.terms(QUERY, field="supplier")[0].term == "Firm 1, Inc"
    hits = docs.search(et.Query.parse('supplier:"Firm 3, Inc"'), mode="concept")
    assert {int(id) % 5 for id in ids(hits)} == {3}


def test_fields_as_terms_link_texts_that_share_no_word(build):
    makers = {"rust": "Acme", "crack": "Acme", "late": "Zeta", "lost": "Zeta"}
    records = [{"id": word, "text": word, "maker": maker} for word, maker in makers.items()]
    assert ids(build(records).search("rust", mode="concept")) == ["rust"]
    docs = build(records, field_terms=["maker"], dims=2)
    docs.add([{"id": "new", "text": "dent", "maker": "ACME"}])
    docs.compact()
    assert set(ids(docs.search("rust", mode="concept"))) == {"rust", "crack", "new"}
    assert "maker:Acme" in [term.term for term in docs.terms("rust")]
    with pytest.raises(InputError, match="no field 'colour'"):
        build(records, field_terms=["colour"])


def test_a_hit_gives_its_passage_page_and_snippet(build):
    pages = topical_texts(300, length=200)
    pages[211] = pages[211][:900] + " the walrus played a banjo " + pages[211][900:]
    docs = build(["\f".join(pages), "another document"])
    hit, *others = docs.search("walrus banjo")
    assert (hit.id, hit.page, ids(others)) == ("0", 212, [])
    assert "walrus" in docs["0"].text[slice(*hit.passage)]
    assert [hit.snippet[h.start : h.end] for h in hit.highlights if h.exact] == ["walrus", "banjo"]
    assert len(hit.snippet) < 260
    assert pickle.loads(pickle.dumps(hit)).snippet == hit.snippet


def test_a_hit_that_shares_no_word_is_explained(docs):
    word = topic_word(1, 30)
    hit = next(hit for hit in docs.search(word, n=80) if word not in docs[hit.id].text)
    why = hit.explanation
    assert (why.concept_share, why.keyword_share, why.matched) == (1, 0, [])
    assert why.near[0].term in {topic_word(1, rank) for rank in range(40)}
    assert why.near[0].term in docs[hit.id].text
    assert why.passages[0].score > 0.5


def test_a_misspelt_word_gets_the_commonest_near_spelling(build):
    hits = build(["receive parcel", "receive letter", "relieve pain"]).search("recieve zeppelin")
    assert hits.suggestions == {"recieve": "receive"}


def test_sources_are_merged_on_one_scale(build):
    texts = topical_texts(300)
    on_topic, off_topic = (
        build(texts[1::5] + texts[2::5]),
        build([*texts[3::5], topic_word(1, 7) + " " + texts[4]]),
    )
    outside = [{"id": "x", "text": QUERY}, {"id": "y", "text": texts[0]}]
    hits = et.federated_search({"on": on_topic, "off": off_topic.path, "web": outside}, QUERY, n=20)
    assert {hit.source for hit in hits} == {"on", "web"}
    assert [hit.id for hit in hits if hit.source == "web"] == ["x"]
    assert et.federated_search([outside], QUERY)[0].id == "x"


def test_a_snippet_shows_the_query_s_words_however_many_near_ones_stand_elsewhere(build):
    near = " ".join(f"z{letter}" for letter in "abcdefghijklmnopqrstuv")
    text = f"The walrus has a banjo. {'So it is. ' * 40}walrus {near}"
    (hit,) = build([text, "Soup is hot.", "Tides rise."]).search("walrus banjo", n=1)
    assert "banjo" in hit.snippet
