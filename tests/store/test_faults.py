"""Real kills, a full disk and concurrent readers. Set KILLS=200 for the long form."""

import errno
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from corpora import topical_texts

import eigentext as et
from eigentext.errors import StorageError

KILLS = int(os.environ.get("KILLS", "6"))
TEXTS = topical_texts(60, length=12)
OLD = {str(i): text for i, text in enumerate(TEXTS[:40])}
ARRIVING = {str(i): f"{TEXTS[i]} fresh" for i in range(38, 44)}
MERGING = {str(i): f"{TEXTS[i]} fresh" for i in range(35, 60)}


def records(texts):
    return [{"id": id, "text": text} for id, text in texts.items()]


JOBS = {
    "build": (lambda path: et.Collection.build(path, records(OLD)), OLD),
    "add": (lambda path: et.Collection.open(path).add(records(ARRIVING)), OLD | ARRIVING),
    "merge": (lambda path: et.Collection.open(path).add(records(MERGING)), OLD | MERGING),
    "remove": (
        lambda path: et.Collection.open(path).remove(list(OLD)[10:]),
        dict(list(OLD.items())[:10]),
    ),
    "rebuild": (lambda path: et.Collection.open(path).rebuild(dims=4), OLD),
    "compact": (lambda path: et.Collection.open(path).compact(), OLD),
}


def prepare(job, path):
    shutil.rmtree(path, ignore_errors=True)
    if job != "build":
        with et.Collection.build(path, records(OLD)) as docs:
            docs.saved_field("label")["1"] = "kept"


def state_after(job, path):
    """Check that the collection is whole and can be written to, and say which state it is in."""
    if job == "build" and not (path / "catalogue.sqlite").exists():
        assert len(et.Collection.build(path, records(OLD))) == len(OLD)
        return "old"
    with et.Collection.open(path) as docs:
        texts = {document.id: document.text for document in docs}
        assert texts in (OLD, JOBS[job][1])
        assert docs.check() == []
        assert job == "build" or docs["1"].fields == {"label": "kept"}
        fresh = {hit.id for hit in docs.search("fresh", n=None, mode="keyword")}
        assert fresh == {id for id, text in texts.items() if "fresh" in text}
        is_new = docs.space.dims == 4 if job == "rebuild" else texts == JOBS[job][1]
        docs.add([{"id": "after", "text": "recovered"}])
        assert len(list((path / "arrays").iterdir())) == 1 + docs.info().segments
    return "new" if is_new else "old"


def work(job, path):
    """In a child process: rehearse, so that the kill lands in the job and not among imports."""
    for _ in range(2):
        prepare(job, path.with_name("rehearsal"))
        began = time.perf_counter()
        JOBS[job][0](path.with_name("rehearsal"))
    print(time.perf_counter() - began, flush=True)
    JOBS[job][0](path)
    time.sleep(60)


@pytest.mark.parametrize("number", range(KILLS))
def test_a_kill_leaves_the_old_state_or_the_new(tmp_path, number, record_property):
    job, path = list(JOBS)[number % len(JOBS)], tmp_path / "docs.et"
    prepare(job, path)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        [sys.executable, __file__, job, path], stdout=subprocess.PIPE, env=environment
    ) as child:
        try:
            time.sleep(float(child.stdout.readline()) * random.Random(number).uniform(0, 1.1))
        finally:
            child.kill()
    record_property("state", state_after(job, path))


@pytest.mark.parametrize("job", JOBS)
def test_a_full_disk_at_any_sync_leaves_the_old_state_or_the_new(tmp_path, job, monkeypatch):
    path, fsync, states = tmp_path / "docs.et", os.fsync, []
    for allowed in range(30):
        prepare(job, path)
        calls = []

        def failing(descriptor, allowed=allowed, calls=calls):
            calls.append(descriptor)
            if len(calls) > allowed:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            fsync(descriptor)

        with monkeypatch.context() as patch, suppress(StorageError, OSError):
            patch.setattr(os, "fsync", failing)
            JOBS[job][0](path)
        states.append(state_after(job, path))
        if len(calls) <= allowed:
            break
    assert len(states) > 1
    assert states[-1] == "new"


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_running_out_of_room_gives_one_message_and_loses_nothing(tmp_path):
    prepare("add", path := tmp_path / "docs.et")
    (tmp_path / "large.txt").write_text("many words " * 20_000)
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000));"
        "from eigentext.cli.main import main; main()"
    )
    command = [sys.executable, "-c", script, "index", tmp_path / "large.txt", "-c", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Error: Cannot" in result.stderr
    assert "Traceback" not in result.stderr
    assert state_after("add", path) == "old"


def keep_writing(path):
    """Every commit has exactly five documents with the word "token", all of one version."""
    docs = et.Collection.open(path)
    for version in range(1, 25):
        docs.add({"id": f"t{i}", "title": f"v{version}", "text": "token"} for i in range(5))
        if version % 8 == 0:
            docs.rebuild() if version % 16 else docs.compact()


def test_readers_see_one_state_while_another_process_writes(build):
    docs = build(
        [*OLD.values(), *({"id": f"t{i}", "title": "v0", "text": "token"} for i in range(5))]
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    writer = subprocess.Popen([sys.executable, __file__, "write", docs.path], env=environment)
    seen = []

    def read():
        while writer.poll() is None:
            try:
                seen.append(tuple(hit.title for hit in docs.search("token", mode="keyword")))
            except Exception as error:
                seen.append((repr(error),))

    readers = [threading.Thread(target=read) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        for reader in readers:
            step(reader)
    assert writer.returncode == 0
    assert len(set(seen)) > 2
    assert [titles for titles in set(seen) if titles != titles[:1] * 5] == []


if __name__ == "__main__":
    keep_writing(sys.argv[2]) if sys.argv[1] == "write" else work(sys.argv[1], Path(sys.argv[2]))
