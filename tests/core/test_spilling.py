import numpy as np
import pytest
import scipy.sparse
from corpora import topic_word, topical_texts
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.core import sparse, spill
from eigentext.core.resources import bytes_in, use_resources
from eigentext.core.sparse import Shard, SparseMatrix
from eigentext.errors import InputError, StorageError
from eigentext.space import training
from eigentext.text import counting

TEXTS = topical_texts(3000, topics=12, length=60)


@pytest.fixture
def spilled(monkeypatch):
    """The size of everything that goes to disk."""
    sizes, write = [], spill.Spill._write

    def noting(self, arrays):
        sizes.append(sum(array.nbytes for array in arrays))
        return write(self, arrays)

    monkeypatch.setattr(spill.Spill, "_write", noting)
    return sizes


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(sparse, "_ENTRIES_PER_SHARD", 5000)
    monkeypatch.setattr(sparse, "_FEWEST_TRANSPOSED", 10_000)
    monkeypatch.setattr(counting, "SHARD_BYTES", 100_000)


@pytest.mark.parametrize("method", ["lsi", "random", "positional"])
def test_a_build_that_spills_stores_the_same_bytes(build, spilled, small_pieces, method):
    def contents(docs):
        return [(docs.path / "arrays" / name).read_bytes() for name in docs.store.manifest().files]

    roomy = build(TEXTS, dims=40, method=method, memory="8GB")
    assert not spilled
    tight = build(TEXTS, dims=40, method=method, memory="1MB")
    assert sum(spilled) > 1_000_000
    assert contents(tight) == contents(roomy)
    assert {file.name for file in tight.path.iterdir()} == {f.name for f in roomy.path.iterdir()}


def test_background_counts_never_reach_the_disk(build, spilled):
    background = [{"text": text} for text in TEXTS]
    build(TEXTS[:20], dims=5, background=background, memory="1MB")
    assert not spilled
    build(TEXTS[:20], dims=5, train_on=background, memory="1MB")
    assert spilled


def test_the_vocabulary_is_cut_to_fit_the_memory(build, monkeypatch):
    monkeypatch.setattr(training, "_ALWAYS_AFFORDABLE", 300)
    with pytest.warns(et.EigentextWarning, match="300 commonest of 680 terms.*--memory"):
        docs = build(TEXTS, dims=320, memory="1MB")
    assert len(docs.space.vocabulary) == 300
    assert topic_word(0, 39) not in docs.space.vocabulary
    assert int(docs.search(topic_word(0, 39))[0].id) % 12 == 0


def test_a_full_disk_is_named_and_leaves_nothing(tmp_path, monkeypatch):
    def full(self, arrays):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(spill.Spill, "_write", full)
    with pytest.raises(StorageError, match=r"No space left.*--memory"):
        et.Collection.build(tmp_path / "c.et", [{"text": text} for text in TEXTS], memory="1MB")
    assert not list(tmp_path.iterdir())


@given(st.integers(1, 60), st.integers(1, 60), st.floats(0, 1), st.integers(1, 200))
def test_transposing_in_pieces_equals_scipy(monkeypatch, height, width, density, size):
    monkeypatch.setattr(sparse, "_ENTRIES_PER_SHARD", size)
    monkeypatch.setattr(sparse, "_FEWEST_TRANSPOSED", 2 * size)
    monkeypatch.setattr(spill, "_NEVER_SPILLED", 1)
    monkeypatch.setattr(spill, "_has_room", lambda total: total % 3 == 0)
    rows = scipy.sparse.random_array((height, width), density=density, format="csr", rng=size)
    whole = Shard(rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data)
    with use_resources(memory="1MB"):
        transposed = SparseMatrix(whole.split(), width).transposed()
    assert np.array_equal(transposed.to_dense(), rows.toarray().T)


def test_counting_against_a_wide_lexicon_gives_the_same_counts(monkeypatch, small_pieces):
    texts, settings = ["the of", *TEXTS[:600]], et.Space.train(["ox hay"]).settings
    usual = counting.count_terms(texts, settings).matrix.to_dense()
    monkeypatch.setattr(counting, "_WIDE", 1)
    texts += [TEXTS[599]] * 600
    assert np.array_equal(counting.count_terms(texts, settings).matrix.to_dense()[:601], usual)


@pytest.mark.parametrize(
    ("text", "count"), [("4GB", 4e9), ("4 g", 4e9), ("1.5gb", 1.5e9), ("512MiB", 2**29)]
)
def test_sizes_are_read_as_people_type_them(text, count):
    assert bytes_in(text) == count


@pytest.mark.parametrize("size", ["4", "lots", "-1GB", "", 4, 2.5, True])
def test_a_size_without_sense_is_refused(size):
    with pytest.raises(InputError, match="such as 4GB"):
        bytes_in(size)


def test_the_commands_take_memory(cli, tmp_path, spilled):
    (tmp_path / "a.jsonl").write_text("".join(f'{{"text": "{text}"}}\n' for text in TEXTS))
    assert "such as 4GB" in cli("index", "a.jsonl", "--memory", "4").err
    assert cli("index", "a.jsonl", "--dims", "8", "--memory", "1MB").status == 0
    built = len(spilled)
    assert cli("rebuild", "--memory", "1MB").status == 0
    assert len(spilled) > built > 0
