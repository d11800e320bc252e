"""What HTTP adds to a search, and whether many clients are served while the collection changes."""

import http.client
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import httpx
import orjson
from common import arguments, records, row, timed

import eigentext as et

TOKEN = "benchmark"
HEADERS = {"Authorization": f"Bearer {TOKEN}"}
ADDED = 2000  # documents that are added while the clients run


@contextmanager
def serving(path):
    command = [sys.executable, "-m", "eigentext", "serve", "-c", path, "--port", "0", "--json"]
    environment = os.environ | {"EIGENTEXT_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.send_signal(signal.SIGINT)


class Client:
    """The standard library's, which takes less of the two cores than httpx does."""

    def __init__(self, address):
        self.connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)

    def get(self, path, **values):
        self.connection.request("GET", f"{path}?{urlencode(values)}", headers=HEADERS)
        response = self.connection.getresponse()
        response.read()
        return response.status


def latency(path, address, queries):
    docs, client = et.Collection.open(path), Client(address)

    def library(query, mode):
        return orjson.dumps(et.to_plain(docs.search(query, mode=mode)))

    def over_http(route):
        def search(query, mode):
            assert client.get(route, q=query, plain=1, mode=mode) == 200

        return search

    row("Mode", "Library and JSON, ms", "API, ms", "Ratio", "Search page, ms")
    for mode in ("hybrid", "concept", "keyword"):
        ways = library, over_http("/api/search"), over_http("/search")
        times = [[timed(lambda: way(q, mode), 2)[0] for way in ways] for q in queries]  # noqa: B023
        own, api, page = (1000 * statistics.median(column) for column in zip(*times, strict=True))
        row(mode, f"{own:.1f}", f"{api:.1f}", f"{api / own:.2f}", f"{page:.1f}")


def load(address, queries, ids, added, clients, seconds):
    """The clients go on for `seconds`, and until the add and the rebuild have both ended."""
    began, changed = time.monotonic(), threading.Event()

    def ask(seed):
        client, rng, results = Client(address), random.Random(seed), []
        while not changed.is_set() or time.monotonic() < began + seconds:
            path = rng.choice(["/api/search"] * 3 + ["/search", "/api/document", "/api/similar"])
            values = (
                {"q": rng.choice(queries), "plain": 1}
                if "search" in path
                else {"id": rng.choice(ids)}
            )
            start = time.perf_counter()
            try:
                status = client.get(path, **values)
            except (OSError, http.client.HTTPException) as error:
                status, client = repr(error), Client(address)
            results.append((status, time.perf_counter() - start))
        return results

    with (
        ThreadPoolExecutor(clients) as pool,
        httpx.Client(base_url=address, headers=HEADERS, timeout=120) as editor,
    ):
        asking = [pool.submit(ask, seed) for seed in range(clients)]
        upload = {"files": ("more.jsonl", b"\n".join(map(orjson.dumps, added)))}
        try:
            for path, body in (("files", {"files": upload}), ("rebuild", {"json": {}})):
                start, job = time.monotonic(), editor.post(f"/api/collection/{path}", **body).json()
                while job["state"] in ("waiting", "running"):
                    job = editor.get(f"/api/jobs/{job['id']}?wait=30").json()
                row(job["title"], job["error"] or job["state"], f"{time.monotonic() - start:.0f} s")
        finally:
            changed.set()
        statuses, times = zip(*(pair for own in asking for pair in own.result()), strict=True)
    cuts = statistics.quantiles(times, n=100)
    row("Clients", "Seconds", "Requests by status", "Median, ms", "99th percentile, ms")
    elapsed = round(time.monotonic() - began)
    row(clients, elapsed, dict(Counter(statuses)), round(1000 * cuts[49]), round(1000 * cuts[98]))


def main():
    given = arguments(__doc__, documents=100_000, clients=32, seconds=60)
    corpus = records(given.data / "wikipedia", "*")[: given.documents]
    sample = random.Random(0).sample(corpus, 100)
    queries = [" ".join(record["text"].split()[5:9]) for record in sample]
    added = [{**record, "_id": f"new-{n}"} for n, record in enumerate(corpus[:ADDED])]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wikipedia.et")
        et.Collection.build(path, corpus).close()
        with serving(path) as address:
            latency(path, address, queries)
            if given.clients:
                ids = [record["_id"] for record in sample]
                load(address, queries, ids, added, given.clients, given.seconds)


if __name__ == "__main__":
    main()
