"""Each comparison with the CPU runs on a stand-in for CuPy, and on a card if there is one."""

import sys

import numpy as np
import pytest
import scipy.sparse
import simulated_cupy
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.core import gpu, sparse
from eigentext.errors import InputError
from eigentext.linalg import gpu_products, svd, tall

TEXTS = topical_texts(1500, topics=20, length=40)


@pytest.fixture
def simulated(monkeypatch):
    for name, module in simulated_cupy.MODULES.items():
        monkeypatch.setitem(sys.modules, name, module)
    simulated_cupy.products.clear()


@pytest.fixture(params=["simulated", "card"])
def on_gpu(request, monkeypatch):
    """Calls a function with the GPU in use."""
    monkeypatch.setattr(sparse, "_ENTRIES_PER_SHARD", 5000)
    monkeypatch.setattr(gpu_products, "_BLOCK_SIZE", 150_000)
    monkeypatch.setattr(tall, "_ROWS_ON_GPU", 500)
    monkeypatch.setattr(gpu, "_FEWEST_STEPS", 0)
    if request.param == "simulated":
        request.getfixturevalue("simulated")
    try:
        gpu.check_gpu()
    except InputError:
        pytest.skip("there is no GPU")

    def on_gpu(function):
        made = len(simulated_cupy.products)
        with et.use_resources(device="cuda"):
            result = function()
        assert request.param == "card" or len(simulated_cupy.products) > made
        return result

    return on_gpu


@pytest.mark.parametrize("shape", [(1500, 700), (700, 1500), (4000, 200)])
def test_the_svd_equals_the_cpus(on_gpu, shape):
    matrix = scipy.sparse.random_array(shape, density=0.02, rng=0, dtype=np.float32)
    u, s, vt = on_gpu(lambda: et.truncated_svd(matrix, 12))
    assert s == pytest.approx(et.truncated_svd(matrix, 12)[1], rel=1e-4)
    assert np.abs(matrix.T @ u - vt.T * s).max() < 1e-3


def test_a_matrix_of_low_rank_is_lowered(on_gpu):
    rows = scipy.sparse.random_array((5, 700), density=0.1, rng=0)
    assert len(on_gpu(lambda: et.truncated_svd(scipy.sparse.vstack([rows] * 200), 12))[1]) == 5


@pytest.mark.parametrize("options", [{}, {"method": "random", "cycles": 2}])
def test_a_build_equals_the_cpus(on_gpu, build, monkeypatch, options):
    monkeypatch.setattr(svd, "_FEWEST_HEAVY_COLUMNS", 450)
    monkeypatch.setattr(svd, "_HEAVY_COLUMNS_PER_DIMENSION", 1)
    first = on_gpu(lambda: build(TEXTS, dims=20, **options)).vectors()[1]
    second = build(TEXTS, dims=20, **options).vectors()[1]
    assert np.abs(first @ first.T - second @ second.T).max() < 1e-2 * (first @ first.T).max()


def test_an_update_equals_the_cpus(on_gpu):
    space = et.Space.train(TEXTS[:700], dims=20)
    updated = on_gpu(lambda: space.updated(TEXTS[700:]))
    expected = space.updated(TEXTS[700:]).singular_values
    assert updated.singular_values == pytest.approx(expected, rel=1e-3)


def test_search_clustering_and_filtering_equal_the_cpus(on_gpu, build):
    docs, queries = build(TEXTS, dims=20), [topic_word(topic, 3) for topic in range(5)]

    def scores():
        return [hit.score for hits in docs.search_many(queries, dims=15) for hit in hits]

    assert on_gpu(scores) == pytest.approx(scores(), abs=1e-4)
    assert on_gpu(lambda: et.cluster(docs, 20).labels) == et.cluster(docs, 20).labels
    profile = et.Profile(docs.space, text=TEXTS[0])
    expected = profile.score(TEXTS[:50])
    assert on_gpu(lambda: profile.score(TEXTS[:50])) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "command", [["index", "."], ["search", "ox"], ["cluster"], ["filter", "."]]
)
def test_without_cupy_a_command_says_what_it_needs(cli, tmp_path, monkeypatch, command):
    et.Collection.build(tmp_path / "collection.et", [{"text": "ox hay"}])
    monkeypatch.setitem(sys.modules, "cupy", None)
    outcome = cli(*command, "--device", "cuda")
    assert outcome.status == 1
    assert "NVIDIA GPU" in outcome.err
    assert "[gpu]" in outcome.err


def test_without_a_card_the_error_gives_cudas_reason(simulated, monkeypatch, build, tmp_path):
    def no_card():
        raise RuntimeError("cudaErrorNoDevice: no CUDA-capable device is detected")

    monkeypatch.setattr(sys.modules["cupy"].cuda.runtime, "getDeviceCount", no_card)
    with pytest.raises(InputError, match=r"NVIDIA GPU.*no CUDA-capable device"):
        build(TEXTS, device="cuda")
    assert not list(tmp_path.iterdir())
