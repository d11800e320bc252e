import csv

import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import special_ortho_group

import eigentext as et
from eigentext.core.arrays import unit_length
from eigentext.core.parallel import use_threads
from eigentext.errors import EigentextWarning, InputError
from eigentext.linalg.kmeans import centred, natural_number, partition
from eigentext.organize.dimensions import varimax

TEXTS = topical_texts(200)


def topics_of(ids, topics=5):
    return {int(id) % topics for id in ids}


def test_a_document_without_usable_words_is_unclustered(build):
    found = et.cluster(build(["ship port", "ship dock", "the of"]))
    assert (found.labels, found.unclustered) == ({"0": 1, "1": 1, "2": -1}, ["2"])
    assert found.clusters[0].terms[0] == "ship"


@pytest.mark.parametrize(("count", "topics"), [(12, 3), (200, 2), (200, 5), (300, 12)])
def test_the_number_of_clusters_is_found(build, count, topics):
    found = et.cluster(build(topical_texts(count, topics)))
    groups = sorted(sorted(topics_of(top.ids, topics)) for top in found.clusters)
    assert (groups, found.unclustered) == ([[topic] for topic in range(topics)], [])


def test_few_texts_are_grouped_by_subject_and_not_by_conversation():
    rows, axes = np.arange(180), np.eye(60)
    noise = np.random.default_rng(0).normal(0, 0.1, (180, 60))
    vectors = 0.4 * axes[rows % 3] + axes[3 + rows % 45] + noise
    assert natural_number(centred(unit_length(vectors.astype(np.float32))), 30) == 3


def test_a_stray_document_is_unclustered(build):
    assert et.cluster(build([*TEXTS, "quartz zeppelin"])).unclustered == ["200"]


