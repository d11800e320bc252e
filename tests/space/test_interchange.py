import gzip
import struct

import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.feature_extraction.text import CountVectorizer

import eigentext as et
from eigentext.errors import InputError

FORMATS = ["word2vec", "word2vec-binary", "sv", "sv-binary", "numpy"]
NAMES = st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="|"), min_size=1)


@st.composite
def stores(draw):
    names = draw(st.lists(NAMES, min_size=1, max_size=4, unique=True))
    numbers = st.floats(allow_nan=False, allow_infinity=False, width=32)
    shape = len(names), draw(st.integers(1, 5))
    return et.VectorStore(names, draw(arrays(np.float32, shape, elements=numbers)))


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=30)
@given(stores())
def test_a_file_gives_back_exactly_what_was_written(tmp_path, format, store):
    store.write(tmp_path / "vectors", format)
    again = et.VectorStore.read(tmp_path / "vectors")
    assert again.names == store.names
    assert (again.vectors == store.vectors).all()


@pytest.mark.parametrize("format", FORMATS)
@given(st.integers(0, 600), st.integers(0, 2), st.binary(max_size=2))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path, format, at, lost, junk):
    path = tmp_path / "vectors"
    et.VectorStore(["ox", "café"], [[1, 2.5], [-3, 4]]).write(path, format)
    data = path.read_bytes()
    at %= len(data)
    path.write_bytes(data[:at] + junk + data[at + lost :] * bool(lost))
    try:
        outcome = et.VectorStore.read(path)
    except InputError as error:
        outcome = str(error)
    assert "vectors" in outcome if isinstance(outcome, str) else np.isfinite(outcome.vectors).all()


def test_semantic_vectors_binary_is_laid_out_as_lucene_writes_it(tmp_path):
    et.VectorStore(["é" * 100], [[1, -2]]).write(tmp_path / "v.bin", "sv-binary")
    header, name = b"\x1d-vectortype REAL -dimension 2", b"\xc8\x01" + ("é" * 100).encode()
    assert (tmp_path / "v.bin").read_bytes() == header + name + struct.pack(">2f", 1, -2)


