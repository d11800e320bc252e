import shutil

import numpy as np
import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.core import arrayfile
from eigentext.errors import StorageError
from eigentext.search import bm25, scan
from eigentext.store import approximate

TOPICS = 60
RECORDS = [
    {"id": str(i), "text": text, "topic": i % TOPICS, "lot": i // TOPICS % 10}
    for i, text in enumerate(topical_texts(6000, TOPICS))
]
QUERIES = [f"{topic_word(t, t % 7)} {topic_word(t + t % 2, 9)}" for t in range(0, TOPICS, 3)]


def scaled_down(patch):
    patch.setattr(approximate, "FEWEST_PASSAGES", 3000)
    patch.setattr(approximate, "_PART_ROWS", 2048)
    patch.setattr(approximate, "_CHUNK_ROWS", 128)
    patch.setattr(approximate, "_LEAST_READ", 200)
    patch.setattr(approximate, "_READ_PER_HIT", 3)
    patch.setattr(scan, "_MOST_GATHERED", 100)
    patch.setattr(scan, "_SCANNED_WHILE_FAISS_LOADS", 0)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        scaled_down(patch)
        return et.Collection.build(tmp_path_factory.mktemp("large") / "c.et", RECORDS, dims=70)


@pytest.fixture
def docs(built, tmp_path, monkeypatch):
    scaled_down(monkeypatch)
    return et.Collection.open(shutil.copytree(built.path, tmp_path / "copy.et"))


@pytest.fixture
def lookups(monkeypatch):
    calls, nearest = [], approximate.ApproximateIndex.nearest
    monkeypatch.setattr(
        approximate.ApproximateIndex, "nearest", lambda *args: calls.append(1) or nearest(*args)
    )
    return calls


def ids(hits):
    return [hit.id for hit in hits]


def recall(docs, **options):
    shares = []
    for query in QUERIES:
        found, exact = (docs.search(query, exact=exact, **options) for exact in (False, True))
        assert len(found) == len(exact) > 0
        shares.append(len({*ids(found)} & {*ids(exact)}) / len(exact))
    return np.mean(shares)


@pytest.mark.parametrize("mode", ["hybrid", "concept"])
@pytest.mark.parametrize("where", [None, "lot=3", "topic>=30", "id=7,8,9,10,11,12,13,14,15,16"])
def test_the_index_finds_what_a_scan_finds(docs, lookups, mode, where):
    assert recall(docs, mode=mode, where=where) >= 0.95
    assert len(lookups) == (0 if where and "id=" in where else len(QUERIES))


def test_scores_are_exact_cosines(docs):
    hits = docs.search(QUERIES[0], mode="concept")
    vectors, query = docs.vectors(ids(hits))[1], docs.space.encode(QUERIES[:1])[0]
    cosines = vectors @ query / np.linalg.norm(vectors, axis=1) / np.linalg.norm(query)
    assert [hit.score for hit in hits] == pytest.approx(cosines, abs=1e-5)


def test_the_index_follows_adds_and_removes(docs):
    first = ids(docs.search(QUERIES[0], mode="concept"))
    docs.remove(first[:5])
    docs.add([{"id": "new", "text": QUERIES[0], "lot": 3}])
    assert ids(docs.search(QUERIES[0], mode="concept"))[:6] == ["new", *first[5:]]
    assert "new" not in ids(docs.search(QUERIES[0], where="lot=4"))
    assert recall(docs) >= 0.95
    docs.remove([str(i) for i in range(2000) if str(i) in docs])  # enough to merge
    (segment,) = docs.store.index().segments
    assert segment.approximate
    assert recall(docs, mode="concept") >= 0.95


def test_examples_and_negated_words_are_left_out(docs, lookups):
    assert "7" not in ids(docs.search(et.Query(like=["7"])))
    hits = docs.search(et.Query.parse(f"{topic_word(0, 3)} NOT {topic_word(0, 0)}"))
    assert len(hits) == 10
    assert not any(topic_word(0, 0) in docs[hit.id].text for hit in hits)
    assert len(lookups) == 2


def test_a_filter_that_nothing_passes_finds_nothing(docs):
    assert not docs.search(QUERIES[0], where="lot=99")


def test_compiled_keyword_scores_are_the_same(docs, monkeypatch):
    def scores():
        return [(hit.id, hit.score) for hit in docs.search(RECORDS[3]["text"], 50, mode="keyword")]

    docs.add([{**RECORDS[3], "id": "again"}])
    docs.remove("63")
    plain = scores()
    monkeypatch.setattr(bm25, "FEWEST_TO_COMPILE", 0)
    monkeypatch.delattr(bm25, "_add_gains")
    assert scores() == plain


def test_a_batch_gives_what_single_searches_give(docs):
    queries = [*QUERIES[:3], et.Query.parse(f"{topic_word(1, 1)} OR {topic_word(2, 1)}")]
    assert [*map(ids, docs.search_many(queries))] == [ids(docs.search(q)) for q in queries]


def test_exact_on_the_command_line_bypasses_the_index(docs, cli, lookups):
    assert cli("search", QUERIES[0], "-c", docs.path, "--exact", "--json").records
    assert not lookups
    assert cli("search", QUERIES[0], "-c", docs.path, "--json").records
    assert lookups


def test_faiss_reads_the_mapped_file_in_place(docs):
    index = docs.store.index().segments[0].approximate
    start, lists = index._data.ctypes.data, index._parts[0].invlists
    cell = int(index._cells[0])
    assert start < int(lists.get_codes(cell)) < start + len(index._data)


def test_a_damaged_index_names_the_remedy(docs):
    path = docs.path / "arrays" / docs.store.manifest().segments[0]
    arrays = dict(arrayfile.load_file(path, "segment").arrays)
    arrays["approximate.faiss"] = np.zeros_like(arrays["approximate.faiss"])
    arrayfile.write(path, "segment", {}, arrays)
    with pytest.raises(StorageError, match="rebuild"):
        docs.search(QUERIES[0])
    assert docs.search(QUERIES[0], exact=True)
