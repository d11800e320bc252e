import json
import math
import struct
import subprocess
import sys
import threading
import zlib

import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given
from hypothesis import strategies as st
from joblib import Parallel, delayed
from threadpoolctl import threadpool_info

import eigentext as et
from eigentext import progress
from eigentext.errors import StorageError

TEXTS = ["ox ox hay", "ox cod", "cod net net net", "hay net"]


@pytest.mark.parametrize("local", ["log", "count", "binary"])
@pytest.mark.parametrize("overall", ["entropy", "idf", "none"])
def test_vectors_keep_the_geometry_of_the_weighted_matrix(local, overall):
    counts = np.array(
        [[text.split().count(t) for t in ("ox", "hay", "cod", "net")] for text in TEXTS]
    )
    shares, frequencies = counts / counts.sum(axis=0), np.count_nonzero(counts, axis=0)
    spread = -np.sum(shares * np.log(np.where(shares > 0, shares, 1)), axis=0)
    weighted = {"log": np.log(1 + counts), "count": counts, "binary": counts > 0}[local] * {
        "entropy": 1 - spread / math.log(5),
        "idf": np.log(1 + (4.5 - frequencies) / (frequencies + 0.5)),
        "none": 1.0,
    }[overall]
    weighted /= np.linalg.norm(weighted, axis=1, keepdims=True)
    vectors = et.Space.train(TEXTS, local_weight=local, global_weight=overall).encode(TEXTS)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors @ vectors.T, weighted @ weighted.T, atol=1e-5)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_documents": 2}, ["ox", "hay"]),
        ({"min_occurrences": 3}, ["ox", "net"]),
        ({"max_share": 0.7}, ["hay", "net"]),
        ({"max_terms": 1}, ["ox"]),
    ],
)
def test_pruning(options, expected):
    assert et.Space.train(["ox hay", "ox hay", "ox net net net"], **options).vocabulary == expected


def test_neighbours_are_words_of_the_same_topic():
    space = et.Space.train(topical_texts(400), dims=6)
    topic = {topic_word(2, rank) for rank in range(1, 40)}
    neighbors = space.neighbors(topic_word(2, 0), n=10)
    assert len(neighbors) == 10
    assert {neighbor.term for neighbor in neighbors} <= topic
    assert space.similarity(topic_word(2, 0), neighbors[0].term) == pytest.approx(
        neighbors[0].score, abs=1e-5
    )


def test_training_reads_a_generator_once():
    texts = topical_texts(100)
    assert np.array_equal(
        et.Space.train(iter(texts)).term_vectors, et.Space.train(texts).term_vectors
    )


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_training_works_inside_joblib_workers(backend):
    texts = topical_texts(900, topics=20)
    before = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
    spaces = Parallel(2, backend=backend)(delayed(et.Space.train)(texts, dims=20) for _ in range(2))
    assert np.array_equal(spaces[0].encode(texts), spaces[1].encode(texts))
    after = {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}
    assert before.items() <= after.items()


@pytest.mark.parametrize("threads", [1, 2])
def test_threads_bounds_every_pool(threads):
    seen = []

    def watch(name, total):
        ours = sum(thread.name.startswith("eigentext") for thread in threading.enumerate())
        blas = [pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]]
        seen.append(max([ours, *blas]))
        return progress.silent(name, total)

    with progress.reporting_to(watch):
        et.Space.train(topical_texts(9000, topics=60, length=60), dims=40, threads=threads)
    assert max(seen) <= threads


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("one string", {}, "several texts"),
        ([], {}, "no texts"),
        (["a cat", None], {}, "not NoneType"),
        (TEXTS, {"dimms": 3}, "Did you mean 'dims'"),
        (TEXTS, {"dims": 0}, "dims must be"),
        (TEXTS, {"min_documents": 9}, "Pruning left none"),
        (TEXTS, {"threads": 0}, "threads must be"),
    ],
)
def test_mistakes_are_named(texts, options, message):
    with pytest.raises(ValueError, match=message):
        et.Space.train(texts, **options)


@pytest.fixture
def saved(tmp_path):
    et.Space.train(TEXTS, stop_words=["cod"], language="de").save(tmp_path / "space")
    return tmp_path / "space"


def test_a_saved_space_encodes_the_same(saved):
    space = et.Space.train(TEXTS, stop_words=["cod"], language="de")
    loaded = et.Space.load(saved)
    assert loaded.settings == space.settings
    assert np.array_equal(loaded.encode(TEXTS), space.encode(TEXTS))


@given(st.data())
def test_a_changed_file_is_refused_or_unharmed(saved, data):
    original = saved.read_bytes()
    place = data.draw(st.integers(0, len(original) - 1))
    rest = data.draw(st.sampled_from([b"", bytes([original[place] ^ 1]) + original[place + 1 :]]))
    (changed := saved.with_name("changed")).write_bytes(original[:place] + rest)
    try:
        vectors = et.Space.load(changed).encode(TEXTS)
    except StorageError:
        return
    assert np.array_equal(vectors, et.Space.load(saved).encode(TEXTS))  # only padding changed


def rewrite_header(path, change):
    data = path.read_bytes()
    size, _ = struct.unpack("<QI", data[-12:])
    header = json.loads(data[-12 - size : -12])
    change(header)
    text = json.dumps(header).encode()
    path.write_bytes(data[: -12 - size] + text + struct.pack("<QI", len(text), zlib.crc32(text)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header: header.update(format=2), "has format 2"),
        (lambda header: header["arrays"]["vectors"].update(dtype="|O"), "damaged"),
        (lambda header: header["arrays"]["vectors"].update(shape=[10**12, 300]), "damaged"),
        (lambda header: header["arrays"]["vectors"].update(shape=[1, 9]), "damaged"),
        (lambda header: header["arrays"].pop("weights"), "damaged"),
        (lambda header: header["meta"].update(settings=[1]), "damaged"),
    ],
)
def test_a_header_that_does_not_fit_is_refused(saved, change, message):
    rewrite_header(saved, change)
    with pytest.raises(StorageError, match=message):
        et.Space.load(saved)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, eigentext; print({'numpy', 'numba', 'sklearn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_data_frame_is_not_read_as_the_names_of_its_columns():
    frame = pytest.importorskip("pandas").DataFrame({"text": ["red car", "red boat", None]})
    space = et.Space.train(frame.text[:2])
    for call in (et.Space.train, space.encode, space.updated):
        with pytest.raises(et.EigentextError, match="one column"):
            call(frame)
    with pytest.raises(et.EigentextError, match="fillna"):
        space.encode(frame.text)


def test_habits_from_other_libraries_are_pointed_to_their_counterparts():
    with pytest.raises(et.EigentextError, match="Did you mean 'dims'"):
        et.Space.train(["red car"], n_components=2)
    with pytest.raises(et.EigentextError, match="from_counts"):
        et.Space.train([[(0, 1), (1, 2)]])