def test_clusters_are_named_by_their_own_words_and_split_into_their_parts(build):
    halves = topical_texts(240, 2, 30, seed=1, words_per_topic=300)
    quarters = [[topic_word(30 + i % 4, (i // 4 + j) % 12) for j in range(8)] for i in range(240)]
    docs = build([" ".join([half, *own]) for half, own in zip(halves, quarters, strict=True)])
    found = et.cluster(docs, 2)
    assert [len(topics_of(top.ids, 2)) for top in found.clusters] == [1, 1]
    for top in found.clusters:
        assert [child.path for child in top.children] == [f"{top.path}.1", f"{top.path}.2"]
        assert sorted(id for child in top.children for id in child.ids) == sorted(top.ids)
        for child in top.children:
            (part,) = topics_of(child.ids, 4)
            assert child.terms[0] in {topic_word(30 + part, rank) for rank in range(12)}
    assert not et.cluster(docs, 2, depth=1).clusters[0].children


def test_threads_do_not_change_the_clusters(build):
    docs = build(topical_texts(300, 3, length=6))
    with use_threads(1):
        one = et.cluster(docs, 7)
    with use_threads(3):
        assert et.cluster(docs, 7) == one


def test_copies_cannot_be_split(build):
    docs = build(["ox hay"] * 5 + ["cod net"] * 4)
    with pytest.warns(EigentextWarning, match="more than 2 clusters"):
        assert [top.size for top in et.cluster(docs, 3).clusters] == [5, 4]
    assert [top.size for top in et.cluster(docs, ids=["0", "1", "2"]).clusters] == [3]
    with pytest.raises(InputError, match="9 documents cannot make 10"):
        et.cluster(docs, 10)


@settings(max_examples=30)
@given(st.integers(1, 40), st.integers(1, 5), st.integers(1, 8), st.integers(0, 99))
def test_any_vectors_get_a_partition(count, dims, k, seed):
    rng = np.random.default_rng(seed)
    vectors = unit_length(rng.choice([-1, 1, 2], (count, dims)).astype(np.float32))
    labels, distinct = partition(vectors, k, 2), len(np.unique(vectors.round(4), axis=0))
    assert len(labels) == count
    assert set(labels) == set(range(labels.max() + 1))
    assert labels.max() < min(k, distinct)
    assert 1 <= natural_number(vectors, k) <= min(k, distinct)


@pytest.fixture
def dated(cli, tmp_path):
    """Topic 0 is all of January, and the others fill the months after."""
    records = [
        {
            "id": str(i),
            "text": text,
            "date": f"2020-{1 + 3 * (i % 5 > 0) + i % 5:02}-{1 + i % 28:02}",
        }
        for i, text in enumerate(TEXTS)
    ]
    return et.Collection.build(tmp_path / "collection.et", records)


def test_clusters_are_saved_filtered_on_and_exported(cli, dated, tmp_path):
    records = cli("cluster", "--save", "group", "-o", "out.csv", "--json").records
    first = records[0]
    assert first["typical"] == first["ids"][:5]
    hits = cli("search", first["name"], "--where", "group=1", "-n", 99, "--json").records
    assert topics_of(hit["id"] for hit in hits) == topics_of(first["ids"])
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert {row["id"]: int(row["cluster"]) for row in rows} == dated.field("group")
    within = cli("cluster", "-n", 2, "--where", "group=1,2", "--depth", 1, "--json").records
    assert [record["size"] for record in within] == [40, 40]


def test_varimax_finds_the_simple_structure_again():
    simple = np.eye(4)[np.arange(80) % 4] * np.linspace(0.5, 1, 80)[:, None]
    mixed = simple @ special_ortho_group.rvs(4, random_state=0)
    rotation = varimax(mixed)
    np.testing.assert_allclose(rotation.T @ rotation, np.eye(4), atol=1e-9)
    assert (np.count_nonzero(abs(mixed @ rotation) > 0.01, axis=1) == 1).all()


def test_rotated_concepts_are_the_topics_and_raw_ones_are_the_dimensions(dated):
    rotated, raw = et.concepts(dated, 5), et.concepts(dated, 5, raw=True)
    found = {c.terms[0]: topics_of(d.id for d in c.documents) for c in rotated}
    assert found == {topic_word(topic, 0): {topic} for topic in range(5)}
    np.testing.assert_allclose(
        abs(raw.scores), abs(unit_length(dated.vectors()[1])[:, :5]), atol=1e-5
    )
    assert raw[1].opposite_terms
    assert sum(c.share for c in raw) == pytest.approx(sum(c.share for c in rotated), rel=1e-4)


def test_a_concept_is_followed_over_time(cli, dated, tmp_path):
    arguments = "concepts", "-n", 5, "--over", "date", "--timeline"
    records = cli(*arguments, "time.csv", "--save", "idea", "--json").records
    (first,) = (record for record in records if record["terms"][0] == topic_word(0, 0))
    assert [month for month, mean in first["timeline"].items() if mean > 0.5] == ["2020-01"]
    assert topics_of(id for id, n in dated.field("idea").items() if n == first["number"]) == {0}
    assert (tmp_path / "time.csv").read_text().splitlines()[1].startswith("2020-01,40,")
    assert cli(*arguments, "time.html").status == 0
    assert "2020-08" in (tmp_path / "time.html").read_text()
    assert "has no dates" in cli("concepts", "--over", "id", "--where", "id=1").err


@pytest.mark.parametrize(
    ("dates", "periods"),
    [
        ([2019, 2021, None], ["2019", "2021"]),
        (["2020-03-02T23:00:00", "2020-03-04", "2020-02-31"], ["2020-03-02", "2020-03-04"]),
        (["2020-03-03", "2020-03-08", "2020-06-03"], ["2020-03-02", "2020-06-01"]),
    ],
)
def test_the_span_of_the_dates_sets_the_period(build, dates, periods):
    records = [{"id": str(i), "text": TEXTS[i], "when": when} for i, when in enumerate(dates)]
    assert list(et.concepts(build(records), over="when").periods) == periods


def test_the_map_keeps_topics_together_and_samples_large_collections(dated):
    found = et.document_map(dated, 100)
    points, topics = np.column_stack([found.x, found.y]), np.array([*map(int, found.ids)]) % 5
    assert (len(points), found.total) == (100, 200)
    assert 0 <= points.min() < points.max() <= 1
    centres = np.array([points[topics == topic].mean(axis=0) for topic in range(5)])
    placed = found.place(dated.vectors()[1])
    nearest = np.linalg.norm(placed[:, None] - centres, axis=2).argmin(axis=1)
    assert (nearest == np.arange(200) % 5).all()


@pytest.mark.parametrize("texts", [["solar"], ["ox hay"] * 3, ["ship port", "ship dock", "the of"]])
def test_tiny_collections_have_a_map_clusters_and_concepts(build, texts):
    docs = build(texts)
    found = et.document_map(docs)
    assert np.isfinite([found.x, found.y]).all()
    assert len(et.cluster(docs).clusters) == 1
    assert et.concepts(docs)[0].terms


def test_a_name_of_one_word_comes_once_in_a_cluster_s_terms(build):
    texts = [f"We sailed to Norway with herring {n}." for n in range(6)]
    texts += [f"They bake bread and soup {n}." for n in range(6)]
    terms = [
        term for own in et.cluster(build(texts, entities=True), 2).walk() for term in own.terms
    ]
    assert [term for term in terms if term.lower() == "norway"] == ["Norway"]