def test_the_file_of_semantic_vectors_itself_survives_a_round_trip(data, tmp_path):
    original = data / "semanticvectors" / "termvectors.bin"
    store = et.VectorStore.read(original)
    assert store.vectors.shape == (1401, 200)
    assert np.allclose(np.linalg.norm(store.vectors, axis=1), 1, atol=1e-4)
    store.write(tmp_path / "again.bin", "sv-binary")
    assert (tmp_path / "again.bin").read_bytes() == original.read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        b"-vectortype REAL -dimension 2\r\napple|0.6|-0.8\r\npear|1.0E-4|1.0\r\n",
        b"apple|0.6|-0.8\npear|1.0E-4|1.0",
        b"apple 0.6 -0.8\npear 1e-4 1\n",
        b"\xef\xbb\xbf2 2\napple\t0.6\t-0.8 \npear\t0.0001\t1.0 \n\n",
        gzip.compress(b"2 2\napple 0.6 -0.8\npear 1e-4 1\n", mtime=0),
        b"2 2\napple %bpear %b" % (struct.pack("<2f", 0.6, -0.8), struct.pack("<2f", 1e-4, 1)),
    ],
)
def test_vectors_are_read_however_their_tool_wrote_them(tmp_path, content):
    (tmp_path / "v").write_bytes(content)
    store = et.VectorStore.read(tmp_path / "v")
    assert store.names == ["apple", "pear"]
    assert np.allclose(store.vectors, [[0.6, -0.8], [1e-4, 1]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("3 2\nox 1 2\n", "promises 3 vectors"),
        ("ox 1 2\ncod 1\n", "line 2"),
        ("ox 1 2\ncod 1.0 2.0 3.0\n", "line 2"),
        ("ox|1|NaN\n", "'ox' holds NaN"),
        ("-vectortype BINARY -dimension 64\nox|0101\n", "BINARY"),
        ("", "no vectors"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "v").write_text(content)
    with pytest.raises(InputError, match=cause):
        et.import_space(tmp_path / "v")


def test_a_name_that_a_format_cannot_hold_is_changed_aloud_or_refused(tmp_path):
    with pytest.warns(et.EigentextWarning, match="new_york"):
        et.VectorStore(["new york"], [[1]]).write(tmp_path / "v.vec")
    with pytest.raises(InputError, match="two names alike"):
        et.VectorStore(["a|b", "a_b"], [[1], [2]]).write(tmp_path / "v", "sv")


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_and_we_read_each_others_word2vec(tmp_path, binary):
    models = pytest.importorskip("gensim.models")
    space, path = et.Space.train(topical_texts(40), dims=5), tmp_path / "v"
    et.VectorStore.of_terms(space).write(path, "word2vec-binary" if binary else "word2vec")
    theirs = models.KeyedVectors.load_word2vec_format(path, binary=binary)
    pair = topic_word(0, 0), topic_word(1, 0)
    assert theirs.similarity(*pair) == pytest.approx(space.similarity(*pair), abs=1e-5)
    theirs.save_word2vec_format(path, binary=binary)
    assert et.VectorStore.read(path).names == space.vocabulary
    assert np.allclose(et.VectorStore.read(path).vectors, theirs.vectors)


def test_ready_counts_give_the_space_that_their_texts_give():
    texts, vectorizer = topical_texts(40), CountVectorizer()
    matrix, expected = vectorizer.fit_transform(texts), et.Space.train(texts, dims=5)
    words = vectorizer.get_feature_names_out()
    corpus = ([*zip(row.indices, row.data, strict=True)] for row in matrix)
    for counts, vocabulary in [
        (matrix, vectorizer.vocabulary_),
        (matrix.toarray(), words),
        (corpus, dict(enumerate(words))),
    ]:
        space = et.Space.from_counts(counts, vocabulary, dims=5)
        assert np.allclose(space.singular_values, expected.singular_values, rtol=1e-3)
        assert np.allclose(space.encode_counts(matrix, words), space.encode(texts), atol=1e-5)
    with pytest.raises(InputError, match="a row per text and a column per word"):
        et.Space.from_counts(matrix.T, words)
    with pytest.raises(InputError, match="negative"):
        et.Space.from_counts(-matrix, words)


def test_counts_of_two_spellings_add_up_unless_they_are_tokens():
    counts, words = np.array([[1, 2, 0, 1], [0, 0, 3, 1]]), ["OX", "hay", "ox", "cod"]
    joined = et.Space.from_counts(counts, words)
    expected = et.Space.train(["ox hay hay cod", "ox ox ox cod"])
    assert np.allclose(joined.singular_values, expected.singular_values, atol=1e-5)
    assert len(et.Space.from_counts(counts, words, tokens=True).vocabulary) == 4


@pytest.fixture
def docs(cli):
    texts = [*topical_texts(30), "running runs café", "café running"]
    ids = [*map(str, range(30)), "=1+1", 'a,"b"']
    records = [{"id": id, "text": text} for id, text in zip(ids, texts, strict=True)]
    return et.Collection.build("collection.et", records, dims=5)


@pytest.mark.parametrize("file", ["counts.csv", "counts.mtx"])
def test_exported_counts_train_the_same_space(cli, docs, file):
    assert cli("export", file, "--what", "counts").status == 0
    assert cli("import", file, "-o", "s", "--dims", 5, "--json").records[0]["dims"] == 5
    space = et.Space.load("s")
    assert sorted(space.vocabulary) == sorted(docs.space.vocabulary)
    assert np.allclose(space.singular_values, docs.space.singular_values, rtol=1e-3)


def test_an_id_does_not_become_a_formula(cli, docs, tmp_path):
    cli("export", "counts.csv", "--what", "counts")
    assert "'=1+1,running,2" in (tmp_path / "counts.csv").read_text("utf-8-sig").splitlines()


def test_exported_vectors_are_imported_searched_and_indexed_with(cli, docs):
    cli("export", "documents.npz", "--what", "document-vectors")
    assert (np.load("documents.npz")["vectors"] == docs.vectors()[1]).all()
    cli("export", "terms.vec")
    cli("import", "terms.vec", "-o", "s")
    query = f"{topic_word(0, 0)} NOT {topic_word(1, 0)}"
    ours, imported = (cli("terms", query, "--json", *flags) for flags in ([], ["--space", "s"]))
    assert [r["term"] for r in imported.records] == [r["term"] for r in ours.records]
    cli("export", "documents.jsonl")
    cli("index", "documents.jsonl", "--space", "s", "-c", "other.et")
    hits = cli("search", topic_word(2, 0), "-c", "other.et", "--mode=concept", "-n", 5, "--json")
    assert [int(hit["id"]) % 5 for hit in hits.records] == [2] * 5


def test_imported_names_are_found_as_they_are_written(cli, tmp_path):
    (tmp_path / "v").write_text("apple 1 0\npear 9 1\nApple 0 1\nSan_Jose 1 9\n")
    cli("import", "v", "-o", "s")
    for word, nearest in {"apple": "pear", "Apple": "San_Jose", "San_Jose": "Apple"}.items():
        assert cli("terms", word, "--space", "s", "--json").records[0]["term"] == nearest
    assert "Unknown: plum" in cli("terms", "plum", "--space", "s").err
    assert "Wildcards" in cli("terms", "app*", "--space", "s").err
    assert "eigentext import" in cli("terms", "apple", "--space", "v").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["v.bin"], "--format"),
        (["v.vec.gz"], "Cannot write .gz"),
        (["v.csv"], "--what"),
        (["v.txt", "--what", "term-vectors"], "--format"),
        (["v.vec", "--what", "counts"], "not as word2vec"),
        (["v.mtx", "--what", "counts", "--space", "collection.et"], "only term vectors"),
        (["taken.mtx"], "taken.terms.txt exists"),
    ],
)
def test_an_unclear_export_writes_nothing(cli, docs, tmp_path, arguments, message):
    (tmp_path / "taken.terms.txt").write_text("mine")
    assert message in cli("export", *arguments).err
    assert not (tmp_path / arguments[0]).exists()


def test_the_train_command_trains_updates_and_merges(cli, tmp_path):
    for name, text in {"a.txt": "ox hay", "b.txt": "cod net"}.items():
        (tmp_path / name).write_text(text)
        cli("train", name, "-o", name[0], "--method", "random")
    for arguments in (["b.txt"], ["--start-from", "b"]):
        cli("train", "--start-from", "a", *arguments, "-o", "both", "--overwrite")
        space = et.Space.load("both")
        assert space.model.texts == 2
        assert space.similarity("cod", "net") == pytest.approx(1)
    assert "--overwrite" in cli("train", "a.txt", "-o", "both").err
    assert "keeps its" in cli("train", "b.txt", "--start-from", "a", "--dims", 9, "-o", "c").err
