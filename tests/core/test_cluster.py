"""The tests share one real cluster, and the last two destroy it."""

import socket
from contextlib import contextmanager

import numpy as np
import pytest
from corpora import topical_texts
from local_dask import local_cluster

from eigentext import progress
from eigentext.core import sparse
from eigentext.errors import EigentextError, InputError
from eigentext.readers import worker
from eigentext.text import counting

pytest.importorskip("distributed")
from eigentext.core import cluster

TEXTS = topical_texts(2000, topics=20, length=40)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("dask")) as running:
        yield running


@pytest.fixture(autouse=True)
def sent(monkeypatch):
    """All that is sent to workers."""
    monkeypatch.setattr(sparse, "_ENTRIES_PER_SHARD", 5000)
    monkeypatch.setattr(counting, "SHARD_BYTES", 150_000)
    values, scatter = [], cluster.Cluster._scatter

    def noting(self, value, workers):
        values.append(value)
        return scatter(self, value, workers)

    monkeypatch.setattr(cluster.Cluster, "_scatter", noting)
    return values


def assert_alike(docs, other):
    assert docs.space.vocabulary == other.space.vocabulary
    assert docs.space.singular_values == pytest.approx(other.space.singular_values, rel=1e-4)
    first, second = (each.vectors()[1][:300] for each in (docs, other))
    assert np.abs(first @ first.T - second @ second.T).max() < 1e-3 * (first @ first.T).max()


@pytest.mark.parametrize("method", ["lsi", "random", "positional"])
def test_a_cluster_builds_what_one_machine_builds(build, running, sent, method):
    docs = build(TEXTS, dims=20, method=method, cluster=running.address)
    entries = sum(value.entries for value in sent if isinstance(value, sparse.SparseMatrix))
    # Once for training and once for folding in, however many products there are.
    assert 0 < entries <= 2 * sum(len(text.split()) for text in TEXTS)
    assert_alike(docs, build(TEXTS, dims=20, method=method))


def test_files_are_read_on_the_workers(cli, tmp_path, running, monkeypatch):
    (tmp_path / "pages").mkdir()
    for number, text in enumerate(["solar panel", "wind farm"]):
        (tmp_path / "pages" / f"{number}.rtf").write_text(rf"{{\rtf1 {text}}}")
    (tmp_path / "pages" / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    monkeypatch.delattr(worker, "_start")
    (summary,) = cli("index", "pages", "--cluster", running.address, "--json").records
    assert (summary["added"], len(summary["problems"])) == (2, 1)


def test_background_text_stays_on_this_machine(build, running, sent):
    background = [{"text": f"{text} classified"} for text in TEXTS]
    build(TEXTS[:20], dims=5, background=background, cluster=running.address)
    assert sent
    assert not any(isinstance(value, sparse.SparseMatrix) for value in sent)
    assert not any("classified" in repr(value) for value in sent)


def test_an_address_without_a_scheduler_is_named(build, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"No Dask scheduler answers at 127\.0\.0\.1"):
            build(TEXTS, cluster=f"127.0.0.1:{silent.getsockname()[1]}")


def killing(process, stage):
    @contextmanager
    def reporter(name, total):
        yield lambda steps: process.kill() if name == stage else None

    return progress.reporting_to(reporter)


def test_a_build_outlives_a_worker(build, running):
    with killing(running.workers[0], "Finding dimensions"):
        docs = build(TEXTS, dims=20, cluster=running.address)
    assert running.workers[0].poll() is not None
    assert_alike(docs, build(TEXTS, dims=20))


def test_losing_the_scheduler_is_a_clear_error(build, running, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with (
        killing(running.scheduler, "Finding dimensions"),
        pytest.raises(EigentextError, match="cluster"),
    ):
        build(TEXTS, dims=20, cluster=running.address)
    assert not list(tmp_path.iterdir())
