"""The --cluster part of scale.py: two one-thread workers on this machine, against two threads."""

import shutil
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from common import row, timed

import eigentext as et
from eigentext import progress

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from local_dask import local_cluster

WORKERS = 2
PROJECTED = {"documents": 100e6, "workers": 32, "cores": 8, "terms": 1e6, "bytes a second": 1.25e9}
SOLVER = "Finding dimensions"


def loopback_bytes():
    counters = psutil.net_io_counters(pernic=True)
    return (counters.get("lo") or counters["lo0"]).bytes_sent


class Build:
    """A build, with the time and traffic of its stages and of each of the solver's iterations."""

    def __init__(self, source, path, victim=None, **options):
        self.stages, self.marks, self.victim = Counter(), [], victim
        shutil.rmtree(path, ignore_errors=True)
        before, busy = loopback_bytes(), time.process_time()
        with progress.reporting_to(self.stage):
            self.seconds, docs = timed(
                lambda: et.Collection.build(path, source, dims=300, threads=WORKERS, **options)
            )
        self.moved, self.busy = loopback_bytes() - before, time.process_time() - busy
        self.documents, self.values = len(docs), docs.space.singular_values
        self.sample = docs.vectors(map(str, range(1000)))[1]

    @contextmanager
    def stage(self, name, total):
        def advance(steps):
            if name == SOLVER:
                self.marks.append(loopback_bytes())
                if self.victim and len(self.marks) == 5:
                    self.victim.kill()

        began = time.perf_counter()
        yield advance
        self.stages[name] += time.perf_counter() - began


def report(source, warm_source, scratch):
    path = scratch / "cluster.et"
    Build(warm_source, path)
    threads = Build(source, path)
    with local_cluster(scratch, WORKERS) as running:
        Build(warm_source, path, cluster=running.address)
        cluster = Build(source, path, cluster=running.address)
        killed = Build(source, path, running.workers[0], cluster=running.address)
    row("build", "seconds", "times threads", "MB moved", "singular values off", "products off")
    for name, build in {"threads": threads, "cluster": cluster, "worker killed": killed}.items():
        values = np.abs(build.values / threads.values - 1).max()
        products = np.abs(build.sample @ build.sample.T - threads.sample @ threads.sample.T).max()
        ratio, moved = build.seconds / threads.seconds, build.moved / 1e6
        row(name, build.seconds, ratio, round(moved), f"{values:.1e}", f"{products:.1e}")
    each = np.median(np.diff(cluster.marks))
    print(f"{len(cluster.marks)} iterations, each moving {each / 1e6:.1f} MB.")
    project(threads, cluster, each)


def project(threads, cluster, bytes_per_iteration):
    """Nothing is taken to overlap, and the first machine's own work to use one core."""
    documents, workers, cores, terms, speed = PROJECTED.values()
    growth = documents / threads.documents
    shared = sum(threads.stages[name] for name in (SOLVER, "Placing rare terms"))
    shared += threads.stages["Ordering dimensions"] + threads.stages["Placing passages"]
    iterations = len(cluster.marks) * bytes_per_iteration * workers / WORKERS
    whole = 5 * workers * terms * 320 * 4  # the term vectors cross the network about five times
    parts = {
        "the first machine's own work": cluster.busy * growth,
        "products on the workers": shared * WORKERS * growth / (workers * cores),
        "moving texts, counts and vectors": cluster.moved * growth / speed,
        "moving term vectors": (iterations + whole) / speed,
    }
    print("A projection, not a measurement, for", PROJECTED)
    for name, seconds in {**parts, "in all": sum(parts.values())}.items():
        row(name, f"{seconds / 60:.0f} minutes")
