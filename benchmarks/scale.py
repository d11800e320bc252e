"""Builds and searches of millions of synthetic documents, a Dask cluster, and the GPU.

Choose parts by flag. Each build runs `eigentext index` in a process of its own, whose peak memory
is reported. Generated files and collections are kept in --scratch, if given, and used again.

    --build    100,000 and --documents documents of 2 KB under --memory
    --lines    --documents one-line documents
    --search   time and recall at --documents, against a NumPy scan
    --real     the same on the real passages
    --cluster  a cluster on this machine against threads, with a worker killed, and a projection
    --gpu      the SVD on a GPU against its peers and the CPU
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import orjson
import psutil
from common import arguments, records, row, timed
from synthetic import Grower

import eigentext as et
from eigentext.core.arrays import unit_length
from eigentext.store import approximate

BASE = 100_000
QUERIES = 100
FILTERS = {
    "none": None,
    "10% at random": "group<10",
    "1% at random": "group=7",
    "half the subjects": "part<50",
    "1% of the subjects": "part=7",
}


def generated(count, size=2000):
    path = scratch / f"{count}x{size}.jsonl"
    if not path.exists():
        with path.with_suffix(".draft").open("wb") as file:
            for record in Grower(options.data).documents(count, size):
                file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        path.with_suffix(".draft").rename(path)
    return path


def index(source, *flags, name=None):
    """Build anew. Returns the collection, the seconds taken and the peak memory in GB."""
    path = scratch / f"{name or source.stem}.et"
    shutil.rmtree(path, ignore_errors=True)
    command = [sys.executable, "-m", "eigentext", "index", source, "-c", path, "--dims", "300"]
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([*command, *flags], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        sys.exit("The build failed.")
    return et.Collection.open(path), time.perf_counter() - began, peak / 1e9


def builds(*sizes):
    index(generated(20_000), name="warm")  # so that no build waits for the compiler
    row("synthetic documents", "bytes each", "distinct terms", "in the space", "seconds",
        "times the first", "µs each", "peak GB", "disk GB")  # fmt: skip
    first = None
    for count, size in sizes:
        docs, seconds, peak = index(generated(count, size), "--memory", options.memory)
        first, terms = first or seconds, len(docs.store.index().segments[0].terms)
        row(count, size, terms, len(docs.space.model.terms), seconds, seconds / first,
            1e6 * seconds / count, peak, docs.store.folder.size() / 1e9)  # fmt: skip


def numpy_scan(docs, texts):
    """The shortest time to pick the best ten from unit vectors in memory, on all cores."""
    units, directions = unit_length(docs.vectors()[1]), unit_length(docs.space.encode(texts))
    return min(timed(lambda d=d: np.argpartition(units @ d, -10)[-10:])[0] for d in directions)


def searches(docs):
    """Queries come from the real passages. Recall counts the hits that --exact also gives."""
    sample = records(options.data / "wikipedia", "part-*")[7 :: BASE // QUERIES]
    kinds = {
        "title": [record["title"] for record in sample],
        "12 words": [" ".join(record["text"].split()[20:32]) for record in sample],
        "passage": [record["text"] for record in sample],
    }
    scan = numpy_scan(docs, kinds["12 words"][:20])
    print(f"A NumPy scan of {len(docs):,} vectors takes {1e3 * scan:.1f} ms at best.")
    row("mode", "queries", "filter", "mean ms", "times faster than the scan", "recall@10")
    cases = [(kind, "none") for kind in kinds] + [("12 words", name) for name in [*FILTERS][1:]]
    for mode in ("hybrid", "concept"):
        for kind, name in cases:
            texts, asked = kinds[kind], {"mode": mode, "where": FILTERS[name]}
            exact = docs.search_many(texts, exact=True, **asked)
            seconds, found = timed(lambda t=texts, a=asked: [docs.search(q, **a) for q in t], 2)
            pairs = [
                ({h.id for h in a}, {h.id for h in b}) for a, b in zip(found, exact, strict=True)
            ]
            recall = np.mean([len(ours & right) / len(right) for ours, right in pairs if right])
            row(mode, kind, name, 1e3 * seconds / len(texts), scan * len(texts) / seconds, recall)


def real():
    """The passages are too few to be given an index, so this asks for one."""
    approximate.FEWEST_PASSAGES, path = 0, scratch / "real.et"
    if not path.exists():
        passages = enumerate(records(options.data / "wikipedia", "part-*"))
        fielded = ({**record, "group": i % 100, "part": i // 1000} for i, record in passages)
        et.Collection.build(path, fielded, dims=300)
    return et.Collection.open(path)


if __name__ == "__main__":
    parts = dict.fromkeys(["build", "lines", "search", "real", "cluster", "gpu"], False)
    options = arguments(__doc__, documents=1_000_000, memory="4GB", scratch="", **parts)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(options.scratch or temporary)
        scratch.mkdir(parents=True, exist_ok=True)
        if options.build:
            builds((BASE, 2000), (options.documents, 2000))
        if options.lines:
            builds((options.documents, 80))
        if options.search:
            built = scratch / f"{options.documents}x2000.et"
            if not built.exists():
                index(generated(options.documents), "--memory", options.memory)
            searches(et.Collection.open(built))
        if options.real:
            searches(real())
        if options.cluster:
            from scale_cluster import report

            report(generated(BASE), generated(20_000), scratch)
        if options.gpu:
            from scale_gpu import report

            report(options.data)
